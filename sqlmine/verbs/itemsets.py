"""The `itemsets` verb."""

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent import tables
from sqlmine.frequent.finish import Finish, chosen_columns, having_columns, total_columns, totals
from sqlmine.frequent.mine import Need
from sqlmine.options.mining import ItemsetOptions
from sqlmine.verbs.baskets import read_and_mine, segment_tables
from sqlmine.verbs.verb import Job, Verb


def _every_column(options: ItemsetOptions) -> dict[str, str]:
    return dict(declared("itemsets")["columns"]) | total_columns(options)


def _tables(options: ItemsetOptions) -> dict[str, dict[str, str]]:
    every = _every_column(options)
    others = () if options.columns else ("items", *segment_tables(options))
    main = {"itemsets": chosen_columns(options, "itemsets", every, every)}
    return main | {kind: declared(kind)["columns"] for kind in others}


def _build(job: Job, options: ItemsetOptions) -> list[Output]:
    work, columns = job.work, _tables(options)["itemsets"]
    read = {*columns, *having_columns(options)}
    plain = tables.PLAIN_COLUMNS.issuperset(read)
    need = Need.ITEMS if plain else Need.CODES
    mined = read_and_mine(job, options, need, _every_column(options), limited=not options.having)
    finish = Finish(mined.population, options)
    if mined.itemsets.decoded:
        described = tables.undescribed(mined)
    else:
        items = tables.dictionary(work, mined, read)
        described = tables.described(mined.itemsets.relation, items, marked=mined.is_marked)
        if not read.isdisjoint(total_columns(options)):
            finish = Finish(
                mined.population, options, totals(work, mined, described, items, options)
            )
    main = finish(
        tables.itemsets_output(described, options.min_size, columns, plain=plain), having=True
    )
    if options.having and finish.count(work, main) > options.max_patterns:
        raise TooManyPatterns(
            f"More than {options.max_patterns:,} itemsets meet `having`. Narrow it, raise the "
            "threshold, or raise `max_patterns`."
        )
    if options.columns:
        return [main]
    others = [tables.items_output(items, total_columns(options)), *tables.segments_outputs(mined)]
    return [main, *map(finish, others)]


VERB = Verb(
    name="itemsets",
    summary="Find the sets of items that are often in one basket.",
    options=ItemsetOptions,
    tables=_tables,
    build=_build,
)
