"""Counting how often one element is followed by another, and how often chance would have it.

An occasion is a visit that holds the antecedent. An object's excess is its followed occasions,
less those expected if its visits were shuffled among its times.
"""

from typing import Annotated

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import Floats, Int32s, Int64s, allocating, helper, inlined, kernel
from sqlmine.sequential.counting.history import History

# What `count_rules` sums over objects. Each is kept as a whole part and a fraction, in units of
# 1 / SCALE, since whole numbers add up the same in any order.
SUMS = (
    "occasions",
    "followed",
    "expected",
    "variance",  # Of `followed`, if the occasions were independent.
    "squares",  # Of the excesses.
    "antecedent_excess",  # With the consequent held at its times.
    "antecedent_squares",
    "consequent_excess",  # With the antecedent held at its times.
    "consequent_squares",
)
OCCASIONS, FOLLOWED, EXPECTED, VARIANCE, SQUARES = range(5)
ANTECEDENT_EXCESS, ANTECEDENT_SQUARES, CONSEQUENT_EXCESS, CONSEQUENT_SQUARES = range(5, 9)
SCALE = 2**32

STEPS_PER_CALL = 100_000_000  # Python sees Ctrl-C only between calls.


@helper
def expected_count(alone: int, shared: int, chance: float, chance_if_shared: float) -> float:
    """An occasion that holds the consequent itself leaves one visit fewer to follow it."""
    return alone * chance + shared * chance_if_shared


@kernel
@allocating
def count_rules(
    history: History,
    items: Int32s,
    sides: Int32s,
    rule: int,
    sums: Annotated[Int64s, 3],
    lengths: Int64s,
    gaps: Floats,
) -> int:
    """Add to the rows of `sums` from `rule` on, and return the first rule that has to wait.

    Rule r's antecedent is items[sides[2r]:sides[2r + 1]], and its consequent runs from there to
    sides[2r + 2]. `gaps` takes the gap of each followed occasion, rule after rule, while they fit,
    and `lengths` their number.
    """
    filled = steps = 0
    while rule < len(sums) and steps < STEPS_PER_CALL:
        occasions = _visits_with(history, items[sides[2 * rule] : sides[2 * rule + 1]])
        if filled + len(occasions) > len(gaps):
            break
        targets = _visits_with(history, items[sides[2 * rule + 1] : sides[2 * rule + 2]])
        lengths[rule] = _follow(history, occasions, targets, sums[rule], gaps[filled:])
        sums[rule, OCCASIONS, 0] += len(occasions)
        sums[rule, FOLLOWED, 0] += lengths[rule]
        filled += lengths[rule]
        steps += len(occasions) + len(targets)
        rule += 1
    return rule


@helper
@allocating
def _visits_with(history: History, element: Array) -> Array:
    found = history.visits[history.offsets[element[0]] : history.offsets[element[0] + 1]]
    for item in element[1:]:
        others = history.visits[history.offsets[item] : history.offsets[item + 1]]
        if len(others) < len(found):
            found, others = others, found
        common, count, place = np.empty(len(found), np.int32), 0, 0
        for visit in found:
            place = _skip(others, place, visit)
            common[count] = visit
            count += int(place < len(others) and others[place] == visit)
        found = common[:count]
    return found


@helper
def _skip(values: Array, place: int, least: int) -> int:
    """The first place from this one whose value is at least `least`."""
    while place + 16 < len(values) and values[place + 16] < least:
        place += 16
    while place < len(values) and values[place] < least:
        place += 1
    return place


@inlined
def _accumulate(sums: Array, row: int, value: float) -> None:
    whole = int(value)
    sums[row, 0] += whole
    sums[row, 1] += int(np.rint((value - whole) * SCALE))


@helper
def _follow(history: History, occasions: Array, targets: Array, sums: Array, gaps: Array) -> int:
    """Add up the objects that have both sides of a rule, and return the number of gaps.

    `targets` are the consequent's visits.
    """
    filled = place = target = 0
    while place < len(occasions) and target < len(targets):
        owner = history.objects[max(occasions[place], targets[target])]
        first, end = history.firsts[owner], history.firsts[owner + 1]
        first_place, first_target = _skip(occasions, place, first), _skip(targets, target, first)
        place, target = _skip(occasions, first_place, end), _skip(targets, first_target, end)
        if first_place < place and first_target < target:
            earlier, later = occasions[first_place:place], targets[first_target:target]
            filled += _add_object(history, first, end - first, earlier, later, sums, gaps[filled:])
    return filled


@inlined
def _add_object(
    history: History, first: int, n: int, occasions: Array, targets: Array, sums: Array, gaps: Array
) -> int:
    """One object of n visits from `first` on. Returns its followed occasions."""
    followed = shared = reached = same = later = beyond = 0
    for visit in occasions:
        while same < len(targets) - 1 and targets[same] < visit:
            same += 1
        shared += int(targets[same] == visit)
        while later < len(targets) and targets[later] < history.starts[visit]:
            later += 1
        counted = beyond = max(beyond, later)
        while beyond < len(targets) and targets[beyond] < history.ends[visit]:
            beyond += 1
        reached += beyond - counted  # The targets that follow an occasion.
        if later < beyond:
            gaps[followed] = history.moments[targets[later]] - history.moments[visit]
            followed += 1
    alone, k = len(occasions) - shared, len(targets)
    p, q = history.chances[first + k], history.chances[first + k - 1]
    expected = expected_count(alone, shared, p, q)
    _accumulate(sums, EXPECTED, expected)
    _accumulate(sums, VARIANCE, expected_count(alone, shared, p * (1 - p), q * (1 - q)))
    _accumulate(sums, SQUARES, (followed - expected) ** 2)

    # An item that is new to the shop comes after everything. So ask too whether each side is in
    # reach of the other more often than the object's visits are at large.
    before_targets = _covered(targets, history.back_starts, history.back_ends)
    excess = followed - len(occasions) * before_targets / n
    _accumulate(sums, ANTECEDENT_EXCESS, excess)
    _accumulate(sums, ANTECEDENT_SQUARES, excess**2)
    excess = reached - k * _covered(occasions, history.starts, history.ends) / n
    _accumulate(sums, CONSEQUENT_EXCESS, excess)
    _accumulate(sums, CONSEQUENT_SQUARES, excess**2)
    return followed


@helper
def _covered(visits: Array, starts: Array, ends: Array) -> int:
    """The number of visits that are in reach of any of these."""
    covered = end = 0
    for visit in visits:
        covered, end = covered + ends[visit] - max(starts[visit], end), ends[visit]
    return covered
