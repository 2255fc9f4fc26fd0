"""The loops of the search: depth first, and only where a bound says that it can pay.

An itemset's cover is the list of the baskets that hold it, in their order. An itemset grows only
by items with lower numbers than its own, so each is met once.
"""

from typing import Annotated, NamedTuple

import numpy as np

from sqlmine.drivers.model import Numbers
from sqlmine.engine.compile import (
    FloatRows,
    Floats,
    Int64Rows,
    Int64s,
    UInt8s,
    UInt64s,
    helper,
    inlined,
    kernel,
)

_PAUSE = 20_000_000  # Baskets visited. Python then has its turn, and so sees Ctrl-C.
_SLACK = 1 - 1e-9  # A bound and a score may round differently.
_NOTHING_LEFT = 1e-9  # Of the control side's total.


class Lines(NamedTuple):
    """As in `Segment`."""

    starts: UInt64s
    items: Numbers
    amounts: Floats


class Goal(NamedTuple):
    """What an itemset's score is made of. Each basket adds its weight, and the amounts of the
    itemset's own lines, to the sum of its side: 0 for control, and 1 for test."""

    by_value: bool  # Whether the score is `unexpected`. If not, every basket is on side 0.
    weights: Floats
    sides: UInt8s
    extremes: FloatRows  # By basket, if the lines have amounts: the least and the greatest, or 0.
    control: float  # The sums of all the baskets.
    test: float
    min_count: int
    first_included: int


class Walk(NamedTuple):
    """Where a search has got to."""

    stack: Int64Rows  # A row per itemset to visit: size, last item, cover's start and end,
    pool: Numbers  # and where the free part of this pool of covers starts.
    path: Numbers  # The items of the itemset being visited, from path[1].
    tally: FloatRows  # By item: the baskets of the itemset with that item, and their two sums.
    met: Numbers  # The items that have a tally.
    cursors: Int64s  # By item: where its cover is being written, or -1.
    found: Annotated[Numbers, 2]  # A row of items per itemset that has reached the threshold.
    scores: Floats


@inlined
def line_of(lines: Lines, basket: int, item: int) -> int:
    """The line of a basket that holds the item."""
    low, high = np.int64(lines.starts[basket]), np.int64(lines.starts[basket + 1])
    while high - low > 1:
        middle = (low + high) >> 1
        if lines.items[middle] <= item:
            low = middle
        else:
            high = middle
    return low  # type: ignore[return-value]


@helper
def _weight(lines: Lines, goal: Goal, itemset: Numbers, basket: int) -> float:
    weight: float = goal.weights[basket]
    if len(lines.amounts):
        for item in itemset:
            weight += lines.amounts[line_of(lines, basket, item)]
    return weight


@helper
def _score(goal: Goal, count: float, control: float, test: float) -> float:
    """The absolute score, or -1 if it has none."""
    if not goal.by_value:
        everyone = len(goal.weights)
        return abs(control * everyone - goal.control * count) / (everyone * np.sqrt(count))  # type: ignore[no-any-return]
    if abs(goal.control - control) <= _NOTHING_LEFT * abs(goal.control):
        return -1.0
    return abs(test - control * (goal.test - test) / (goal.control - control))


@helper
def _mean_can_reach(goal: Goal, cover: Numbers, threshold: float) -> bool:
    """No k of these baskets score more than the k lowest, or the k highest."""
    mean = goal.control / len(goal.weights)
    lowest = highest = 0.0
    for k in range(1, len(cover) + 1):
        lowest += goal.weights[cover[k - 1]] - mean
        highest += goal.weights[cover[len(cover) - k]] - mean
        if k >= goal.min_count and max(lowest**2, highest**2) >= threshold**2 * k:
            return True
    return False


