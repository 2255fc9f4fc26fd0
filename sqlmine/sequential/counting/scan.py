"""Counting all the candidates that extend a pattern, in one scan of the events that can follow it.

No level keeps its patterns' `ends`: see ends.py. They are derived anew, item by item, down the tree
of the patterns' prefixes.

An end does not know the extent of its element, nor which events an occurrence used. So under a
window, and for cdist, the scan only narrows the search, and the count comes from `recount`.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import (
    Int32Rows,
    Int32s,
    Int64Rows,
    Int64s,
    allocating,
    helper,
    kernel,
    signed,
)
from sqlmine.sequential.counting.bits import count_words
from sqlmine.sequential.counting.ends import ScanMethod, extend, item_ends, stretches_after
from sqlmine.sequential.counting.matching import new_windows, recount
from sqlmine.sequential.counting.timeline import OBJECT_END, TIME_END, Timeline, first_from
from sqlmine.sequential.model import CDIST, CDIST_O, CMINWIN, COBJ, CWIN, MOST


class ItemCounts(NamedTuple):
    """Working memory, by item. Every use leaves it as it was found."""

    counts: Array  # Zeros.
    marks: Array  # What was counted last: -1.
    touched: Array  # A list of the items met.
    buckets: Array  # Zeros.


class Joins(NamedTuple):
    """The fields of `Candidates`."""

    paths: Int32Rows
    last_items: Int32s
    rows: Int64Rows
    left_strengths: Int64s
    right_strengths: Int64s


@kernel
@allocating
def count_candidates(
    low: int,
    high: int,
    most: int,
    line: Timeline,
    joins: Joins,
    method: ScanMethod,
    thresholds: Int64s,
    used: Int64s,
) -> tuple[Int64s, int]:
    """Join, right pattern and count, for each of the `Candidates` that reaches its threshold.

    It works down from the join before `high` to `low`, or until it has found `most`, and also
    returns where it stopped. `used` is the memory of `recount`, or empty if the scan is exact.
    `thresholds` is by item. Another thread can stop the work by making the first one negative.
    """
    found, tally = [0 for _ in range(0)], _new_tally(line)
    stack, lowest = [(low, high, 0, np.empty((0, 3), np.int64))], low
    while stack and len(found) < 3 * most and thresholds[0] >= 0:
        low, high, depth, ends = stack.pop()
        path = joins.paths[joins.rows[low, 0]]
        least = thresholds[path[0] >> 1]
        if depth and _strongest(joins, low, high) < least:
            continue
        once = line.earliest_is_best and _all_open(joins, low, high, depth)
        if depth == 1:  # Single items wait without their ends, which would be a copy of all events.
            ends = item_ends(line, path[0] >> 1, once)
        if depth < len(path):
            _descend(line, joins, low, high, depth, ends, method, thresholds, tally.buckets, stack)
            continue
        for join in range(low, high):
            opens, first_right, end_right = joins.rows[join, 1:]
            items = joins.last_items[first_right:end_right]
            strengths = joins.right_strengths[first_right:end_right]
            scanned_by, trusted = method.counting, MOST
            is_exact = not len(used) or (opens == 1 and _is_exact(path, method))
            if not is_exact and method.counting != COBJ:
                scanned_by, trusted = CDIST_O, method.most_ways
            by_bits = line.bits.ahead.size > 0 and _all_common(line, items, strengths, least)
            stretches = stretches_after(line, ends[:0] if by_bits else ends, opens, method)
            if by_bits:
                words = _words_ahead(line, ends, opens, once and path[-1] & 1 == 1)
                met = _count_by_bits(line, words, items, strengths, least, tally)
            else:
                met = count_items(line, stretches, scanned_by, tally)
            places, counts = _collect(tally, met, items, strengths, least, trusted)
            if not is_exact:
                wanted, every = items[places].astype(np.int64), np.zeros(len(places) + 1, np.bool_)
                rows, offsets = extend(line, stretches, wanted, every, tally.buckets)
                for row in range(len(places)):
                    if thresholds[0] >= 0:
                        step, own = 2 * wanted[row] + opens, rows[offsets[row] : offsets[row + 1]]
                        counts[row] = recount(line, path, step, own, method.counting, least, used)
            for row in range(len(places)):
                if counts[row] >= least:
                    found.extend((join, first_right + places[row], counts[row]))
    return np.array(found, np.int64), stack[-1][1] if stack else lowest


@kernel
@allocating
def count_singles(line: Timeline, method: int) -> Int64s:
    """Count each item as a pattern of its own."""
    stretch, tally = np.ones((1, 4), np.int64), _new_tally(line)
    for event in range(len(line.items)):
        stretch[0, 0], stretch[0, 1], stretch[0, 2] = event, event + 1, event
        count_items(line, stretch, method, tally)
    return tally.counts[:-1]


@kernel
@allocating
def find_cover(line: Timeline, path: Int32s, method: ScanMethod, used: Int64s) -> Int64s:
    """One event of each object that holds a pattern. `used` is as for `count_candidates`."""
    once = np.full(2, line.earliest_is_best and _all_single(path))
    ends, buckets = item_ends(line, path[0] >> 1, once[1]), np.zeros(len(line.offsets), np.uint32)
    for step in path[1:]:
        stretches = stretches_after(line, ends, step & 1, method)
        rows, offsets = extend(line, stretches, np.full(1, step >> 1, np.int64), once, buckets)
        ends = rows[offsets[0] : offsets[1]]
    events, found, low = np.empty(len(ends), np.int64), 0, 0
    while low < len(ends):
        high = low + first_from(ends[low:, 0], line.reach[ends[low, 0], OBJECT_END])
        events[found], holds = ends[low, 0], 1
        if len(used) and not _is_exact(path, method):
            holds = recount(line, path[:-1], signed(path[-1]), ends[low:high], COBJ, 0, used)
        found, low = found + holds, high
    return events[:found]


@helper
@allocating
def _new_tally(line: Timeline) -> ItemCounts:
    size = len(line.offsets)
    counts, marks = np.zeros(size, np.int64), np.full(size, -1, np.int64)
    return ItemCounts(counts, marks, np.empty(size, np.uint32), np.zeros(size, np.uint32))


@helper
def _all_single(path: Array) -> bool:
    """Whether each of a pattern's elements has one item."""
    opened = 0
    for step in path:
        opened += step & 1
    return opened == len(path)


