"""The prefix tree of all the baskets.

It is built in parts, each small enough for a processor's cache and on a thread of its own.
Their header lists are then laid end to end, which is all that the search asks of a tree.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import numpy as np

from sqlmine.engine.compile import Int64s, kernel, unsigned
from sqlmine.engine.threads import share
from sqlmine.frequent.fptree.kernels import build_tree
from sqlmine.frequent.fptree.layout import (
    HEAD,
    NODE,
    NONE,
    Numbers,
    Rows,
    Trees,
    new_base,
    new_trees,
    numbers,
)

_LINES_PER_PART = 120_000
_RUNS_PER_THREAD = 16
Batch = tuple[Numbers, Numbers]  # Some lines: the basket of each, and its item.


def prefix_tree(chunks: Sequence[Batch], slots: int, threads: int) -> Trees:
    """Every line's item must be under `slots`."""
    lines = sum(len(baskets) for baskets, _ in chunks)
    span = max((int(baskets.max()) for baskets, _ in chunks), default=0) + 1
    # A part has a head for every slot, so with many slots it takes more lines to pay for them.
    shift = (span * max(_LINES_PER_PART, 4 * slots) // max(lines, 1)).bit_length() - 1
    shift = min(max(shift, 0), span.bit_length())
    parts, paths = (span - 1 >> shift) + 1, 1 << shift

    sizes = np.zeros(parts, np.int64)
    for baskets, _ in chunks:
        _count_parts(baskets, shift, sizes)
    ends, owners, line_slots = np.cumsum(sizes) - sizes, numbers(lines), numbers(lines)
    starts = [*ends.tolist(), lines]
    for chunk in chunks:
        _distribute(*chunk, shift, ends, owners, line_slots)

    forest = new_trees(parts * (slots + 1), lines + 2 * parts, lines + parts * paths + 1)
    forest.paths.fill(NONE)  # So that the gaps between paths read as empty ones.
    weights = np.ones(paths, np.uint32)

    def build(part: int) -> None:
        start, end = starts[part], starts[part + 1]
        base = new_base(line_slots[start:end], owners[start:end], weights, slots)
        offsets = (part * (slots + 1), start + 2 * part, start + part * paths)
        build_tree(base, end - start, paths, slots, forest, *offsets)

    share(range(parts), threads, lambda: build)
    return _join(forest, forest.heads.reshape(parts, slots + 1), threads)


def _join(forest: Trees, part_heads: Rows, threads: int) -> Trees:
    slots = part_heads.shape[1] - 1
    node_counts = np.diff(part_heads["first_node"].sum(axis=0, dtype=np.int64), prepend=0)
    node_counts[0] = 0
    firsts = np.cumsum(node_counts)
    tree = new_trees(slots + 1, int(firsts[-1]), 0)._replace(paths=forest.paths)
    tree.heads["item"], tree.heads["first_node"] = np.arange(slots + 1), firsts
    tree.heads["count"] = part_heads["count"].sum(axis=0)

    def copy(run: tuple[int, int]) -> None:
        _copy_nodes(part_heads, forest.nodes, tree, *run)

    share(runs_of_slots(tree, threads, range(slots)), threads, lambda: copy)
    return tree


def runs_of_slots(tree: Trees, threads: int, within: range) -> list[tuple[int, int]]:
    """Several ranges of slots for each thread, with about equal numbers of nodes."""
    number = threads * _RUNS_PER_THREAD
    firsts = tree.heads["first_node"][within.start : within.stop + 1].astype(np.int64)
    cuts = np.searchsorted(firsts, np.linspace(firsts[0], firsts[-1], number, endpoint=False))
    return list(pairwise(sorted({within.start, *(within.start + cuts).tolist(), within.stop})))


@kernel
def _count_parts(baskets: Numbers, shift: int, counts: Int64s) -> None:
    for basket in baskets:
        counts[unsigned(basket >> shift)] += 1


@kernel
def _distribute(
    baskets: Numbers, slots: Numbers, shift: int, ends: Int64s, owners: Numbers,
    line_slots: Numbers,
) -> None:  # fmt: skip
    """Append each line to its part, with its basket's number within that part."""
    for line in range(len(baskets)):
        part = unsigned(baskets[line] >> shift)
        place = unsigned(ends[part])
        owners[place], line_slots[place] = baskets[line] & ((1 << shift) - 1), slots[line]
        ends[part] += 1


@kernel
def _copy_nodes(
    part_heads: Annotated[Rows, HEAD, 2],
    nodes: Annotated[Rows, NODE],
    tree: Trees,
    first: int,
    last: int,
) -> None:
    place = unsigned(tree.heads[first]["first_node"])
    for slot in range(first, last):
        for part in range(len(part_heads)):
            start, end = part_heads[part, slot], part_heads[part, slot + 1]
            for node in range(unsigned(start["first_node"]), unsigned(end["first_node"])):
                tree.nodes[place] = nodes[node]
                place += unsigned(1)