@helper
def _value_can_reach(
    lines: Lines, goal: Goal, itemset: Numbers, cover: Numbers, room: int, threshold: float
) -> bool:
    """With `room` for more items, each side's sum lies between its least and its greatest.

    `unexpected` is monotone in both, so its extremes are at the corners, unless it has a pole.
    """
    least_control = most_control = least_test = most_test = 0.0
    for basket in cover:
        low = high = _weight(lines, goal, itemset, basket)
        if len(lines.amounts):
            low += room * goal.extremes[basket, 0]
            high += room * goal.extremes[basket, 1]
        if goal.sides[basket]:
            least_test += min(low, 0.0)
            most_test += max(high, 0.0)
        else:
            least_control += min(low, 0.0)
            most_control += max(high, 0.0)
    margin = _NOTHING_LEFT * abs(goal.control)
    if least_control - margin <= goal.control <= most_control + margin:
        return True
    for control in (least_control, most_control):
        for test in (least_test, most_test):
            if _score(goal, 1.0, control, test) >= threshold:
                return True
    return False


@helper
def _tally(lines: Lines, goal: Goal, walk: Walk, size: int, cover: Numbers) -> int:
    """Add up the cover's baskets by each lower item that they hold. Returns how many it met."""
    items, amounts, tally, last = lines.items, lines.amounts, walk.tally, walk.path[size]
    met = 0
    for basket in cover:
        weight = _weight(lines, goal, walk.path[1 : size + 1], basket)
        side = np.uint64(1 + goal.sides[basket])
        for line in range(lines.starts[basket], lines.starts[basket + 1]):
            item = items[line]
            if item >= last:
                break
            if not tally[item, 0]:
                walk.met[met] = item
                met += 1
            tally[item, 0] += 1
            tally[item, side] += weight + amounts[line] if len(amounts) else weight
    return met


@kernel
def deliver(lines: Lines, cover: Numbers, below: int, cursors: Int64s, pool: Numbers) -> None:
    """Append each basket to the cover of each of its items that is `below`, and has a cursor."""
    for basket in cover:
        for line in range(lines.starts[basket], lines.starts[basket + 1]):
            item = lines.items[line]
            if item >= below:
                break
            if cursors[item] >= 0:
                pool[cursors[item]] = basket
                cursors[item] += 1


@kernel
def advance(
    lines: Lines, goal: Goal, walk: Walk, height: int, wanted_size: int, threshold: float
) -> tuple[int, int]:
    """Go on looking for itemsets of one size whose score reaches the threshold.

    It pauses while the next itemset's finds are still sure to fit. Returns the stack's height,
    which is 0 at the end, and the number found.
    """
    stack, tally = walk.stack, walk.tally
    found = visited = 0
    threshold *= _SLACK
    while height and found + len(tally) <= len(walk.scores) and visited < _PAUSE:
        height -= 1
        size, last, free = stack[height, 0], stack[height, 1], stack[height, 4]
        cover = walk.pool[stack[height, 2] : stack[height, 3]]
        walk.path[size] = last
        itemset, room = walk.path[1 : size + 1], wanted_size - size
        visited += len(cover)
        if size and not (
            _value_can_reach(lines, goal, itemset, cover, room, threshold)
            if goal.by_value
            else _mean_can_reach(goal, cover, threshold)
        ):
            continue
        met, siblings = walk.met[: _tally(lines, goal, walk, size, cover)], height
        for item in met:
            count = np.int64(tally[item, 0])
            walk.cursors[item] = -1
            if count >= goal.min_count and (size or item >= goal.first_included):
                if room > 1:
                    stack[height, 0], stack[height, 1] = size + 1, item
                    stack[height, 2], stack[height, 3] = free, free + count
                    walk.cursors[item] = free
                    free += count
                    height += 1
                else:
                    score = _score(goal, tally[item, 0], tally[item, 1], tally[item, 2])
                    if score >= threshold:
                        for place in range(size):
                            walk.found[found, place] = itemset[place]
                        walk.found[found, size], walk.scores[found] = item, score
                        found += 1
            tally[item, 0] = tally[item, 1] = tally[item, 2] = 0
        for row in range(siblings, height):
            stack[row, 4] = free
        if height > siblings:
            deliver(lines, cover, last, walk.cursors, walk.pool)
    return height, found


@kernel
def find_lines(lines: Lines, cover: Numbers, item: int, places: Int64s) -> None:
    """Write the item's line in each basket of a cover."""
    for place in range(len(cover)):
        places[place] = line_of(lines, cover[place], item)
