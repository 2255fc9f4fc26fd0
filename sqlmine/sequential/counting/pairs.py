"""Searching every pair of items for those in which one follows the other more than by chance.

`following.py` counts one rule at a time, which would be far too slow for them all.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.engine.compile import allocating, helper, kernel
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.following import STEPS_PER_CALL, expected_count, stands_out
from sqlmine.sequential.counting.history import History
from sqlmine.sequential.counting.timeline import group_by_item


class Holdings(NamedTuple):
    """The events in the order of object, item and visit. A holding is those of one object and item.

    Visits are counted from their object's first here.
    """

    firsts: Array  # By object: its first holding. One more closes the last object.
    items: Array  # By holding.
    offsets: Array  # By holding: its first event. One more closes the last holding.
    places: Array  # By holding: where `History.chances` has that of being followed by it.
    # By event: its visit, and the range of visits for which it is the item's first in reach.
    events: Array


def holdings(history: History) -> Holdings:
    """The history's events, rearranged so that one object's are together."""
    items, visits, bounds = _by_object(history)
    firsts = history.firsts.astype(np.int32)[history.objects[visits]]
    is_new = np.ones(len(items), bool)
    is_new[1:] = (items[1:] != items[:-1]) | (firsts[1:] != firsts[:-1])
    offsets = np.append(np.flatnonzero(is_new), len(is_new)).astype(np.int32)
    events = np.empty((len(items), 3), np.int32)
    events[:, 0] = visits
    events[:, 1] = history.back_starts[visits]
    events[:, 2] = history.back_ends[visits]
    np.maximum(events[1:, 1], events[:-1, 2], out=events[1:, 1], where=~is_new[1:])
    events -= firsts[:, None]
    places = (firsts[is_new] + np.diff(offsets)).view(np.uint32)
    return Holdings(
        np.searchsorted(offsets, bounds), items[is_new], offsets, places, events.view(np.uint32)
    )


def _by_object(history: History) -> tuple[Array, Array, Array]:
    """Each event's item and visit, and where each object's events begin."""
    owners = history.objects[history.visits].view(np.uint32)
    order, bounds = group_by_item(owners, len(history.firsts) - 1)
    codes = np.arange(len(history.offsets) - 1, dtype=np.uint32)
    return np.repeat(codes, np.diff(history.offsets))[order], history.visits[order], bounds


@kernel
@allocating
def count_pairs(
    history: History, held: Holdings, item: int, floors: Array, least_z: float, found: Array
) -> tuple[int, int]:
    """Take each item from `item` on as the antecedent of every item, in one scan of its objects.

    A row of `found` is the two items, the objects in which one follows the other, the followed
    occasions, the sum of the objects' excesses, and that of their squares.
    A pair is left out if its objects are fewer than `floors`, which is by item, or if its z score
    is under `least_z`. Returns the first item that has to wait, and the rows that were filled.
    """
    totals = np.zeros((len(floors), 5))  # By consequent: those four, and the objects seen.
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
                    held,
                    history.chances,
                    owner,
                    place - start,
                    before,
                    running,
                    totals,
                    touched,
                    count,
                )
                steps += held.offsets[held.firsts[owner + 1]] - held.offsets[held.firsts[owner]]
        for other in touched[:count]:
            objects, excess, squares = totals[other, 0], totals[other, 2], totals[other, 3]
            if objects >= floors[item] and stands_out(excess, squares, least_z):
                found[rows, 0], found[rows, 1] = item, other
                for column in range(4):
                    found[rows, 2 + column] = totals[other, column]
                rows += 1
            for column in range(5):
                totals[other, column] = 0
        item += 1
    return item, rows


@helper
def _add_object(
    held: Holdings,
    chances: Array,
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
    items, ends, places = held.items[first:end], held.offsets[first + 1 :], held.places[first:end]
    low = np.uint32(0)
    for holding in range(len(items)):
        item, high = items[holding], np.uint32(ends[holding] - base)
        followed, shared = running[high, 0] - running[low, 0], running[high, 1] - running[low, 1]
        p, q = chances[places[holding]], chances[np.uint32(places[holding] - 1)]
        excess = followed - expected_count(occasions - shared, shared, p, q)
        touched[np.uint32(count)] = item
        count += int(totals[item, 4] == 0)
        totals[item, 0] += followed > 0
        totals[item, 1] += followed
        totals[item, 2] += excess
        totals[item, 3] += excess * excess
        totals[item, 4] += 1
        low = high
    return count
