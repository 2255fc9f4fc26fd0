"""Counting all the occurrences of one candidate (cdist_o) without listing them.

It goes element by element. A placement of an element is its first event, its last event, and the
number of ways in which the candidate so far can occur with the element there.
"""

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import allocating, helper
from sqlmine.sequential.counting.timeline import (
    ELEMENT_END,
    NEXT_END,
    NEXT_START,
    SPAN_END,
    Timeline,
    first_from,
)
from sqlmine.sequential.model import MOST

Placements = list[tuple[int, int, int]]


@helper
@allocating
def count_occurrences(line: Timeline, pattern: Array, ends: Array) -> int:
    """Occurrences are taken in groups whose first events share the end of their span."""
    count, low, span_ends = 0, 0, line.reach[:, SPAN_END]
    for last in np.sort(ends[:, 0]):
        low = max(low, first_from(span_ends, last + 1))
        while low <= last:
            limit = span_ends[low]
            high = first_from(span_ends, limit + 1)
            placed, begin = [(0, 0, 0) for _ in range(0)], 0
            for end in range(1, len(pattern) + 1):
                if end == len(pattern) or pattern[end] & 1:
                    own = _place(line, pattern[begin:end], low, limit if begin else high, limit)
                    placed, begin = _follow(line.reach, placed, own) if begin else own, end
            for _, _, ways in placed:
                count += min(ways, MOST - count)
            low = high
    return count


@helper
@allocating
def _merge(line: Timeline, element: Array, low: int, limit: int) -> list[tuple[int, int]]:
    """The element's events from `low` to `limit`, each with its item's position in the element."""
    at, stop = np.empty(len(element), np.int64), np.empty(len(element), np.int64)
    for position in range(len(element)):
        item = element[position] >> 1
        begin, stop[position] = line.offsets[item], line.offsets[item + 1]
        at[position] = begin + first_from(line.covers[begin : stop[position]], low)
    events = [(0, 0) for _ in range(0)]
    while True:
        event, owner = int(limit), -1
        for position in range(len(element)):
            if at[position] < stop[position] and line.covers[at[position]] < event:
                event, owner = line.covers[at[position]], position
        if owner < 0:
            return events
        events.append((event, owner))
        at[owner] += 1


@helper
@allocating
def _place(line: Timeline, element: Array, low: int, high: int, limit: int) -> Placements:
    """The element on its own: beginning from `low` to `high`, and ending before `limit`."""
    events, placed = _merge(line, element, low, limit), [(0, 0, 0) for _ in range(0)]
    between = np.zeros(len(element), np.int64)  # Each item's events between the first and last.
    for row, (first, opener) in enumerate(events):
        if first >= high:
            break
        if len(element) == 1:
            placed.append((first, first, 1))
            continue
        between.fill(0)
        for later in range(row + 1, len(events)):
            last, closer = events[later]
            if last >= line.reach[first, ELEMENT_END]:
                break
            ways = int(closer != opener)
            for other in range(len(element)):
                if other not in (opener, closer):
                    ways = _times(ways, between[other])
            if ways:
                placed.append((first, last, ways))
            between[closer] += 1
    return placed


@helper
@allocating
def _follow(reach: Array, before: Placements, own: Placements) -> Placements:
    """The placements of an element, each with the occurrences that lead up to it."""
    sums = np.zeros(len(before) + 1, np.int64)  # No more than the parent's count, so they fit.
    for row in range(len(before)):
        sums[row + 1] = sums[row] + before[row][2]
    placed = [(0, 0, 0) for _ in range(0)]
    # Rows before `near` are too far back, and those before `clear` surely end in time.
    near = clear = 0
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


@helper
def _times(one: int, other: int) -> int:
    return MOST if other and one > MOST // other else one * other
