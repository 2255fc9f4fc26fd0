"""The baskets as the miners see them: with ancestors, by segment, less what is excluded.

An item in a segment is an item of its own. No basket spans two segments, so one search covers
them all, and no itemset mixes them.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.across import node_classes
from sqlmine.frequent.naming import Named, flagged, named_items, required_flags
from sqlmine.frequent.segments import Segments, number_segments
from sqlmine.frequent.taxonomy import own_nodes, with_ancestors
from sqlmine.frequent.whole import Whole
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.table import WHOLE_NUMBERS
from sqlmine.options.mining import MiningOptions


@dataclass(frozen=True)
class Population:
    baskets: Baskets
    # One row per item that may be frequent. `rank` counts from 1, commonest first. `code` follows
    # the items' own order, so that a sorted list of codes is a sorted itemset. See population.sql.
    vocabulary: Table
    floors: list[int]  # Per segment: the threshold or, under `top`, the least that it may be.
    segments: Segments | None = None
    whole: Whole | None = None
    valued_lines: Sql | None = None  # basket, rank, value.
    parents: Table | None = None  # Under a taxonomy: see `Nodes`.
    overlaps: Table | None = None
    # What a pattern's items must meet: see constraints.py.
    required: Named = Named(0)  # noqa: RUF009
    conflicts: Table | None = None  # rank, other: the nodes of a taxonomy that share a product.
    classes: Table | None = None  # Under `across`: node, classes.
    support_ratio: Fraction | None = None
    items_are_codes: bool = False  # Else the codes count from 1.

    @property
    def forbids(self) -> bool:
        """Whether some items may not be in one pattern."""
        return bool(self.conflicts or self.classes)

    @property
    def is_filtered(self) -> bool:
        """Whether a miner may find itemsets that are not wanted."""
        return bool(self.forbids or self.required or self.support_ratio)


def carried(options: MiningOptions, option: str) -> Sql | None:
    """The column of `Baskets.carried` that holds what an option names."""
    places = [place for place, each in enumerate(options.carried(), 1) if each[0] == option]
    return Sql(f"carried_{places[0]}") if places else None


def constrain(
    work: Workspace,
    baskets: Baskets,
    options: MiningOptions,
    whole: Whole | None = None,
    *,
    only_items: bool = False,
) -> Population:
    """`only_items`: no later step will look an item up by its code."""
    work.observer.stage("Counting the items")
    named, ratio, most = named_items(options), options.support_ratio, options.max_item_support
    has_taxonomy = options.taxonomy is not None
    across, value = carried(options, "across"), carried(options, "value")
    if not (named or ratio or most or has_taxonomy or options.by or across or value):
        return as_they_are(work, baskets, options.least_count(baskets.count), only_items=only_items)
    nodes = with_ancestors(work, baskets, options) if has_taxonomy else own_nodes(baskets)
    segments = _segments(work, baskets, len(options.by), whole) if options.by else None
    basket_counts = segments.basket_counts if segments else [baskets.count]
    floors = [options.least_count(count) for count in basket_counts]
    with_flags = flagged(work, nodes.relation, baskets.item_type, named)
    lines = subquery(
        "frequent/population.lines",
        lines=baskets.carried or baskets.lines,
        nodes=with_flags,
        parents=nodes.parents,
        segments=segments,
        value=value,
        excluded=int(Named.exclude) if Named.exclude in named else None,
    )
    counts = baskets.executor.tally(
        work, "frequent/population.counts", lines=lines, exact=bool(ratio or most)
    )
    items = work.table(
        "frequent/population.items",
        counts=counts,
        nodes=with_flags,
        floors=floors,
        ceilings=most and [int(most * count) for count in basket_counts],
    )
    encoded = subquery("frequent/population.encode", lines=lines, items=items)
    bare = baskets.executor.table(work, "frequent/population.bare_lines", lines=encoded)
    # Closed and maximal sets are judged against all itemsets, so there the ratio only filters.
    vocabulary = work.table(
        "frequent/population.vocabulary",
        items=items,
        ratio=options.itemsets_kept == "all" and ratio,
    )
    return Population(
        replace(baskets, lines=bare, items=items, labels=items, item_type=nodes.item_type),
        vocabulary,
        floors,
        segments,
        whole,
        encoded,
        nodes.parents,
        nodes.overlaps,
        required=Named(0) if options.counts_absence else required_flags(options),
        conflicts=nodes.overlaps
        and work.table(
            "frequent/population.conflicts", overlaps=nodes.overlaps, vocabulary=vocabulary
        ),
        classes=node_classes(work, baskets, nodes, str(options.across), across) if across else None,
        support_ratio=ratio,
    )


def as_they_are(
    work: Workspace, baskets: Baskets, floor: int, *, only_items: bool = False
) -> Population:
    """Whole numbers can serve as their own codes, which spares decoding millions of itemsets."""
    as_codes = (
        only_items
        and baskets.item_type in WHOLE_NUMBERS
        and work.value("frequent/population.fit_in_codes", items=baskets.items)
    )
    vocabulary = work.table(
        "frequent/population.plain_vocabulary", items=baskets.items, floor=floor, as_codes=as_codes
    )
    return Population(baskets, vocabulary, [floor], items_are_codes=as_codes)


def _segments(work: Workspace, baskets: Baskets, width: int, whole: Whole | None) -> Segments:
    values = {"lines": baskets.carried, "width": width}
    sizes = baskets.executor.tally(work, "frequent/segments.sizes", **values)
    if whole:
        sizes = subquery("frequent/whole.segment_sizes", whole=whole, **values)
    return number_segments(work, sizes, baskets.reading.carried_columns[:width])
