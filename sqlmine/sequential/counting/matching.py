"""Counting one candidate at a time: for cdist, and for every method under a window.

Each limit says only that one event must not lie too far before another. So among the occurrences
there is one whose events are each the earliest, and moving pointers forward finds it.
"""

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import allocating, helper
from sqlmine.sequential.counting.occurrences import count_occurrences
from sqlmine.sequential.counting.timeline import (
    ELEMENT_END,
    NEXT_END,
    NEXT_START,
    OBJECT_END,
    SPAN_END,
    TIME_END,
    Timeline,
    first_from,
)
from sqlmine.sequential.model import CDIST, CDIST_O, CMINWIN, COBJ

# The columns of `pointers`, which has a row for each item of the pattern.
_ELEMENT, _AT, _STOP, _EVENT = range(4)


@helper
@allocating
def recount(
    line: Timeline, path: Array, step: int, ends: Array, method: int, least: int, used: Array
) -> int:
    """The count of `path` with `step` added. Its last item can lie only at `ends`.

    A count that is sure to be under `least` may be cut short.
    `used` has a stamp for each event, and last the latest stamp given.
    """
    pattern = np.full(len(path) + 1, step, np.int64)
    for place in range(len(path)):
        pattern[place] = path[place]
    if method == CDIST_O:
        return count_occurrences(line, pattern, ends)
    last_events = ends[:, 0].astype(np.int32)
    pointers, elements = np.empty((len(pattern), 4), np.int64), 0
    for place in range(len(pattern)):
        item = pattern[place] >> 1
        elements += pattern[place] & 1
        pointers[place, _ELEMENT] = elements - 1
        pointers[place, _AT], pointers[place, _STOP] = line.offsets[item], line.offsets[item + 1]
    pointers[-1, _AT], pointers[-1, _STOP] = 0, len(ends)
    reach, latest = line.reach, np.zeros(elements, np.int64)
    used[-1] += 1
    count, start, mark = 0, 0, -1
    while _match(reach, line.covers, last_events, pointers, latest, start, used):
        first, last, left = latest[0], latest[-1], len(ends)
        for place in range(len(pattern)):
            first = min(first, pointers[place, _EVENT])
            if method == CDIST:
                used[pointers[place, _EVENT]] = used[-1]
                left = min(left, pointers[place, _STOP] - pointers[place, _AT] - 1)
        if method == CDIST:
            count += 1
            if count + left < least:
                break
        elif method == COBJ:
            count, start = count + 1, reach[first, OBJECT_END]
        elif method == CMINWIN:  # Of the intervals with one end, the last holds no other.
            count += int(reach[last, TIME_END] != mark)
            start, mark = reach[first, TIME_END], reach[last, TIME_END]
        else:
            count += new_windows(line.windows[last, 0], line.windows[first, 1], mark)
            start, mark = reach[first, TIME_END], line.windows[first, 1]
    return count


@helper
def new_windows(first: int, last: int, counted: int) -> int:
    """How many of the windows from `first` to `last` come after those counted."""
    return max(0, last + 1 - max(first, counted + 1))


@helper
def _match(
    reach: Array,
    covers: Array,
    last_events: Array,
    pointers: Array,
    latest: Array,
    start: int,
    used: Array,
) -> bool:
    """Move to the earliest occurrence from `start` on that has no used event, if there is one.

    `latest` holds each element's latest event.
    """
    size, moved, forward = len(pointers), True, False
    while moved:
        moved, forward = False, not forward
        for turn in range(size):
            place = turn if forward else size - 1 - turn
            events = last_events if place == size - 1 else covers
            element, stop = pointers[place, _ELEMENT], pointers[place, _STOP]
            at = pointers[place, _AT]
            least = _reaching(reach, SPAN_END, events[at], latest[-1])
            least = _reaching(reach, ELEMENT_END, least, latest[element])
            if element + 1 < len(latest):
                least = _reaching(reach, NEXT_END, least, latest[element + 1])
            least = max(least, reach[latest[element - 1], NEXT_START] if element else start)
            if events[at] < least:
                leap = 1
                while at + leap < stop and events[at + leap] < least:
                    at, leap = at + leap, leap * 2
                at += first_from(events[at : min(at + leap, stop)], least)
            while at < stop and used[events[at]] == used[-1]:
                at += 1
            if at == stop:
                return False
            pointers[place, _AT], pointers[place, _EVENT] = at, events[at]
            if events[at] > latest[element]:
                latest[element], moved = events[at], True
    return True


@helper
def _reaching(reach: Array, column: int, event: int, target: int) -> int:
    """The first event from this one on that has `target` within reach. It is usually near that."""
    if reach[event, column] > target:
        return event
    high, leap = target, 1
    while high - leap > event and reach[high - leap, column] > target:
        high, leap = high - leap, leap * 2
    low = max(event, high - leap)
    return low + first_from(reach[low:high, column], target + 1)
