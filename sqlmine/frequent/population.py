"""The baskets as the miners see them: with ancestors, by segment, less what is excluded.

An item in a segment is an item of its own. No basket spans two segments, so one search covers
them all, and no itemset mixes them.
"""

from dataclasses import dataclass, replace
from enum import IntFlag

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.across import node_classes
from sqlmine.frequent.segments import Segments, number_segments
from sqlmine.frequent.taxonomy import Nodes, own_nodes, with_ancestors
from sqlmine.frequent.whole import Whole
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.table import is_number
from sqlmine.options.mining import MiningOptions


class Named(IntFlag):
    """The options that name items, as the bits of an item's `flags`."""

    include = 1
    antecedent_in = 2
    consequent_in = 4
    exclude = 8


@dataclass(frozen=True)
class Population:
    baskets: Baskets  # If `is_reshaped`, its items also have segment, node, flags and is_open.
    floors: list[int]  # Per segment: the threshold or, under `top`, the least that it may be.
    is_reshaped: bool = False
    segments: Segments | None = None
    valued_lines: Sql | None = None  # basket, rank, value.
    parents: Table | None = None  # Under a taxonomy: see `Nodes`.
    overlaps: Table | None = None
    classes: Table | None = None  # Under `across`: node, classes.
    whole: Whole | None = None

    @property
    def forbids(self) -> bool:
        """Whether some items may not be in one pattern."""
        return bool(self.overlaps or self.classes)


def permitted_only(itemsets: Name | Sql, population: Population, vocabulary: Table) -> Sql:
    return subquery(
        "frequent/permitted",
        itemsets=itemsets,
        vocabulary=vocabulary,
        overlaps=population.overlaps,
        classes=population.classes,
    )


def named_items(options: MiningOptions) -> dict[Named, tuple[str, ...]]:
    given = {flag: getattr(options, str(flag.name), None) for flag in Named}
    return {flag: items for flag, items in given.items() if items}


def required_flags(options: MiningOptions) -> list[Named]:
    return [flag for flag in named_items(options) if flag != Named.exclude]


def carried(options: MiningOptions, option: str) -> Sql | None:
    """The column of `Baskets.carried` that holds what an option names."""
    places = [place for place, each in enumerate(options.carried(), 1) if each[0] == option]
    return Sql(f"carried_{places[0]}") if places else None


def populate(
    work: Workspace, baskets: Baskets, options: MiningOptions, whole: Whole | None = None
) -> Population:
    named = named_items(options)
    needs_counts = bool(options.max_item_support or options.support_ratio)
    has_taxonomy = options.taxonomy is not None
    across = carried(options, "across")
    if not (
        named or needs_counts or has_taxonomy or options.by or across or carried(options, "value")
    ):
        return Population(baskets, [options.least_count(baskets.count)])
    nodes = with_ancestors(work, baskets, options) if has_taxonomy else own_nodes(baskets)
    segments = _segments(work, baskets, len(options.by), whole) if options.by else None
    basket_counts = segments.basket_counts if segments else [baskets.count]
    floors = [options.least_count(count) for count in basket_counts]
    flagged = _flag(work, nodes, baskets.item_type, named)
    lines = subquery(
        "frequent/population/lines",
        lines=baskets.carried or baskets.lines,
        nodes=flagged,
        parents=nodes.parents,
        segments=segments,
        value=carried(options, "value"),
        excluded=int(Named.exclude) if Named.exclude in named else None,
    )
    most = options.max_item_support
    items = work.table(
        "frequent/population/items",
        counts=baskets.executor.tally(
            work, "frequent/population/counts", lines=lines, exact=needs_counts
        ),
        nodes=flagged,
        floors=floors,
        ceilings=most and [int(most * count) for count in basket_counts],
    )
    encoded = subquery("frequent/population/encode", lines=lines, items=items)
    reshaped = replace(
        baskets,
        lines=baskets.executor.table(work, "frequent/population/bare_lines", lines=encoded),
        items=items,
        labels=items,
        item_type=nodes.item_type,
    )
    classes = node_classes(work, baskets, nodes, str(options.across), across) if across else None
    return Population(
        reshaped, floors, True, segments, encoded, nodes.parents, nodes.overlaps, classes, whole
    )


def _segments(work: Workspace, baskets: Baskets, width: int, whole: Whole | None) -> Segments:
    values = {"lines": baskets.carried, "width": width}
    sizes = baskets.executor.tally(work, "frequent/population/segment_sizes", **values)
    if whole:
        sizes = subquery("frequent/whole.segment_sizes", whole=whole, **values)
    return number_segments(work, sizes, baskets.reading.carried_columns[:width])


def _flag(
    work: Workspace, nodes: Nodes, item_type: str, named: dict[Named, tuple[str, ...]]
) -> Name | Sql:
    """The nodes, with the options that name each."""
    bits = {
        int(flag): find_named(work, nodes.relation, item_type, str(flag.name), items)
        for flag, items in named.items()
    }
    return subquery("frequent/population/flags", nodes=nodes.relation, named=bits)


def find_named(
    work: Workspace, nodes: Name | Sql, item_type: str, option: str, names: tuple[str, ...]
) -> list[str]:
    """The names, and the texts that they stand for: equal numbers, or every value of "column=*".

    A name that fits nothing is noted. `nodes` has each item's text and label.
    """
    values = {"nodes": nodes, "named": names}
    kind = {"item_type": item_type, "is_number": is_number(item_type)}
    equal = work.run("frequent/population/matching", **values, **kind)
    found = {name for name, _ in equal}
    for item, near in work.run("frequent/population/unknown", **values):
        if item not in found:
            hint = f" Did you mean {' or '.join(near)}?" if near else ""
            work.notes.append(f'`{option}` names "{item}", which is not in the data.{hint}')
    return [*names, *(text for name, text in equal if text != name)]
