"""The `recommend` verb."""

from sqlmine.catalog.display import unit
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import check_keys_free, declared
from sqlmine.engine.templates import subquery
from sqlmine.errors import counted
from sqlmine.frequent.segments import note_split_keys
from sqlmine.frequent.taxonomy import own_nodes, with_ancestors
from sqlmine.inputs.baskets import read_baskets
from sqlmine.offers.matching import match, note_unknown
from sqlmine.offers.stored import as_mined, explaining_inherited, stored_rules
from sqlmine.options.offers import RecommendOptions
from sqlmine.verbs.verb import Job, Verb

_KIND = "recommendations"
_YIELDING = ("reason", "score")  # To a key of the same name, as DuckDB has it in the stored macro.


def _build(job: Job, given: RecommendOptions) -> list[Output]:
    """Read the carts as the rules' baskets were read, match the two, and choose the offers."""
    from sqlmine.offers.recommend import best_offers  # On first use, as it loads numpy.

    work, own = job.work, declared(_KIND)["columns"]
    stored = stored_rules(work, given.rules)
    options = as_mined(job.source, given, stored)
    carry = [("by", column, False) for column in stored.table.segments]
    with explaining_inherited(given):
        baskets = read_baskets(work, job.source, options, carry)
    job.record_reading(baskets)
    note_split_keys(work, baskets.reading, baskets.count, len(stored.table.segments))
    keys = [column for column, _ in baskets.reading.key_columns]
    taken = set(map(str.lower, keys))
    renamed = {column: f"{column}_1" for column in _YIELDING if column in taken}
    own = {renamed.get(column, column): comment for column, comment in own.items()}
    check_keys_free(keys, own)
    has_taxonomy = options.taxonomy is not None
    nodes = with_ancestors(work, baskets, options) if has_taxonomy else own_nodes(baskets)
    matched = match(work, stored, baskets, nodes)
    offers = best_offers(work, matched, baskets.lines, options.per_basket)

    served, with_reason = work.row("offers/recommend.served", offers=offers)
    if without := baskets.count - served:
        work.notes.append(
            f"{stored.table.title} has nothing to offer {counted(without, unit(job.run))}."
        )
    if filled := served - with_reason:
        work.notes.append(f"Only best sellers are offered to {counted(filled, unit(job.run))}.")
    if stored.items:
        note_unknown(work, matched, stored.items.title)
    query = subquery(
        "offers/recommend.table",
        offers=offers,
        matched=matched,
        keys=baskets.reading.keys,
        names=keys,
        renamed=renamed,
    )
    return [Output(_KIND, query, dict.fromkeys(keys, "The basket.") | own)]


VERB = Verb(
    name="recommend",
    summary="Offer each basket the best few items that it lacks, with the reason for each.",
    options=RecommendOptions,
    tables=lambda options: {_KIND: declared(_KIND)["columns"]},
    build=_build,
    first_argument="rules",
)
