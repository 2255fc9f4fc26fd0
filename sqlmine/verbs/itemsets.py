"""The `itemsets` verb, and the mining that the other basket verbs start from."""

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared, pick_columns
from sqlmine.errors import counted
from sqlmine.frequent import tables
from sqlmine.frequent.mine import mine
from sqlmine.frequent.model import Itemsets
from sqlmine.inputs.baskets import Baskets, read_baskets
from sqlmine.options.mining import ItemsetOptions
from sqlmine.verbs.verb import Job, Verb


def read_and_mine(
    job: Job, options: ItemsetOptions, *, published: bool, codes: bool
) -> tuple[Baskets, Itemsets]:
    """Read the source and find its frequent itemsets, with the figures for the run log."""
    run = job.run
    baskets = read_baskets(job.work, job.source, options)
    run.basket_count, run.item_count = baskets.count, baskets.items.row_count
    run.rows_read, run.skipped = baskets.rows_read, baskets.skipped
    run.rows_skipped = sum(baskets.skipped.values())
    mined = mine(job.work, baskets, options, published=published, codes=codes)
    run.algorithm, run.algorithm_reason = mined.algorithm, mined.reason
    run.min_count = mined.itemsets.min_count
    if reason := _why_empty(baskets, mined.itemsets, options):
        run.notes.append(f"The tables are empty: {reason}")
    elif max(mined.itemsets.sizes) < (options.min_size or 1):
        run.notes.append("No frequent itemset has `min_size` items. Lower it, or the threshold.")
    return baskets, mined.itemsets


def lower_threshold(options: ItemsetOptions) -> str:
    """How to lower the threshold that these options set."""
    if options.top_wanted:
        return "`top` goes no lower than that; give a lower `min_count`."
    return f"Lower `{'min_support' if options.min_support else 'min_count'}`."


def _why_empty(baskets: Baskets, itemsets: Itemsets, options: ItemsetOptions) -> str | None:
    if not baskets.rows_read:
        return "the source has no rows."
    if not baskets.lines.row_count:
        return "every row of the source was skipped."
    if not itemsets.sizes:
        return f"no item is in {counted(itemsets.min_count, 'basket')}. {lower_threshold(options)}"
    return None


def _columns(options: ItemsetOptions) -> dict[str, str]:
    every: dict[str, str] = declared("itemsets")["columns"]
    return pick_columns(options.columns, every, "itemsets") if options.columns else every


def _tables(options: ItemsetOptions) -> dict[str, dict[str, str]]:
    others = () if options.columns else ("items",)
    return {"itemsets": _columns(options)} | {kind: declared(kind)["columns"] for kind in others}


def _build(job: Job, options: ItemsetOptions) -> list[Output]:
    columns = _columns(options)
    plain = tables.PLAIN_COLUMNS.issuperset(columns)
    baskets, itemsets = read_and_mine(job, options, published=True, codes=not plain)
    if options.columns:
        described = tables.described_for(job.work, baskets, itemsets, columns)
        return [tables.itemsets_output(baskets, described, options.min_size, columns)]
    items = tables.dictionary(job.work, baskets, itemsets, counts=True, names=True)
    return [
        tables.items_output(baskets, items),
        tables.itemsets_output(
            baskets, tables.described(itemsets, items), options.min_size, columns
        ),
    ]


VERB = Verb(
    name="itemsets",
    summary="Find the sets of items that are often in one basket.",
    options=ItemsetOptions,
    tables=_tables,
    build=_build,
)
