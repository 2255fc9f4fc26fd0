"""Cutting numbers and dates into ranges.

Edges rise, and each starts a range: 18, 65 gives (-inf, 18), [18, 65) and [65, inf). An edge that
comes twice is a range of that value alone.
"""

from itertools import pairwise

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.options.attributes import Binning, Edge
from sqlmine.profiling.attribute import FEW_VALUES, Attribute, spelled

_DEFAULT = "frequency:4"
Edges = tuple[Edge, ...]


def find_edges(
    work: Workspace, batch: list[tuple[Attribute, Binning | None]]
) -> dict[str, Edges | None]:
    """By name, the edges that each binning asks for. None if each value is an item of its own."""
    asked = {each.name: _edges_or_ranges(each, binning) for each, binning in batch}
    ranges = {each.slot: asked[each.name] for each, _ in batch if isinstance(asked[each.name], int)}
    starts: dict[int, list[float]] = {}
    if ranges:
        values = {"slots": list(ranges), "ranges": list(ranges.values())}
        starts = dict(work.run("profiling/edges", attribute=batch[0][0], **values))
    return {
        each.name: tuple(map(each.value_at, starts.get(each.slot, ())))
        if isinstance(edges := asked[each.name], int)
        else edges
        for each, _ in batch
    }


def _edges_or_ranges(attribute: Attribute, binning: Binning | None) -> Edges | int | None:
    """The edges or, where those depend on the values' counts, the number of ranges."""
    if isinstance(binning, tuple):
        if any(isinstance(edge, str) == (attribute.scale == "number") for edge in binning):
            like = "numbers" if attribute.scale == "number" else "like 2024-01-31, or 09:30"
            raise InputError(f'In `bins`, the edges of "{attribute.name}" must be {like}.')
        return binning
    method, _, number = (binning or _DEFAULT).partition(":")
    if method == "values" or attribute.low is None or attribute.high is None:
        return None
    ranges = int(number)
    if attribute.distinct <= (ranges if binning else FEW_VALUES):
        return None
    if method == "width":
        width = (attribute.high - attribute.low) / ranges
        starts = (float(f"{attribute.low + at * width:.14g}") for at in range(1, ranges))
        return tuple(dict.fromkeys(attribute.value_at(start) for start in starts))
    return ranges


def range_tests(edges: Edges) -> list[tuple[Edge | None, bool, str]]:
    """For each range: the edge that ends it, whether that belongs to it, and its name."""
    tests: list[tuple[Edge | None, bool, str]] = []
    opening = "("
    for start, end in pairwise([None, *edges, None]):
        if start is not None and start == end:
            tests.append((end, True, spelled(start)))
            opening = "("
        else:
            ends = (
                "-inf" if start is None else spelled(start),
                "inf" if end is None else spelled(end),
            )
            tests.append((end, False, f"{opening}{ends[0]}, {ends[1]})"))
            opening = "["
    return tests
