"""Counting how often one element is followed by another, and how often chance would have it.

An occasion is a visit that holds the antecedent. An object's excess is its followed occasions,
less those expected if its visits were shuffled among its times.
"""

import numpy as np

from sqlmine.engine.compile import allocating, helper, inlined, kernel
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.history import History

# What `count_rules` sums over objects. Each is kept as a whole part and a fraction, in units of
# 1 / SCALE, since whole numbers add up the same in any order.
SUMS = (
    "occasions",
    "followed",
    "expected",
    "variance",  # Of `followed`, if the occasions were independent.
    "squares",  # Of the excesses.
    "antecedent_excess",  # With the consequent held at its times. See `_excess_within`.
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


@helper
def stands_out(excess: float, squares: float, least_z: float) -> bool:
    """Whether the z score passes `least_z`, which may be infinite."""
    return bool(excess > least_z * max(squares, 1e-18) ** 0.5)


@kernel
@allocating
def count_rules(
    history: History,
    items: Array,
    sides: Array,
    least_z: float,
    rule: int,
    sums: Array,
    gaps: Array,
) -> int:
    """Fill the rows of `sums` from `rule` on, and return the first rule that has to wait.

    Rule r's antecedent is items[sides[2r]:sides[2r + 1]], and its consequent runs from there to
    sides[2r + 2]. `gaps` takes the gap of each followed occasion, rule after rule, while they fit.
    A rule whose z score is under `least_z` cannot be significant, so it is spared the sums that
    only the shortlist needs: those after the squares.
    """
    filled = steps = 0
    while rule < len(sums) and steps < STEPS_PER_CALL:
        occasions = _visits_with(history, items[sides[2 * rule] : sides[2 * rule + 1]])
        if filled + len(occasions) > len(gaps):
            break
        targets = _visits_with(history, items[sides[2 * rule + 1] : sides[2 * rule + 2]])
        _follow(history, occasions, targets, sums[rule], gaps[filled:])
        filled += sums[rule, FOLLOWED, 0]
        excess = sums[rule, FOLLOWED, 0] - sums[rule, EXPECTED, 0] - sums[rule, EXPECTED, 1] / SCALE
        if stands_out(excess, sums[rule, SQUARES, 0] + sums[rule, SQUARES, 1] / SCALE, least_z):
            _hold_each_side(history, occasions, targets, sums[rule])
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


@helper
def _next_object(
    history: History, occasions: Array, targets: Array, place: int, target: int
) -> tuple[int, int, int, int, int, int]:
    """The next object that is in both lists, from these places on: the range of its visits, and
    its range in each list. All are empty if there is none.
    """
    while place < len(occasions) and target < len(targets):
        owner = history.objects[max(occasions[place], targets[target])]
        first, end = history.firsts[owner], history.firsts[owner + 1]
        place, target = _skip(occasions, place, first), _skip(targets, target, first)
        place_end, target_end = _skip(occasions, place, end), _skip(targets, target, end)
        if place < place_end and target < target_end:
            return first, end, place, place_end, target, target_end
        place, target = place_end, target_end
    return 0, 0, 0, 0, 0, 0


@inlined
def _accumulate(sums: Array, row: int, value: float) -> None:
    whole = int(value)
    sums[row, 0] += whole
    sums[row, 1] += int(np.rint((value - whole) * SCALE))


@helper
def _follow(history: History, occasions: Array, targets: Array, sums: Array, gaps: Array) -> None:
    """One rule's gaps, and its sums up to the squares. `targets` are its consequent's visits."""
    filled = place_end = target_end = 0
    while True:
        first, end, place, place_end, target, target_end = _next_object(
            history, occasions, targets, place_end, target_end
        )
        if first == end:
            break
        before, shared, same, later = filled, 0, target, target
        for visit in occasions[place:place_end]:
            while same < target_end - 1 and targets[same] < visit:
                same += 1
            shared += int(targets[same] == visit)
            while later < target_end - 1 and targets[later] < history.starts[visit]:
                later += 1
            gaps[filled] = history.moments[targets[later]] - history.moments[visit]
            filled += int(history.starts[visit] <= targets[later] < history.ends[visit])
        alone, k = place_end - place - shared, target_end - target
        p, q = history.chances[first + k], history.chances[first + k - 1]
        expected = expected_count(alone, shared, p, q)
        _accumulate(sums, EXPECTED, expected)
        _accumulate(sums, VARIANCE, expected_count(alone, shared, p * (1 - p), q * (1 - q)))
        _accumulate(sums, SQUARES, (filled - before - expected) ** 2)
    sums[OCCASIONS, 0], sums[FOLLOWED, 0] = len(occasions), filled


@helper
def _hold_each_side(history: History, occasions: Array, targets: Array, sums: Array) -> None:
    """One rule's other sums. An item that is new to the shop comes after everything, so these
    ask whether each side is more bound to the other than its object's visits are at large.
    """
    place_end = target_end = 0
    while True:
        first, end, place, place_end, target, target_end = _next_object(
            history, occasions, targets, place_end, target_end
        )
        if first == end:
            break
        earlier, later = occasions[place:place_end], targets[target:target_end]
        excess = _excess_within(earlier, later, history.back_starts, history.back_ends, end - first)
        _accumulate(sums, ANTECEDENT_EXCESS, excess)
        _accumulate(sums, ANTECEDENT_SQUARES, excess**2)
        excess = _excess_within(later, earlier, history.starts, history.ends, end - first)
        _accumulate(sums, CONSEQUENT_EXCESS, excess)
        _accumulate(sums, CONSEQUENT_SQUARES, excess**2)


@helper
def _excess_within(own: Array, others: Array, starts: Array, ends: Array, n: int) -> float:
    """How many of `own` are in reach of `others`, beyond the share of all n visits that are."""
    reached = covered = place = end = 0
    for other in others:
        start, end = max(starts[other], end), ends[other]
        covered += end - start
        first = _skip(own, place, start)
        place = _skip(own, first, end)
        reached += place - first
    return reached - len(own) * covered / n
