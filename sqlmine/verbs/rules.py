"""The `rules` verb."""

from dataclasses import replace
from functools import partial

from sqlmine.association import tables
from sqlmine.association.itemsets import NumberedItemsets, Rules, numbered_itemsets
from sqlmine.association.measures import measured
from sqlmine.association.pipeline import find_rules
from sqlmine.association.recount import recount
from sqlmine.association.shortlist import shortlist
from sqlmine.association.significance import ChanceTests
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.errors import counted
from sqlmine.frequent import tables as itemset_tables
from sqlmine.frequent.columns import having_columns
from sqlmine.frequent.finish import finished
from sqlmine.frequent.mine import Mined, mine
from sqlmine.frequent.naming import required_flags
from sqlmine.frequent.segments import threshold_baskets
from sqlmine.frequent.totals import reads_totals, total_columns, totals
from sqlmine.offers.stored_macros import stored_macros
from sqlmine.options.rules import RuleOptions
from sqlmine.validation.holdout import hold_out, with_validation
from sqlmine.validation.pipeline import validation_tables
from sqlmine.verbs.baskets import lower_threshold, prepare, read, record_mining, segment_tables
from sqlmine.verbs.verb import Job, Verb

# The summary names an item that is in this many rules, this share of them, and so many times its
# share of the baskets.
_MANY_RULES, _LARGE_SHARE, _TIMES_SUPPORT = 200, 0.15, 5
_FEW_BASKETS = 10


def rule_tables(options: RuleOptions) -> dict[str, dict[str, str]]:
    others = ("items", "itemsets", "top_rules", "rule_items", *segment_tables(options))
    main = {"rules": tables.main_columns("rules", options)}
    if options.columns:
        return main
    held_out = validation_tables(options.by) if options.holdout else {}
    return main | {kind: declared(kind)["columns"] for kind in others} | held_out


def _build(job: Job, options: RuleOptions) -> list[Output]:
    """Read the baskets, mine their frequent itemsets, and split those into rules.

    `mine` finds the itemsets. Apriori's join, prune and count are in frequent/miners/apriori.py.
    """
    baskets, options, method = read(job, options)
    baskets, held = hold_out(job.work, baskets, options)
    population = prepare(job, baskets, options, tables.every_column("rules", options))
    mined = mine(job.work, population, options, most_itemsets(options), method)
    record_mining(job, mined, options)
    return with_validation(job.work, rule_outputs(job, mined, options), held, job.run, options)


def most_itemsets(options: RuleOptions) -> int:
    """`max_patterns` counts them only if they become a table."""
    return options.work_limit if options.columns else options.max_patterns


def rule_outputs(job: Job, mined: Mined, options: RuleOptions) -> list[Output]:
    """From itemsets to rules, their measures and their shortlist. The main table comes first."""
    work, population = job.work, mined.population
    columns = tables.main_columns("rules", options)
    used = {*columns, *having_columns(options)}
    items = itemset_tables.dictionary(work, mined)
    sets = numbered_itemsets(work, mined, items, used)
    summed = None
    if reads_totals(options, used):
        summed = totals(work, population, sets.table, items, options)
    finish = partial(finished, population=population, options=options, totals=summed)

    def table(kind: str, rules: Rules, columns: dict[str, str]) -> Output:
        query = measured(work, sets, rules, columns, options.cross_support, options.max_consequent)
        return finish(Output(kind, query, columns))

    chance = ChanceTests.of(work, mined, sets, options)
    rules, confident = find_rules(work, chance, mined.plan, options, used, summed)
    if mined.wanted_sizes and not rules.row_count:
        work.notes.append(f"There are no rules: {_why_none(mined, confident, options)}")
    main = replace(table("rules", rules, columns), recount=partial(recount, work, population))
    if options.columns:
        return [main]

    chosen = shortlist(work, rules, chance, summed if options.rank_by == "value" else None)
    if rules.row_count:
        _remark(job, mined, sets, rules, options)
        if not chosen.row_count:
            work.notes.append("No rule stands out from chance, so the shortlist is empty.")
    added = total_columns(options)
    itemset_columns = declared("itemsets")["columns"] | added
    macros = stored_macros(work, job.destination, job.run, job.source, population, options)
    return [
        replace(main, macros=macros),
        table("top_rules", chosen, declared("top_rules")["columns"] | columns),
        finish(itemset_tables.itemsets_output(sets.table, options.min_size, itemset_columns)),
        finish(itemset_tables.items_output(items, added)),
        *map(finish, itemset_tables.segments_outputs(mined)),
        tables.rule_items_output(job.destination, population.segments),
    ]


def _why_none(mined: Mined, confident: int, options: RuleOptions) -> str:
    size = options.rule_size
    if size not in mined.wanted_sizes:
        baskets = threshold_baskets(mined.itemsets.min_counts)
        return f"no {size} items share {baskets}. {lower_threshold(options)}"
    if not confident:
        return f"none reaches `min_confidence` {float(options.min_confidence):g}. Lower it."
    names = ("antecedent_in", "min_lift", "significance", "having", "keep")
    given = [f"`{name}`" for name in names if getattr(options, name) not in (None, "all")]
    return f"none of the {confident:,} confident ones passes {' and '.join(given)}."


def _remark(
    job: Job, mined: Mined, sets: NumberedItemsets, rules: Rules, options: RuleOptions
) -> None:
    in_rules, label, its_rules, support = job.work.row(
        "association/tables.items_in_rules",
        sets=sets.table,
        rules=rules.relation,
        dictionary=sets.dictionary.rows,
        times=_TIMES_SUPPORT,
    )
    of = f" of the {job.run.item_count:,}" if in_rules <= (job.run.item_count or 0) else ""
    job.work.notes.append(f"{in_rules:,}{of} items appear in a rule.")
    share = (its_rules or 0) / rules.row_count
    is_common = (
        label and its_rules >= _MANY_RULES and share >= max(_LARGE_SHARE, _TIMES_SUPPORT * support)
    )
    if note := _crowded_by_small_segments(job, mined, sets, rules):
        job.work.notes.append(note)
    elif is_common and not required_flags(options):  # A named item's companions are in most rules.
        whose = "its segments'" if options.by else "the"
        job.work.notes.append(
            f"{label} is in {share:.0%} of the rules, but only {support:.1%} of {whose} baskets. "
            "If it is no product, as postage or a bag is not, `exclude` it."
        )


def _crowded_by_small_segments(
    job: Job, mined: Mined, sets: NumberedItemsets, rules: Rules
) -> str | None:
    """A few large baskets reach a small segment's threshold, and so do all of their subsets."""
    segments, min_counts = mined.population.segments, mined.itemsets.min_counts
    small = [number for number, count in enumerate(min_counts, 1) if count < _FEW_BASKETS]
    if not segments or len(small) in (0, len(min_counts)):
        return None
    values = {"sets": sets.table, "rules": rules.relation, "segments": small}
    theirs = job.work.value("association/tables.rules_of_segments", **values)
    if theirs < max(_MANY_RULES, rules.row_count / 2):
        return None
    baskets = sum(segments.basket_counts[number - 1] for number in small)
    return (
        f"{theirs / rules.row_count:.0%} of the rules come from {counted(len(small), 'segment')} "
        f"with only {counted(baskets, 'basket')} in all, where the threshold is under "
        f"{_FEW_BASKETS}. Leave such segments out with `where`, or give `min_count`."
    )


VERB = Verb(
    name="rules",
    summary="Find association rules, with their measures and a shortlist of the best.",
    options=RuleOptions,
    tables=rule_tables,
    build=_build,
)
