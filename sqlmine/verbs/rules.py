"""The `rules` verb."""

from dataclasses import replace
from functools import partial

from sqlmine.association import tables
from sqlmine.association.macros import stored_macros
from sqlmine.association.model import Sets
from sqlmine.association.recount import recount
from sqlmine.association.select import Selection, select_rules
from sqlmine.association.sets import store_sets
from sqlmine.association.shortlist import shortlist
from sqlmine.association.significance import Test
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.errors import counted
from sqlmine.frequent import tables as itemset_tables
from sqlmine.frequent.finish import Finish, having_columns
from sqlmine.frequent.mine import Mined, mine
from sqlmine.frequent.totals import reads_totals, total_columns, totals
from sqlmine.options.rules import RuleOptions
from sqlmine.verbs.baskets import lower_threshold, prepare, read, record_mining, segment_tables
from sqlmine.verbs.verb import Job, Verb

# The summary names an item that is in this many rules, this share of them, and so many times its
# share of the baskets.
_MANY_RULES, _LARGE_SHARE, _TIMES_SUPPORT = 200, 0.15, 5


def rule_tables(options: RuleOptions) -> dict[str, dict[str, str]]:
    others = ("items", "itemsets", "top_rules", "rule_items", *segment_tables(options))
    main = {"rules": tables.main_columns("rules", options)}
    return main if options.columns else main | {kind: declared(kind)["columns"] for kind in others}


def _build(job: Job, options: RuleOptions) -> list[Output]:
    """Read the baskets, mine their frequent itemsets, and split those into rules."""
    baskets, options, method = read(job, options)
    population = prepare(job, baskets, options, tables.every_column("rules", options))
    mined = mine(job.work, population, options, most_itemsets(options), method)
    record_mining(job, mined, options)
    return rule_outputs(job, mined, options)


def most_itemsets(options: RuleOptions) -> int:
    """`max_patterns` counts them only if they become a table."""
    return options.work_limit if options.columns else options.max_patterns


def rule_outputs(job: Job, mined: Mined, options: RuleOptions) -> list[Output]:
    """Everything after mining. The main table comes first."""
    work, columns = job.work, tables.main_columns("rules", options)
    used, added = {*columns, *having_columns(options)}, total_columns(options)
    items = itemset_tables.dictionary(work, mined)
    described = itemset_tables.described(mined.itemsets.relation, items)
    sets = store_sets(work, mined, described, items, used)
    summed = None
    if reads_totals(options, used):
        summed = totals(work, mined.population, sets.table, items, options)
    finish, test = (
        Finish(mined.population, options, summed),
        Test(work, mined.population, sets, options),
    )
    selection = select_rules(work, test, finish, options, columns)
    rules = selection.rules
    if mined.wanted_sizes and not rules.row_count:
        work.notes.append(f"There are no rules: {_why_none(mined, selection, options)}")
    main = finish(
        Output("rules", tables.rules_query(sets, rules.relation, options, columns), columns)
    )
    main = replace(main, recount=partial(recount, work, mined.population))
    if options.columns:
        return [main]

    chosen = shortlist(work, rules, test, summed if options.rank_by == "value" else None)
    if rules.row_count:
        _remark(job, sets, selection, chosen.row_count)
    top_columns = declared("top_rules")["columns"] | columns
    itemset_columns = declared("itemsets")["columns"] | added
    others = [
        Output("top_rules", tables.rules_query(sets, chosen, options, top_columns), top_columns),
        itemset_tables.itemsets_output(sets.table, options.min_size, itemset_columns),
        itemset_tables.items_output(items, added),
        *itemset_tables.segments_outputs(mined),
    ]
    view = tables.rule_items_output(job.destination, mined.population.segments)
    macros = stored_macros(
        work, job.destination, job.run.run_id, job.source, mined.population, options
    )
    return [replace(main, macros=macros), *map(finish, others), view]


def _why_none(mined: Mined, selection: Selection, options: RuleOptions) -> str:
    size = max(2, options.min_size or 2)
    if size not in mined.wanted_sizes:
        baskets = counted(min(mined.itemsets.min_counts), "basket")
        return f"no {size} items share {baskets}. {lower_threshold(options)}"
    if not selection.confident:
        return f"none reaches `min_confidence` {float(options.min_confidence):g}. Lower it."
    names = ("antecedent_in", "min_lift", "significance", "having", "keep")
    given = [f"`{name}`" for name in names if getattr(options, name) not in (None, "all")]
    return f"none of the {selection.confident:,} confident ones passes {' and '.join(given)}."


def _remark(job: Job, sets: Sets, selection: Selection, shortlisted: int) -> None:
    in_rules, label, rules, support = job.work.row(
        "association/items_in_rules",
        sets=sets.table,
        rules=selection.rules.relation,
        dictionary=sets.dictionary.rows,
        times=_TIMES_SUPPORT,
    )
    share = (rules or 0) / selection.rules.row_count
    if label and rules >= _MANY_RULES and share >= max(_LARGE_SHARE, _TIMES_SUPPORT * support):
        job.work.notes.append(
            f"{label} is in {share:.0%} of the rules, but only {support:.1%} of the baskets. If it "
            "is no product, as postage or a bag is not, `exclude` it."
        )
    of = f" of the {job.run.item_count:,}" if in_rules <= (job.run.item_count or 0) else ""
    job.work.notes.insert(0, f"{in_rules:,}{of} items appear in a rule.")
    if not shortlisted:
        job.work.notes.append("No rule stands out from chance, so the shortlist is empty.")


VERB = Verb(
    name="rules",
    summary="Find association rules, with their measures and a shortlist of the best.",
    options=RuleOptions,
    tables=rule_tables,
    build=_build,
)