@helper
def _is_exact(path: Array, method: ScanMethod) -> bool:
    """Whether the scan needs no recount after all: a window cannot affect elements of one item."""
    return _all_single(path) and method.counting not in (CDIST, CDIST_O)


@helper
@allocating
def _collect(
    tally: ItemCounts, met: int, items: Array, strengths: Array, least: int, trusted: int
) -> tuple[Array, Array]:
    """Empty the tally: the places in `items` of those that may be frequent, and their counts.

    Up to `trusted`, no recount can pass the scan's count.
    """
    places, counts, kept = np.empty(met, np.int64), np.empty(met, np.int64), 0
    for item in tally.touched[:met]:
        if tally.counts[item] >= min(least, trusted):
            place = places[kept] = first_from(items, item)
            counts[kept] = tally.counts[item]
            kept += int(place < len(items) and items[place] == item and strengths[place] >= least)
        tally.counts[item], tally.marks[item] = 0, -1
    return places[:kept], counts[:kept]


@helper
def count_items(line: Timeline, stretches: Array, method: int, tally: ItemCounts) -> int:
    """Count each item as the last of a pattern. Returns how many were touched."""
    items, reach, windows = line.items, line.reach, line.windows
    counts, marks, touched = tally.counts, tally.marks, tally.touched
    met = np.uint32(0)
    for row in range(len(stretches)):
        begin, end = np.uint64(stretches[row, 0]), np.uint64(stretches[row, 1])
        first, ways = stretches[row, 2], stretches[row, 3]
        # First events never go back, so each new one starts an interval that holds no other.
        mark = reach[first, OBJECT_END if method == COBJ else TIME_END]
        for event in range(begin, end):
            item = items[event]
            before = marks[item]
            touched[met] = item
            met = np.uint32(met + (before < 0))
            if method == COBJ or method == CMINWIN:  # noqa: SIM109
                counts[item] += before != mark
                marks[item] = mark
            elif method == CWIN:
                counts[item] += new_windows(windows[event, 0], windows[first, 1], before)
                marks[item] = windows[first, 1]
            else:
                counts[item] += min(ways, MOST - counts[item])
                marks[item] = 0
    return int(met)


