"""Searching every pair of items for those in which one follows the other more than by chance.

`following.py` counts one rule at a time, which would be far too slow for them all.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.engine.loops import allocates_nothing
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.following import STEPS_PER_CALL, expected_count, stands_out
from sqlmine.sequential.counting.history import History
from sqlmine.sequential.counting.runner import Runner
from sqlmine.sequential.counting.timeline import group_by_item


class Holdings(NamedTuple):
    """The events in the order of object, item and visit. A holding is those of one object and item.

    Visits are counted from their object's first here.
    """

    firsts: Array  # By object: its first holding. One more closes the last object.
    items: Array  # By holding.
    offsets: Array  # By holding: its first event. One more closes the last holding.
    chances: Array  # By holding: that of following a visit without the item, and one with it.
    # By event: its visit, and the range of visits for which it is the item's first in reach.
    events: Array


def holdings(history: History, run: Runner) -> Holdings:
    object_count = len(history.firsts) - 1
    owners = history.objects[history.visits]
    order, bounds = run(group_by_item, owners.astype(np.uint32), object_count)
    codes = np.arange(len(history.offsets) - 1, dtype=np.uint32)
    items = np.repeat(codes, np.diff(history.offsets))[order]
    visits, owners = history.visits[order], owners[order]
    is_new = (np.diff(items, prepend=items[:1]) != 0) | (np.diff(owners, prepend=-1) != 0)
    offsets = np.append(np.flatnonzero(is_new), len(is_new))
    low, high = history.back_starts[visits], history.back_ends[visits]
    low = np.where(is_new, low, np.maximum(low, np.roll(high, 1)))
    firsts = history.firsts.astype(np.int32)[owners]
    places = firsts[is_new] + np.diff(offsets)
    return Holdings(
        firsts=np.searchsorted(offsets, bounds),
        items=items[is_new],
        offsets=offsets,
        chances=np.column_stack([history.chances[places], history.chances[places - 1]]),
        events=(np.column_stack([visits, low, high]) - firsts[:, None]).view(np.uint32),
    )


def count_pairs(
    history: History, held: Holdings, item: int, floors: Array, least_z: float, found: Array
) -> tuple[int, int]:
    """Take each item from `item` on as the antecedent of every item, in one scan of its objects.

    A row of `found` is the two items, the objects in which one follows the other, the sum of the
    objects' excesses, and the sum of their squares. A pair is left out if its objects are fewer
    than `floors`, which is by item, or if its z score is under `least_z`.
    Returns the first item that has to wait, and the rows that were filled.
    """
    totals = np.zeros((len(floors), 4))  # By consequent: those three, and the objects seen.
    touched = np.empty(len(floors) + 1, np.uint32)
    before = np.zeros(len(history.objects) + 1, np.int32)
    running = np.zeros((len(held.events) + 1, 2), np.int64)
    rows = steps = 0
    while item < len(floors) and rows + len(floors) <= len(found) and steps < STEPS_PER_CALL:
        occasions = history.visits[history.offsets[item] : history.offsets[item + 1]]
        place = count = 0
        while place < len(occasions):
            owner, start = history.objects[occasions[place]], place
            first, end = history.firsts[owner], history.firsts[owner + 1]
            for visit in range(first, end):  # `before` counts the occasions before each visit.
                place += int(place < len(occasions) and occasions[place] == visit)
                before[visit - first + 1] = place - start
            if end - first > 1:
                count = _add_object(
                    held, owner, place - start, before, running, totals, touched, count
                )
                steps += held.offsets[held.firsts[owner + 1]] - held.offsets[held.firsts[owner]]
        for other in touched[:count]:
            objects, excess, squares = totals[other, 0], totals[other, 1], totals[other, 2]
            if objects >= floors[item] and stands_out(excess, squares, least_z):
                found[rows, 0], found[rows, 1], found[rows, 2] = item, other, objects
                found[rows, 3], found[rows, 4] = excess, squares
                rows += 1
            for column in range(4):
                totals[other, column] = 0
        item += 1
    return item, rows


@allocates_nothing
def _add_object(
    held: Holdings,
    owner: int,
    occasions: int,
    before: Array,
    running: Array,
    totals: Array,
    touched: Array,
    count: int,
) -> int:
    """Add one object to the totals of each item that it holds. Returns the items now touched."""
    first, end = held.firsts[owner], held.firsts[owner + 1]
    base = held.offsets[first]
    events = held.events[base : held.offsets[end]]
    followed = shared = 0
    # Running totals spare a short loop for each holding, whose end would be hard to predict.
    for event in range(len(events)):
        visit, low, high = events[event, 0], events[event, 1], events[event, 2]
        followed += before[high] - before[low]
        shared += before[np.uint32(visit + 1)] - before[visit]
        running[event + 1, 0], running[event + 1, 1] = followed, shared
    items, ends, chances = held.items[first:end], held.offsets[first + 1 :], held.chances[first:end]
    low = np.uint32(0)
    for holding in range(len(items)):
        item, high = items[holding], np.uint32(ends[holding] - base)
        followed, shared = running[high, 0] - running[low, 0], running[high, 1] - running[low, 1]
        p, q = chances[holding, 0], chances[holding, 1]
        excess = followed - expected_count(occasions - shared, shared, p, q)
        touched[np.uint32(count)] = item
        count += int(totals[item, 3] == 0)
        totals[item, 0] += followed > 0
        totals[item, 1] += excess
        totals[item, 2] += excess * excess
        totals[item, 3] += 1
        low = high
    return count
