"""The `negative` verb."""

from collections.abc import Collection

from sqlmine.association import tables
from sqlmine.association.itemsets import numbered_itemsets
from sqlmine.association.measures import measured
from sqlmine.association.pipeline import find_rules
from sqlmine.association.significance import ChanceTests
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.frequent import cover
from sqlmine.frequent import tables as itemset_tables
from sqlmine.frequent.columns import count_meeting, having_columns
from sqlmine.frequent.finish import finished
from sqlmine.frequent.mine import Mined, mine
from sqlmine.frequent.segments import threshold_baskets
from sqlmine.frequent.tables import Dictionary
from sqlmine.negatives.itemsets import negative_itemsets, too_many
from sqlmine.negatives.pairs import negative_pairs
from sqlmine.options.rules import NegativeOptions
from sqlmine.verbs.baskets import prepare, read, record_mining, segment_tables
from sqlmine.verbs.verb import Job, Verb


def _tables(options: NegativeOptions) -> dict[str, dict[str, str]]:
    main = "negative_pairs" if options.top_wanted else "negative_rules"
    written = {main: tables.main_columns(main, options)}
    if options.columns:
        return written
    if not options.top_wanted:
        written["negative_itemsets"] = declared("negative_itemsets")["columns"]
        written["negative_pairs"] = tables.usual_columns("negative_pairs", options)
    return written | {kind: declared(kind)["columns"] for kind in segment_tables(options)}


def _build(job: Job, options: NegativeOptions) -> list[Output]:
    work, written = job.work, _tables(options)
    baskets, options, method = read(job, options)
    population = prepare(job, baskets, options, tables.every_column(next(iter(written)), options))
    mined = mine(work, population, options, options.work_limit, method)
    record_mining(job, mined, options)

    items = itemset_tables.dictionary(work, mined)
    words = cover.item_bitmaps(work, population.baskets.lines, population.vocabulary)
    has_rules = "negative_rules" in written
    outputs = _rules_and_itemsets(job, mined, items, words, options) if has_rules else []
    outputs = [finished(output, population, options) for output in outputs]
    if not has_rules:
        work.notes.append(
            "Only the pairs were written. Negative itemsets and rules are many: "
            "give `min_support` or `min_count` to get them."
        )
    if columns := written.get("negative_pairs"):
        query, count = _pairs(job, mined, items, words, options, columns)
        pairs = Output("negative_pairs", query, columns)
        outputs.append(finished(pairs, population, options, having=not has_rules))
        if not (count_meeting(work, options, outputs[-1]) if options.having else count):
            work.notes.append(_no_pairs(mined, options))
    segments = itemset_tables.segments_outputs(mined) if "segments" in written else []
    return outputs + [finished(output, population, options) for output in segments]


def _pairs(
    job: Job,
    mined: Mined,
    items: Dictionary,
    words: Table,
    options: NegativeOptions,
    columns: Collection[str],
) -> tuple[Sql, int]:
    """The pairs with at least these columns, and their number."""
    work, used = job.work, {*columns, "pair_id", "items_a", "label_a"}
    used |= having_columns(options) & tables.every_column("negative_pairs", options).keys()
    sets = numbered_itemsets(work, mined, items, used)
    chance = ChanceTests.of(work, mined, sets, options, lower=True)
    pairs = negative_pairs(work, mined, chance, words, options)
    rules = measured(work, sets, pairs, used, options.cross_support, lower=True)
    return subquery("negatives/pairs.table", rules=rules), pairs.row_count


def _no_pairs(mined: Mined, options: NegativeOptions) -> str:
    if options.having or options.significance:
        return "No pair is left."
    expected = threshold_baskets(mined.itemsets.min_counts)
    return f"No pair has a lift under 1, of those that independence would put in {expected}."


def _rules_and_itemsets(
    job: Job, mined: Mined, items: Dictionary, words: Table, options: NegativeOptions
) -> list[Output]:
    work, columns = job.work, tables.main_columns("negative_rules", options)
    used = {*columns, *having_columns(options)}
    sets = negative_itemsets(work, mined, items, words, options, used)
    chance = ChanceTests.of(work, mined, sets, options)
    rules, _ = find_rules(work, chance, mined.plan, options, used, has_baseline=False)
    query = measured(work, sets, rules, columns, options.cross_support, options.max_consequent)
    main = Output("negative_rules", query, columns)
    if options.columns:
        return [main]
    query = subquery("negatives/itemsets.table", sets=sets.table, min_size=options.min_size or 1)
    if work.count(query) > options.max_patterns:
        raise too_many(options.max_patterns)
    return [main, Output("negative_itemsets", query, declared("negative_itemsets")["columns"])]


VERB = Verb(
    name="negative",
    summary="Find what is bought instead of what: pairs that avoid each other, and negative rules.",
    options=NegativeOptions,
    tables=_tables,
    build=_build,
)