@helper
def _all_common(line: Timeline, items: Array, strengths: Array, least: int) -> bool:
    """Whether every one of these items that is still strong enough has bits."""
    for place in range(len(items)):
        if line.bits.slots[items[place]] < 0 and strengths[place] >= least:
            return False
    return True


@helper
@allocating
def _words_ahead(line: Timeline, ends: Array, opens: int, once: bool) -> Array:
    """A word for each object: the slots that can come next. With `once`, it has only one end."""
    words, ahead = np.zeros(len(ends) + 1, np.uint64), line.bits.ahead[opens]
    objects = object_end = 0
    for row in range(len(ends)):
        event = ends[row, 0]
        if event >= object_end:
            objects, object_end = objects + 1, event if once else line.reach[event, OBJECT_END]
        words[objects] |= ahead[event]
    return words[: objects + 1]


@helper
def _count_by_bits(
    line: Timeline, words: Array, items: Array, strengths: Array, least: int, tally: ItemCounts
) -> int:
    """As `count_items` does for cobj, but with no scan."""
    met = 0
    for place in range(len(items)):
        if strengths[place] >= least:
            item = tally.touched[met] = items[place]
            tally.counts[item], met = count_words(words, line.bits.slots[item]), met + 1
    return met


@helper
def _strongest(joins: Joins, low: int, high: int) -> int:
    strongest = 0
    for join in range(low, high):
        strongest = max(strongest, joins.left_strengths[join])
    return strongest


@helper
def _all_open(joins: Joins, low: int, high: int, depth: int) -> bool:
    """Whether the step that comes after `depth` others opens an element in all of these joins."""
    is_last = depth == joins.paths.shape[1]
    for join in range(low, high):
        if not (joins.rows[join, 1] if is_last else joins.paths[joins.rows[join, 0], depth]) & 1:
            return False
    return True


@helper
@allocating
def _descend(
    line: Timeline,
    joins: Joins,
    low: int,
    high: int,
    depth: int,
    ends: Array,
    method: ScanMethod,
    thresholds: Array,
    buckets: Array,
    stack: list[tuple[int, int, int, Array]],
) -> None:
    """Push the joins from `low` to `high`, whose left patterns share `depth` steps, on the stack:
    one entry for each next step that may still lead somewhere, with the ends of that longer prefix.
    """
    steps, lefts = joins.paths[:, depth], joins.rows[:, 0]
    bounds, items = np.empty((high - low, 2), np.int64), np.empty(high - low, np.int64)
    once = np.zeros(high - low + 1, np.bool_)
    while low < high:
        opens, children = steps[lefts[low]] & 1, 0
        while low < high and steps[lefts[low]] & 1 == opens:
            first, step = low, steps[lefts[low]]
            while low < high and steps[lefts[low]] == step:
                low += 1
            bounds[children, 0], bounds[children, 1], items[children] = first, low, step >> 1
            once[children + 1] = line.earliest_is_best and _all_open(joins, first, low, depth + 1)
            children += int(_strongest(joins, first, low) >= thresholds[step >> 1])
        stretches = stretches_after(line, ends if children else ends[:0], opens, method)
        rows, offsets = extend(line, stretches, items[:children], once, buckets)
        for child in range(children):
            own = rows[offsets[child] : offsets[child + 1]]
            stack.append((bounds[child, 0], bounds[child, 1], depth + 1, own))
