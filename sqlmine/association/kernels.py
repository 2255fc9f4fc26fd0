"""The loops of lattice.py: rules as walks from each itemset to its subsets of one item fewer.

Each item has a random 64-bit key, and a set's key is the sum of its items', so a subset's follows
by arithmetic. A hash table finds a set by its key: a slot holds the key's upper half and the set's
id plus 1. Only sets that are there are ever looked for, so a look-up is exact provided that no two
keys on one path of slots share an upper half, which `index` checks.

Numbers are unsigned, which spares numba a test for a negative index at every access.
"""

from typing import Annotated, NamedTuple

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import (
    Floats,
    Int8s,
    Int32s,
    Int64s,
    UInt8s,
    UInt32s,
    UInt64s,
    inlined,
    kernel,
    signed,
    unsigned,
)

NONE = 0xFFFFFFFF

SET = np.dtype([("key", "u8"), ("start", "u4"), ("size", "u1"), ("is_split", "u1")], align=True)
STEP = np.dtype([("set", "u4"), ("place", "u4"), ("key", "u8")], align=True)
MEMO = np.dtype([("best", "f8"), ("count", "u4"), ("owner", "u4")], align=True)


class LatticeArrays(NamedTuple):
    sets: Annotated[Array, SET]  # Of SET.
    counts: UInt32s  # Per set.
    codes: UInt32s  # Each set's, from its `start`.
    links: UInt32s  # Beside each code: the set without it, or NONE if that is empty.
    item_keys: UInt64s  # Per code.
    slots: UInt64s


class SplitGoal(NamedTuple):
    numerator: int  # These three are a `Confidence`.
    denominator: int
    margin: int
    may_follow: UInt8s  # Per code: whether it may be in a consequent.
    widest: int  # The most items in one.


class RuleArrays(NamedTuple):
    """The columns of `Rules`."""

    antecedent: Int32s
    consequent: Int32s
    itemset: Int32s
    antecedent_size: Int8s
    size: Int8s
    count: Int64s  # type: ignore[assignment]
    antecedent_count: Int64s


@inlined
def _slot(slots: Array, key: int) -> int:
    """The first slot on this key's way that is empty, or has its upper half."""
    slot = (key ^ (key >> unsigned(29))) & unsigned(len(slots) - 1)
    while slots[slot] and (slots[slot] ^ key) >> unsigned(32):
        slot = (slot + unsigned(1)) & unsigned(len(slots) - 1)
    return slot


@inlined
def _find(slots: Array, key: int) -> int:
    return unsigned((slots[_slot(slots, key)] - unsigned(1)) & unsigned(NONE))


@kernel
def index(
    lattice: LatticeArrays, ids: Int32s, sizes: Int8s, counts: Int32s, is_split: Int8s
) -> bool:
    """Enter sets whose codes lie end to end. False if two keys are too alike."""
    sets, _, codes, _, item_keys, slots = lattice
    start = unsigned(0)
    for row in range(len(ids)):
        number, end, key = unsigned(ids[row]), start + unsigned(sizes[row]), unsigned(0)
        for place in range(start, end):
            key += item_keys[codes[place]]
        entry = sets[number]
        entry.key, entry.start, entry.size, entry.is_split = key, start, sizes[row], is_split[row]
        lattice.counts[number], start = counts[row], end
        slot = _slot(slots, key)
        if slots[slot]:
            return False
        slots[slot] = (key >> unsigned(32) << unsigned(32)) + number + unsigned(1)
    return True


@kernel
def link(lattice: LatticeArrays, first: int, last: int) -> int:
    """Link these sets to their subsets, and return how many of those are missing."""
    sets, _, codes, links, item_keys, slots = lattice
    missing = 0
    for number in range(first, last):
        entry = sets[unsigned(number)]
        for place in range(unsigned(entry.start), unsigned(entry.start + entry.size)):
            subset = _find(slots, entry.key - item_keys[codes[place]])
            links[place] = subset if entry.size > 1 else NONE
            missing += entry.size > 1 and subset == NONE
    return missing


@kernel
def split(
    lattice: LatticeArrays,
    first: int,
    last: int,
    goal: SplitGoal,
    steps: Annotated[Array, STEP],
    found: RuleArrays,
    row: int,
    end: int,
) -> int:
    """Write these sets' rules from `row`, or only count them if `found` has no room.

    A consequent that passed takes each later item in turn. Returns the next row, and does so
    early once that is past `end`.
    """
    sets, counts, codes, links, item_keys, slots = lattice
    numerator, denominator, margin, may_follow, widest = goal
    for number in range(first, last):
        whole = sets[unsigned(number)]
        if not whole.is_split:
            continue
        count, size = signed(counts[unsigned(number)]), signed(whole.size)
        allowed, deepest = count * denominator - margin, min(widest, size - 1)
        # `depth` items have moved already, all from before `place`.
        depth, place, parent, key = 0, 0, unsigned(number), unsigned(0)
        while place < size or depth:
            if place == size:
                depth -= 1
                step = steps[unsigned(depth)]
                parent, place, key = unsigned(step.set), signed(step.place), step.key
                continue
            at = unsigned(signed(sets[parent].start) + place - depth)
            antecedent, code = links[at], codes[at]
            place += 1
            if signed(counts[antecedent]) * numerator > allowed or not may_follow[code]:
                continue
            if len(found.size):
                to = unsigned(row)
                found.antecedent[to], found.itemset[to] = antecedent, number
                found.consequent[to] = _find(slots, key + item_keys[code])
                found.antecedent_size[to], found.size[to] = size - depth - 1, size
                found.count[to], found.antecedent_count[to] = count, counts[antecedent]
            row += 1
            if depth + 1 < deepest:
                step = steps[unsigned(depth)]
                step.set, step.place, step.key = parent, place, key
                depth, parent, key = depth + 1, unsigned(antecedent), key + item_keys[code]
        if row > end:
            break
    return row


@kernel
def compare(
    lattice: LatticeArrays,
    antecedents: Int32s,
    consequents: Int32s,
    best_general: Floats,
    is_redundant: UInt8s,
    memos: Annotated[Array, MEMO],
    steps: Annotated[Array, STEP],
) -> None:
    """Compare rules with more general ones. `best_general` starts as the consequent's support.

    An antecedent's memo holds, for one consequent at a time, the rule's count and the best
    confidence of that rule and its more general ones. It is filled after its subsets' memos.
    """
    sets, counts, _, links, _, slots = lattice
    for rule in range(len(antecedents)):
        owner, key = consequents[rule] + 1, sets[unsigned(consequents[rule])].key
        depth, number, place = 0, unsigned(antecedents[rule]), unsigned(0)
        while True:
            entry = sets[number]
            start, subsets = unsigned(entry.start), unsigned(entry.size * (entry.size > 1))
            while place < subsets and memos[links[start + place]].owner == owner:
                place += unsigned(1)
            if place < subsets:
                steps[depth].set, steps[depth].place = number, place
                depth, number, place = depth + 1, unsigned(links[start + place]), unsigned(0)
                continue
            best, least = best_general[rule], signed(NONE)
            for at in range(start, start + subsets):
                general = memos[links[at]]
                best, least = max(best, general.best), min(least, signed(general.count))
            memo, count = memos[number], counts[_find(slots, entry.key + key)]
            memo.best, memo.count, memo.owner = max(best, count / counts[number]), count, owner
            if not depth:
                best_general[rule], is_redundant[rule] = best, least == count
                break
            depth -= 1
            number, place = unsigned(steps[depth].set), unsigned(steps[depth].place)
