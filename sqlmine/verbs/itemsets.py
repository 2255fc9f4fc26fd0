"""The `itemsets` verb."""

from functools import partial

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent import tables
from sqlmine.frequent.columns import chosen_columns, count_meeting, having_columns
from sqlmine.frequent.finish import finished
from sqlmine.frequent.mine import mine
from sqlmine.frequent.totals import total_columns, totals
from sqlmine.options.mining import ItemsetOptions
from sqlmine.verbs.baskets import prepare, read, record_mining, segment_tables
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
    used = {*columns, *having_columns(options)}
    plain = tables.PLAIN_COLUMNS.issuperset(used)
    baskets, options, method = read(job, options)
    population = prepare(job, baskets, options, _every_column(options), only_items=plain)
    max_rows = options.work_limit if options.having else options.max_patterns
    mined = mine(work, population, options, max_rows, method)
    record_mining(job, mined, options)

    summed = None
    if population.items_are_codes:
        described = tables.undescribed(mined)
    else:
        items = tables.dictionary(work, mined)
        described = tables.described(mined.itemsets.relation, items)
        if not used.isdisjoint(total_columns(options)):
            summed = totals(work, population, described, items, options)
    finish = partial(finished, population=population, options=options, totals=summed)
    main = finish(
        tables.itemsets_output(described, options.min_size, columns, plain=plain), having=True
    )
    if options.having and count_meeting(work, options, main) > options.max_patterns:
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
