"""Searching every pair of items for those in which one follows the other more than by chance.

`following.py` counts one rule at a time, which would be far too slow for them all.
"""

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import FloatRows, Int64s, allocating, helper, kernel
from sqlmine.sequential.counting.following import STEPS_PER_CALL, expected_count
from sqlmine.sequential.counting.history import History

COLUMNS = ("antecedent", "consequent", "count", "followed", "excess", "squares")
# The columns of `totals`, which has a row for each consequent. The last counts the objects seen.
_COUNT, _FOLLOWED, _EXCESS, _SQUARES, _SEEN = range(5)


@kernel
@allocating
def count_pairs(
    history: History, item: int, floors: Int64s, least_z: float, counts: Int64s, found: FloatRows
) -> tuple[int, int]:
    """Take each item from `item` on as the antecedent of every item, in one scan of its objects.

    `counts` gains each item's objects. `found` takes the `COLUMNS` of each pair, unless its count
    is under `floors`, which is by item, or its z score is under `least_z`.
    Returns the first item that has to wait, and the rows that were filled.
    """
    totals, touched = np.zeros((len(floors), 5)), np.empty(len(floors) + 1, np.uint32)
    own, held = np.zeros((len(floors), 4), np.int32), np.empty(len(floors) + 1, np.uint32)
    rows = steps = 0
    while item < len(floors) and rows + len(floors) <= len(found) and steps < STEPS_PER_CALL:
        occasions = history.visits[history.offsets[item] : history.offsets[item + 1]]
        place = met = 0
        while place < len(occasions):
            owner = history.objects[occasions[place]]
            first, end = history.firsts[owner], history.firsts[owner + 1]
            occasion_count, item_count = _scan(history, first, end, occasions[place:], own, held)
            for other in held[:item_count]:
                k, shared, followed = own[other, 0], own[other, 1], own[other, 2]
                own[other, 0] = own[other, 1] = own[other, 2] = own[other, 3] = 0
                at = np.uint32(first + k - 1)
                p, q = history.chances[at + 1], history.chances[at]
                excess = followed - expected_count(occasion_count - shared, shared, p, q)
                touched[met] = other
                met += int(totals[other, _SEEN] == 0)
                totals[other, _COUNT] += followed > 0
                totals[other, _FOLLOWED] += followed
                totals[other, _EXCESS] += excess
                totals[other, _SQUARES] += excess * excess
                totals[other, _SEEN] += 1
            counts[item] += 1
            place += occasion_count
            steps += history.item_offsets[end] - history.item_offsets[first]
        for other in touched[:met]:
            least_excess = least_z * max(totals[other, _SQUARES], 1e-18) ** 0.5
            if totals[other, _COUNT] >= floors[item] and totals[other, _EXCESS] > least_excess:
                found[rows, 0], found[rows, 1] = item, other
                for column in range(_SEEN):
                    found[rows, 2 + column] = totals[other, column]
                rows += 1
            totals[other].fill(0)
        item += 1
    return item, rows


@helper
def _scan(
    history: History, first: int, end: int, occasions: Array, own: Array, held: Array
) -> tuple[int, int]:
    """Go through one object's visits. Returns its number of occasions, and of items in `held`.

    `own` gains, by item: its visits, those that are occasions, the occasions that it follows, and
    the place in `occasions` up to which those are counted.
    """
    place = low = high = item_count = 0
    for visit in range(first, end):
        while low < place and occasions[low] < history.back_starts[visit]:
            low += 1
        while high < place and occasions[high] < history.back_ends[visit]:
            high += 1
        is_occasion = int(place < len(occasions) and occasions[place] == visit)
        place += is_occasion
        for item in history.items[history.item_offsets[visit] : history.item_offsets[visit + 1]]:
            held[np.uint32(item_count)] = item
            item_count += int(own[item, 0] == 0)
            own[item, 0] += 1
            own[item, 1] += is_occasion
            own[item, 2] += high - max(low, own[item, 3])
            own[item, 3] = high
    return place, item_count
