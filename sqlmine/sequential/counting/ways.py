"""cdist_o for one candidate, element by element, without listing its occurrences.

A placement of an element is its first event, its last event, and a number of occurrences.
"""

import numpy as np

from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.timeline import ELEMENT_END, NEXT_END, NEXT_START, SPAN_END
from sqlmine.sequential.model import MOST

Placements = list[tuple[int, int, int]]


def count_ways(items: Array, reach: Array, pattern: Array, last_events: Array) -> int:
    """Occurrences are taken in groups whose first events share the end of their span."""
    count = low = 0
    for last in last_events:
        low = max(low, _first_to_reach(reach, last))
        while low <= last:
            limit = reach[low, SPAN_END]
            high = _first_to_reach(reach, limit)
            placed = [(0, 0, 0) for _ in range(0)]
            begin = 0
            for end in range(1, len(pattern) + 1):
                if end == len(pattern) or pattern[end] & 1:
                    element = pattern[begin:end]
                    own = _place(items, reach, element, low, limit if begin else high, limit)
                    placed, begin = _follow(reach, placed, own) if begin else own, end
            for _, _, ways in placed:
                count += min(ways, MOST - count)
            low = high
    return count


def _first_to_reach(reach: Array, event: int) -> int:
    """The first event whose span holds this one, or a later one."""
    low, high = 0, len(reach)
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if reach[middle, SPAN_END] > event else (middle + 1, high)
    return low


def _place(
    items: Array, reach: Array, element: Array, low: int, high: int, limit: int
) -> Placements:
    """The element on its own: beginning from `low` to `high`, and ending before `limit`."""
    placed = [(0, 0, 0) for _ in range(0)]
    between = np.zeros(len(element), np.int64)  # Each item's events between the first and last.
    for first in range(low, high):
        opener = _position(element, items[first])
        if opener < 0:
            continue
        if len(element) == 1:
            placed.append((first, first, 1))
            continue
        between.fill(0)
        for last in range(first + 1, min(reach[first, ELEMENT_END], limit)):
            closer = _position(element, items[last])
            if closer < 0 or closer == opener:
                continue
            ways = 1
            for other in range(len(element)):
                if other not in (opener, closer):
                    ways = _times(ways, between[other])
            if ways:
                placed.append((first, last, ways))
            between[closer] += 1
    return placed


def _follow(reach: Array, before: Placements, own: Placements) -> Placements:
    """The placements of an element, each with the occurrences that lead up to it."""
    sums = np.zeros(len(before) + 1, np.int64)  # No more than the parent's count, so they fit.
    for row in range(len(before)):
        sums[row + 1] = sums[row] + before[row][2]
    placed = [(0, 0, 0) for _ in range(0)]
    near = clear = (
        0  # Rows before `near` are too far back; those before `clear` surely end in time.
    )
    for first, last, ways in own:
        while near < len(before) and reach[before[near][0], NEXT_END] <= first:
            near += 1
        while (
            clear < len(before)
            and reach[reach[before[clear][0], ELEMENT_END] - 1, NEXT_START] <= first
        ):
            clear += 1
        row = near
        while row < len(before) and reach[before[row][0], NEXT_END] <= last:
            row += 1
        leading = max(0, sums[clear] - sums[row])
        row = max(row, clear)
        while row < len(before) and before[row][0] < first:
            if reach[before[row][1], NEXT_START] <= first:
                leading += before[row][2]
            row += 1
        if leading:
            placed.append((first, last, _times(ways, leading)))
    return placed


def _position(element: Array, item: int) -> int:
    for position in range(len(element)):
        if element[position] >> 1 == item:
            return position
    return -1


def _times(one: int, other: int) -> int:
    return MOST if other and one > MOST // other else one * other
