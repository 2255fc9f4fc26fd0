"""The `negative` verb."""

from sqlmine.association import tables
from sqlmine.association.model import Sets
from sqlmine.association.select import select_rules
from sqlmine.association.sets import store_sets, stored
from sqlmine.association.significance import Test
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.errors import counted
from sqlmine.frequent import cover
from sqlmine.frequent import tables as itemset_tables
from sqlmine.frequent.collect import sizes_of
from sqlmine.frequent.finish import Finish, having_columns
from sqlmine.frequent.mine import Mined, mine
from sqlmine.frequent.tables import Dictionary
from sqlmine.negatives.itemsets import negative_itemsets, too_many
from sqlmine.negatives.pairs import negative_pairs, pairs_query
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
    every = tables.every_column(next(iter(written)), options)
    baskets, options, method = read(job, options)
    mined = mine(work, prepare(job, baskets, options, every), options, options.work_limit, method)
    record_mining(job, mined, options)
    items, finish = itemset_tables.dictionary(work, mined), Finish(mined.population, options)
    words = cover.item_bitmaps(work, mined.population.baskets.lines, mined.population.vocabulary)
    outputs = []
    if "negative_rules" in written:
        outputs += _itemsets_and_rules(job, mined, items, words, options)
    else:
        work.notes.append(
            "Only the pairs were written. Negative itemsets and rules are many: "
            "give `min_support` or `min_count` to get them."
        )
    if "negative_pairs" in written:
        described = itemset_tables.described(mined.itemsets.relation, items)
        sets = store_sets(work, mined, described, items, ["pair_id", "items_a", "label_a"])
        test = Test(work, mined.population, sets, options, lower=True)
        query = pairs_query(test, negative_pairs(work, mined, test, words, options), options)
        pairs = Output("negative_pairs", query, written["negative_pairs"])
        outputs.append(finish(pairs, having="negative_rules" not in written))
        if not finish.count(work, outputs[-1]):
            work.notes.append(_no_pairs(mined, options))
    if "segments" in written:
        outputs += map(finish, itemset_tables.segments_outputs(mined))
    return outputs


def _no_pairs(mined: Mined, options: NegativeOptions) -> str:
    if options.having or options.significance:
        return "No pair is left."
    expected = counted(min(mined.itemsets.min_counts, default=1), "basket")
    return f"No pair that chance would put in {expected} or more meets less often than by chance."


def _itemsets_and_rules(
    job: Job, mined: Mined, items: Dictionary, words: Table, options: NegativeOptions
) -> list[Output]:
    work, columns = job.work, tables.main_columns("negative_rules", options)
    literals = negative_itemsets(work, mined, items, words, options)
    described = itemset_tables.described(literals.relation, literals.dictionary, marked=True)
    used = {*columns, *having_columns(options)}
    table = stored(work, described, used)
    sets = Sets(table, literals.dictionary, literals.sizes, mined.population.baskets.count)
    finish = Finish(mined.population, options)
    rules = select_rules(
        work,
        Test(work, mined.population, sets, options),
        finish,
        options,
        columns,
        has_baseline=False,
    ).rules
    query = tables.rules_query(sets, rules.relation, options, columns)
    main = finish(Output("negative_rules", query, columns))
    if options.columns:
        return [main]
    wanted, min_size = (
        sizes_of(work, subquery("negatives/wanted", sets=sets.table)),
        options.min_size or 1,
    )
    if sum(number for size, number in wanted.items() if size >= min_size) > options.max_patterns:
        raise too_many(options.max_patterns)
    query = subquery("negatives/itemsets_table", sets=sets.table, min_size=min_size)
    return [
        main,
        finish(Output("negative_itemsets", query, declared("negative_itemsets")["columns"])),
    ]


VERB = Verb(
    name="negative",
    summary="Find what is bought instead of what: pairs that avoid each other, and negative rules.",
    options=NegativeOptions,
    tables=_tables,
    build=_build,
)
