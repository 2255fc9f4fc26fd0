"""Counting given sets in a prefix tree.

A set is counted in the conditional base of its rarest item, a block of baskets at a time. The
block becomes a bit matrix with a row for each item, and the set's rows are intersected.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sqlmine.engine.compile import (
    Int64s,
    UInt64Rows,
    helper,
    kernel,
    popcount,
    prefetch,
    signed,
    unsigned,
)
from sqlmine.engine.threads import share
from sqlmine.frequent.fptree.layout import NONE, Numbers, Trees
from sqlmine.frequent.fptree.tree import runs_of_slots

_BLOCK_WORDS = 32


class Given(NamedTuple):
    offsets: Int64s  # Set i is slots[offsets[i]:offsets[i + 1]], which ascend.
    slots: Numbers
    order: Int64s  # The sets, by their rarest slot.
    starts: Int64s  # Per slot: where its sets start in that order.
    counts: Int64s


def count_sets(tree: Trees, offsets: Int64s, slots: Numbers, threads: int) -> Int64s:
    rarest, heads = slots[offsets[1:] - 1], len(tree.heads)
    order = np.argsort(rarest, kind="stable")
    starts = np.searchsorted(rarest[order], np.arange(heads))
    sets = Given(offsets, slots, order, starts, np.zeros(len(rarest), np.int64))

    def worker() -> Callable[[tuple[int, int]], None]:
        row_of, bits = np.zeros(heads, np.uint32), np.zeros((heads, _BLOCK_WORDS), np.uint64)
        return lambda task: _count(tree, sets, *task, row_of, bits)

    share(runs_of_slots(tree, threads, range(heads - 1)), threads, worker)
    return sets.counts


@kernel
def _count(
    tree: Trees, sets: Given, first: int, last: int, row_of: Numbers, bits: UInt64Rows
) -> None:
    """Count the sets whose rarest slot is in this range. Slots that none needs share row 0."""
    nodes, paths = tree.nodes, tree.paths
    for root in range(first, last):
        own, rows, bit = sets.order[sets.starts[root] : sets.starts[root + 1]], signed(1), 0
        if not len(own):
            continue
        for each in own:
            for slot in sets.slots[sets.offsets[each] : sets.offsets[each + 1]]:
                if not row_of[slot]:
                    row_of[slot], rows = rows, rows + 1
        for node in range(tree.heads[root]["first_node"], tree.heads[root + 1]["first_node"]):
            prefetch(paths, nodes[min(node + 12, len(nodes) - 1)]["path_end"])
            left = signed(nodes[node]["count"])
            while left:
                run, word = min(left, 64 - (bit & 63)), unsigned(bit >> 6)
                ones = (~unsigned(0) >> unsigned(64 - run)) << unsigned(bit & 63)
                bits[row_of[root], word] |= ones
                place = unsigned(nodes[node]["path_end"])
                while paths[place] != NONE:
                    bits[row_of[paths[place]], word] |= ones
                    place -= unsigned(1)
                bit, left = bit + run, left - run
                if bit == 64 * _BLOCK_WORDS:
                    _add_block(sets, own, row_of, bits[:rows], bit >> 6)
                    bit = 0
        _add_block(sets, own, row_of, bits[:rows], (bit + 63) >> 6)
        for each in own:
            for slot in sets.slots[sets.offsets[each] : sets.offsets[each + 1]]:
                row_of[slot] = 0


@helper
def _add_block(sets: Given, own: Int64s, row_of: Numbers, bits: UInt64Rows, words: int) -> None:
    """Add the block's baskets to the counts of these sets, and clear it."""
    width = unsigned(words)
    for each in own:
        for word in range(width):
            bits[0, word] = ~unsigned(0)
        for slot in sets.slots[sets.offsets[each] : sets.offsets[each + 1]]:
            row = row_of[slot]
            for word in range(width):
                bits[0, word] &= bits[row, word]
        for word in range(width):
            sets.counts[each] += popcount(bits[0, word])
    bits[:, :words] = 0
