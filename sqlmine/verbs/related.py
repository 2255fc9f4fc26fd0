"""The `related` verb."""

from functools import partial

from sqlmine.association.itemsets import numbered_itemsets
from sqlmine.association.measures import measured
from sqlmine.association.significance import LEVEL, ChanceTests
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.errors import counted
from sqlmine.frequent import tables as itemset_tables
from sqlmine.frequent.finish import finished
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.model import Itemsets
from sqlmine.frequent.segments import segment_columns
from sqlmine.offers.stored_macros import stored_macros
from sqlmine.options.offers import RelatedOptions
from sqlmine.plan import Plan
from sqlmine.validation.holdout import hold_out, with_validation
from sqlmine.validation.pipeline import validation_tables
from sqlmine.verbs.baskets import prepare, read
from sqlmine.verbs.verb import Job, Verb

_RULE_COLUMNS = ("antecedent", "consequent", "antecedent_label", "consequent_label")


def _tables(options: RelatedOptions) -> dict[str, dict[str, str]]:
    kinds = ("related", "best_sellers", *["segments"] * bool(options.by))
    tables = {kind: declared(kind)["columns"] for kind in kinds}
    segment_columns(options.by, {*tables["related"], *_RULE_COLUMNS})
    return tables | (validation_tables(options.by) if options.holdout else {})


def _build(job: Job, given: RelatedOptions) -> list[Output]:
    """Read the baskets, find each item's companions, and measure each pair as a rule."""
    from sqlmine.offers.companions import companions  # On first use, as it loads numpy.

    work, tables = job.work, _tables(given)
    baskets, options, _ = read(job, given.as_rule_options())
    baskets, held = hold_out(work, baskets, options)
    population = prepare(job, baskets, options, ())
    products = work.table("offers/related.products", population=population)
    pairs, counts = companions(work, population.baskets.lines, products, given)
    _remark(job, pairs, products.row_count, given)

    item_counts = subquery("offers/related.item_counts", counts=counts, products=products)
    sizes, min_counts = {1: products.row_count}, [given.min_count] * len(population.floors)
    singles = Itemsets(
        subquery("offers/related.as_itemsets", item_counts=item_counts), sizes, min_counts or [1]
    )
    mined = Mined(population, singles, Plan("related"), sizes, item_counts)
    items = itemset_tables.dictionary(work, mined)
    columns = {*tables["related"], *_RULE_COLUMNS} - {"rank"}
    sets = numbered_itemsets(work, mined, items, columns)
    rules = subquery("offers/related.as_rules", pairs=pairs, products=products, sets=sets.table)
    compared = ChanceTests.of(work, mined, sets, options).with_baseline(rules)
    query = subquery(
        "offers/related.table",
        measured=measured(work, sets, compared, columns, options.cross_support),
        rules=compared.relation,
        level=float(LEVEL),
    )

    sold = itemset_tables.items_output(items, {}).query
    finish = partial(finished, population=population, options=options)
    macros = stored_macros(
        work, job.destination, job.run, job.source, population, options, "related"
    )
    outputs = [
        finish(Output("related", query, tables["related"], macros)),
        finish(Output("best_sellers", sold, tables["best_sellers"])),
        *map(finish, itemset_tables.segments_outputs(mined)),
    ]
    return with_validation(work, outputs, held, job.run, options)


def _remark(job: Job, pairs: Table, product_count: int, options: RelatedOptions) -> None:
    served, by_one_basket = job.work.row("offers/related.served", pairs=pairs)
    of_all = "" if options.antecedent_in or options.include else f", of {product_count:,} in all"
    found = counted(served, "item-segment pair" if options.by else "item")
    job.work.notes.append(f"Found companions for {found}{of_all}.")
    if by_one_basket:
        job.work.notes.append(
            f"For {by_one_basket:,}, the first shares only one basket with the item, and so is a "
            "guess. `min_count` leaves such pairs out."
        )


VERB = Verb(
    name="related",
    summary="List the best few companions of every item: what is frequently bought with it.",
    options=RelatedOptions,
    tables=_tables,
    build=_build,
)
