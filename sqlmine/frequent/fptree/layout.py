"""The arrays that the kernels work on.

An item is its rank. Its `slot` is its place in one tree's header table, most frequent first: in
the tree of all the baskets the two are equal. A node does not point to its parent: it points into
the slots of the first basket that reached it, so its path is one run of memory.

The search writes records in depth-first order. A record is an itemset: the last record of one
size less, and one more item. Items that are in all of an itemset's baskets (perfect extensions)
leave the search, and follow its record with a count of 0: adding any of them changes no count.
The search for closed sets has none of those. There, a record of count 0 only leads to larger ones.

Everything is unsigned, which spares numba a test for a negative index at every access.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.compile import Int64s, UInt32s, UInt64s
from sqlmine.frequent.model import LARGEST_SIZE

Numbers = UInt32s
Rows = NDArray[Any]  # Of one of the record types below.

NONE = 0xFFFFFFFF  # No slot.


def row_type(*fields: str) -> np.dtype[np.void]:
    return np.dtype([(field, np.uint32) for field in fields], align=True)


HEAD = row_type("item", "count", "first_node")
NODE = row_type("path_end", "count", "latest_child")
CURSOR = row_type("path_end", "node")
RECORD = row_type("item", "count", "size", "perfect")  # With inherited extensions.
FRAME = row_type("first", "next", "end", "perfect", "head_top", "node_top", "path_top")
Records = Annotated[Rows, RECORD]


class Trees(NamedTuple):
    """Prefix trees, stacked one after another."""

    heads: Annotated[Rows, HEAD]  # Per slot. One more ends the tree.
    nodes: Annotated[Rows, NODE]  # Grouped by slot: each group is that slot's header list.
    paths: Numbers  # Each path's slots in order, after a NONE.


class Base(NamedTuple):
    """A conditional pattern base, or the baskets themselves, as lines."""

    slots: Numbers  # Per line.
    owners: Numbers  # Per line: the path that it is in.
    weights: Numbers  # Per path: its number of baskets.
    by_slot: Numbers  # Room for the owners, grouped by slot.
    ends: Numbers  # Room for where each slot's group ends.
    cursors: Annotated[Rows, CURSOR]  # Room for each path's progress.


class Scratch(NamedTuple):
    """One thread's working memory for the search."""

    counts: Numbers  # Per slot of the tree being read. All 0 between uses.
    seen: Numbers  # The slots met in a base.
    new_slot: Numbers  # Per slot: its slot in the conditional base, or NONE.
    kept: Int64s  # The base's frequent slots, as count * 2^32 + slot.
    rows: Annotated[Rows, HEAD]  # A head per row of the bit matrix.
    bits: UInt64s
    frames: Annotated[Rows, FRAME]  # Per size: where the search stands.


class Bounds(NamedTuple):
    """Which itemsets a search may find. Items and segments are numbered from 1."""

    min_counts: Int64s  # Per segment. They may rise meanwhile; below 0, the search ends.
    segments: Numbers  # Per item.
    reach: Numbers  # Per item: the commonest item that it may join.
    # Item i may not join conflicts[conflict_starts[i]:conflict_starts[i + 1]], which ascend.
    conflict_starts: Numbers
    conflicts: Numbers
    max_size: int

    def at(self, min_counts: Sequence[int]) -> "Bounds":
        """The same with these thresholds. Segment 0 has the item 0, which is in no basket."""
        return self._replace(min_counts=np.array([1, *(min(n, NONE) for n in min_counts)]))


def unbounded(items: int, min_count: int, max_size: int) -> Bounds:
    """For items under this number, all in one segment."""
    none, ones = np.zeros(items + 1, np.uint32), np.ones(items, np.uint32)
    return Bounds(np.array([1, min_count]), ones, none, none, numbers(0), max_size)


def numbers(length: int) -> Numbers:
    return np.empty(length, np.uint32)


def new_trees(heads: int, nodes: int, paths: int) -> Trees:
    return Trees(np.empty(heads, HEAD), np.empty(nodes, NODE), numbers(paths))


def new_base(slots: Numbers, owners: Numbers, weights: Numbers, slot_count: int) -> Base:
    cursors = np.empty(len(weights), CURSOR)
    return Base(slots, owners, weights, numbers(len(slots)), numbers(slot_count), cursors)


def new_memory(slots: int, room: int) -> tuple[Trees, Base, Scratch]:
    """For one thread's search: a stack of conditional trees, a base to build one from, and more."""
    scratch = Scratch(
        counts=np.zeros(slots, np.uint32),
        seen=numbers(slots),
        new_slot=numbers(slots),
        kept=np.empty(slots, np.int64),
        rows=np.empty(room, HEAD),
        bits=np.empty(room, np.uint64),
        frames=np.empty(LARGEST_SIZE + 1, FRAME),
    )
    base = new_base(numbers(room), numbers(room), numbers(room), slots)
    return new_trees(room, room, room), base, scratch
