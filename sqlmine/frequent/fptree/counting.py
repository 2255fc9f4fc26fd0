"""Counting given sets in a prefix tree.

A set is counted in the conditional base of its rarest item, a block of baskets at a time: the
base becomes a small bit matrix, and sets that follow each other share their first intersections.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.compile import helper, kernel, popcount, prefetch, signed, unsigned
from sqlmine.engine.threads import share
from sqlmine.frequent.fptree.layout import NONE, Numbers, Trees

Integers = NDArray[np.int64]
_BLOCK_WORDS = 32
_TASKS_PER_THREAD = 12
_ONE = unsigned(1)


class Given(NamedTuple):
    offsets: Integers
    slots: Numbers  # Each set's, ascending.
    order: Integers  # The sets, by their rarest slot.
    counts: Integers


class Matrix(NamedTuple):
    """One thread's working memory."""

    shared: Numbers  # Per slot: its count in the base.
    row_of: Numbers  # Per slot: its row of the matrix. Row 0 takes the slots that no set needs.
    bits: NDArray[np.uint64]  # The matrix, then a row for each item of the latest set.


def count_sets(tree: Trees, offsets: Integers, slots: Numbers, threads: int) -> Integers:
    rarest = slots[offsets[1:] - 1]
    sets = Given(offsets, slots, np.argsort(rarest, kind="stable"), np.zeros(len(rarest), np.int64))
    rarest = rarest[sets.order]
    cuts = np.searchsorted(rarest, rarest[:: len(rarest) // (threads * _TASKS_PER_THREAD) + 1])
    tasks = list(pairwise(sorted({*cuts.tolist(), len(rarest)})))
    heads = len(tree.heads)
    words = (heads + int(np.diff(offsets).max(initial=0))) * _BLOCK_WORDS

    def worker() -> Callable[[tuple[int, int]], None]:
        shared, row_of = np.zeros((2, heads), np.uint32)
        matrix = Matrix(shared, row_of, np.empty(words, np.uint64))
        return lambda task: _count(tree, sets, *task, matrix)

    share(tasks, threads, worker)
    return sets.counts


@kernel
def _count(tree: Trees, sets: Given, first: int, last: int, matrix: Matrix) -> None:
    offsets, slots, order = sets.offsets, sets.slots, sets.order
    while first < last:
        root, end, rows = slots[offsets[order[first] + 1] - 1], first, signed(1)
        while end < last and slots[offsets[order[end] + 1] - 1] == root:
            start, stop = offsets[order[end]], offsets[order[end] + 1] - 1
            for place in range(start, stop):
                matrix.shared[slots[place]] = 0
                if stop - start > 1 and not matrix.row_of[slots[place]]:
                    matrix.row_of[slots[place]] = rows
                    rows += 1
            end += 1
        node, taken = signed(tree.heads[root]["first_node"]), signed(0)
        left = signed(tree.heads[root]["count"])
        while left:
            baskets = min(left, 64 * _BLOCK_WORDS)
            words = (baskets + 63) >> 6
            node, taken = _fill(tree, node, taken, baskets, rows, matrix)
            _intersect(sets, first, end, rows, words, matrix)
            left -= baskets
        for i in range(first, end):
            start, stop = offsets[order[i]], offsets[order[i] + 1] - 1
            if stop - start < 2:
                own = tree.heads[root]["count"]
                sets.counts[order[i]] = matrix.shared[slots[start]] if stop > start else own
            for place in range(start, stop):
                matrix.row_of[slots[place]] = 0
        first = end


@helper
def _fill(
    tree: Trees, node: int, taken: int, baskets: int, rows: int, matrix: Matrix
) -> tuple[int, int]:
    """Set the bits of the next baskets, from a node of which `taken` are done. Returns the same."""
    nodes, paths, bits = tree.nodes, tree.paths, matrix.bits
    words, bit = unsigned((baskets + 63) >> 6), 0
    for word in range(unsigned(rows) * words):
        bits[word] = 0
    while bit < baskets:
        prefetch(paths, nodes[min(node + 12, len(nodes) - 1)]["path_end"])
        run = min(nodes[node]["count"] - taken, 64 - (bit & 63))
        ones = (~unsigned(0) >> unsigned(64 - run)) << unsigned(bit & 63)
        place, word = unsigned(nodes[node]["path_end"]), unsigned(bit >> 6)
        while paths[place] != NONE:
            matrix.shared[paths[place]] += run
            bits[matrix.row_of[paths[place]] * words + word] |= ones
            place -= _ONE
        bit, taken = bit + run, taken + run
        if taken == nodes[node]["count"]:
            node, taken = node + 1, 0
    return node, taken


@helper
def _intersect(sets: Given, first: int, last: int, rows: int, width: int, matrix: Matrix) -> None:
    """Add the block's counts to the sets of three or more slots."""
    offsets, slots, bits, words = sets.offsets, sets.slots, matrix.bits, unsigned(width)
    stack = unsigned(rows) * words  # Its row d: the latest set's d rarest slots, together.
    for word in range(words):
        bits[stack + word] = ~unsigned(0)
    latest, known, count = 0, 0, 1  # Where that set ends, its rows so far, and the last's count.
    for i in range(first, last):
        end = offsets[sets.order[i] + 1] - 2
        length, depth = end + 1 - offsets[sets.order[i]], 0
        if length < 2:
            continue
        while depth < min(known, length) and slots[end - depth] == slots[latest - depth]:
            depth += 1
        if depth == known and not count:
            continue
        depth, count = min(depth, length - 1), 1
        while depth < length and count:
            above = stack + unsigned(depth) * words
            row, count = matrix.row_of[slots[end - depth]] * words, 0
            for word in range(words):
                both = bits[above + word] & bits[row + word]
                bits[above + words + word] = both
                count += popcount(both)
            depth += 1
        latest, known = end, depth
        sets.counts[sets.order[i]] += count
