"""Counting all the candidates that extend a pattern, in one scan of the events that can follow it.

Two kinds of array describe where a pattern occurs:

- `ends`, like an id-list in SPADE, has a row for each event that can be the pattern's last. The
  columns are that event, the latest first event of an occurrence that ends there and, for cdist_o,
  the number of such occurrences.
- `stretches`, like a projected database in PrefixSpan, has a row for each run of events that can
  extend the pattern. The columns are its begin and end, and the last two columns of `ends`.

No level keeps them. They are derived anew, item by item, down the tree of the patterns' prefixes.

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
from sqlmine.sequential.counting.bits import all_common, count_words, extend_by_bits
from sqlmine.sequential.counting.matching import new_windows, recount
from sqlmine.sequential.counting.timeline import (
    ELEMENT_END,
    ELEMENT_START,
    NEXT_END,
    NEXT_START,
    OBJECT_END,
    SPAN_END,
    TIME_END,
    Timeline,
    first_from,
    group_by_item,
)
from sqlmine.sequential.model import CDIST, CDIST_O, CMINWIN, COBJ, CWIN, MOST


class ItemCounts(NamedTuple):
    """Working memory, by item. Every use leaves it as it was found."""

    counts: Array  # Zeros.
    marks: Array  # What was counted last: -1.
    touched: Array  # A list of the items met.
    buckets: Array  # Zeros.


class ScanMethod(NamedTuple):
    counting: int  # COBJ and so on.
    summed: bool  # Whether `ends` carry their numbers of occurrences.
    most_ways: int  # Those numbers are capped at this.


@kernel
@allocating
def count_candidates(
    joins: Int64Rows,
    low: int,
    high: int,
    most: int,
    line: Timeline,
    paths: Int32Rows,
    last_items: Int32s,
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
    stack, done_from = [(low, high, 0, np.empty((0, 3), np.int64))], high
    while stack and len(found) < 3 * most and thresholds[0] >= 0:
        low, high, depth, ends = stack.pop()
        if depth == 1:  # Single items wait without their ends, which would be a copy of all events.
            ends = _item_ends(line, paths[joins[low, 0], 0] >> 1)
        if depth < paths.shape[1]:
            _descend(line, paths, joins, low, high, depth, ends, method, tally.buckets, stack)
            continue
        done_from = low
        for join in range(low, high):
            left, opens, first_right = joins[join, 0], joins[join, 1], joins[join, 2]
            path, items = paths[left], last_items[first_right : joins[join, 3]]
            scanned_by, trusted = method.counting, MOST
            is_exact = not len(used) or (opens == 1 and _is_exact(path, method))
            if not is_exact and method.counting != COBJ:
                scanned_by, trusted = CDIST_O, method.most_ways
            by_bits = opens == 1 and len(line.bits.ahead) > 0 and all_common(line.bits, items)
            stretches = _stretches(line.reach, ends[:0] if by_bits else ends, opens, method)
            if by_bits:
                met = _count_by_bits(line, ends, items, tally)
            else:
                met = count_items(line, stretches, scanned_by, tally)
            places, counts = _collect(tally, met, items, thresholds, trusted)
            if not is_exact:
                wanted = items[places].astype(np.int64)
                rows, offsets = _extend(line, stretches, wanted, tally.buckets)
                for row in range(len(places)):
                    if thresholds[0] >= 0:
                        step, own = 2 * wanted[row] + opens, rows[offsets[row] : offsets[row + 1]]
                        counts[row] = recount(line, path, step, own, method.counting, used)
            for row in range(len(places)):
                if counts[row] >= thresholds[items[places[row]]]:
                    found.extend((join, first_right + places[row], counts[row]))
    return np.array(found, np.int64), done_from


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
    ends, buckets = _item_ends(line, path[0] >> 1), np.zeros(len(line.offsets), np.uint32)
    for step in path[1:]:
        stretches = _stretches(line.reach, ends, step & 1, method)
        rows, offsets = _extend(line, stretches, np.full(1, step >> 1, np.int64), buckets)
        ends = rows[offsets[0] : offsets[1]]
    events, found, low = np.empty(len(ends), np.int64), 0, 0
    while low < len(ends):
        high = low + first_from(ends[low:, 0], line.reach[ends[low, 0], OBJECT_END])
        events[found], holds = ends[low, 0], 1
        if len(used) and not _is_exact(path, method):
            holds = recount(line, path[:-1], signed(path[-1]), ends[low:high], COBJ, used)
        found, low = found + holds, high
    return events[:found]


@helper
@allocating
def _new_tally(line: Timeline) -> ItemCounts:
    size = len(line.offsets)
    counts, marks = np.zeros(size, np.int64), np.full(size, -1, np.int64)
    return ItemCounts(counts, marks, np.empty(size, np.uint32), np.zeros(size, np.uint32))


@helper
def _is_exact(path: Array, method: ScanMethod) -> bool:
    """Whether the scan needs no recount after all: a window cannot affect elements of one item."""
    opened = 0
    for step in path:
        opened += step & 1
    return opened == len(path) and method.counting not in (CDIST, CDIST_O)


@helper
@allocating
def _collect(
    tally: ItemCounts, met: int, items: Array, thresholds: Array, trusted: int
) -> tuple[Array, Array]:
    """Empty the tally: the places in `items` of those that may be frequent, and their counts.

    Up to `trusted`, no recount can pass the scan's count.
    """
    places, counts, kept = np.empty(met, np.int64), np.empty(met, np.int64), 0
    for item in tally.touched[:met]:
        if tally.counts[item] >= min(thresholds[item], trusted):
            places[kept], counts[kept] = first_from(items, item), tally.counts[item]
            kept += int(places[kept] < len(items) and items[places[kept]] == item)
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
@allocating
def _count_by_bits(line: Timeline, ends: Array, items: Array, tally: ItemCounts) -> int:
    """As `count_items` does for cobj, but from one word for each object, with no scan."""
    words, objects, object_end = np.zeros(len(ends) + 1, np.uint64), 0, 0
    for row in range(len(ends)):
        event = ends[row, 0]
        objects += int(event >= object_end)
        object_end = event if line.earliest_is_best else line.reach[event, OBJECT_END]
        words[objects] |= line.bits.ahead[event]
    for place in range(len(items)):
        item = tally.touched[place] = items[place]
        tally.counts[item] = count_words(words[: objects + 1], line.bits.slots[item])
    return len(items)


@helper
@allocating
def _descend(
    line: Timeline,
    paths: Array,
    joins: Array,
    low: int,
    high: int,
    depth: int,
    ends: Array,
    method: ScanMethod,
    buckets: Array,
    stack: list[tuple[int, int, int, Array]],
) -> None:
    """Push the joins from `low` to `high`, whose left patterns share `depth` steps, on the stack:
    one entry for each next step, with the ends of that longer prefix.
    """
    while low < high:
        opens = paths[joins[low, 0], depth] & 1
        bounds, items = np.empty(high - low + 1, np.int64), np.empty(high - low, np.int64)
        children = 0
        while low < high and paths[joins[low, 0], depth] & 1 == opens:
            item = paths[joins[low, 0], depth] >> 1
            if children == 0 or item != items[children - 1]:
                bounds[children], items[children] = low, item
                children += 1
            low += 1
        bounds[children] = low
        stretches = _stretches(line.reach, ends, opens, method)
        rows, offsets = _extend(line, stretches, items[:children], buckets)
        for child in range(children):
            own = rows[offsets[child] : offsets[child + 1]]
            stack.append((bounds[child], bounds[child + 1], depth + 1, own))


@helper
@allocating
def _item_ends(line: Timeline, item: int) -> Array:
    """The ends of a pattern of one item."""
    events = line.covers[line.offsets[item] : line.offsets[item + 1]]
    ends = np.empty((len(events), 3), np.int64)
    rows = skip_to = 0
    for event in events:
        if event >= skip_to:
            ends[rows, 0], ends[rows, 1], ends[rows, 2] = event, event, 1
            rows, skip_to = rows + 1, line.reach[event, OBJECT_END] if line.earliest_is_best else 0
    return ends[:rows]


@helper
@allocating
def _stretches(reach: Array, ends: Array, opens: int, method: ScanMethod) -> Array:
    """The events that can hold the next item: in a new element if it `opens` one."""
    low, high = (NEXT_START, NEXT_END) if opens else (ELEMENT_START, ELEMENT_END)
    if method.summed:
        return _summed_stretches(reach, ends, low, high, method.most_ways)
    stretches, rows = np.empty((len(ends), 4), np.int64), 0
    for row in range(len(ends)):
        event, first = ends[row, 0], ends[row, 1]
        begin, end = reach[event, low], min(reach[event, high], reach[first, SPAN_END])
        if row + 1 < len(ends):  # From where it begins, the next end is at least as good.
            end = min(end, reach[ends[row + 1, 0], low])
        stretches[rows, 0], stretches[rows, 1] = begin, end
        stretches[rows, 2], stretches[rows, 3] = first, 1
        rows += int(begin < end)
    return stretches[:rows]


@helper
@allocating
def _summed_stretches(reach: Array, ends: Array, low: int, high: int, most_ways: int) -> Array:
    """A sliding sum of the occurrences within reach, apart for each end of the span."""
    stretches, rows = np.empty((2 * len(ends), 4), np.int64), 0
    oldest = newest = ways = begin = first = 0
    while oldest < len(ends):
        if oldest == newest:
            begin, first = reach[ends[newest, 0], low], ends[newest, 1]
        end = span_end = reach[first, SPAN_END]
        while newest < len(ends) and reach[ends[newest, 1], SPAN_END] == span_end:
            if reach[ends[newest, 0], low] > begin:
                end = min(end, reach[ends[newest, 0], low])
                break
            ways += ends[newest, 2]
            newest += 1
        end = min(end, reach[ends[oldest, 0], high])
        if end <= begin:
            ways -= ends[oldest, 2]
            oldest += 1
        else:
            stretches[rows, 0], stretches[rows, 1] = begin, end
            stretches[rows, 2], stretches[rows, 3] = first, min(ways, most_ways)
            rows, begin = rows + 1, end
    return stretches[:rows]


@helper
@allocating
def _extend(line: Timeline, stretches: Array, wanted: Array, buckets: Array) -> tuple[Array, Array]:
    """The ends of the pattern with each wanted item added, and where each item's begin."""
    items, room = line.items, 1
    for row in range(len(stretches)):
        room += stretches[row, 1] - stretches[row, 0]
    if len(wanted) * len(stretches) < room and all_common(line.bits, wanted):
        return extend_by_bits(line.bits, stretches, wanted, room, line.earliest_is_best)
    for place in range(len(wanted)):
        buckets[wanted[place]] = place + 1
    events, sources = np.empty(room, np.uint32), np.empty(room, np.uint32)
    owners, hits = np.empty(room, np.uint32), np.uint32(0)
    met_in = np.zeros(len(wanted) + 1, np.int64)
    for row in range(len(stretches)):
        stamp = row + 1 if line.earliest_is_best else 0
        for event in range(np.uint64(stretches[row, 0]), np.uint64(stretches[row, 1])):
            bucket = buckets[items[event]]
            events[hits], sources[hits], owners[hits] = event, row, bucket
            hits = np.uint32(hits + ((bucket > 0) & (met_in[bucket] <= row)))
            met_in[bucket] = stamp
    for item in wanted:
        buckets[item] = 0
    order, offsets = group_by_item(owners[:hits], len(wanted) + 1)
    ends = np.empty((len(order), 3), np.int64)
    for row in range(len(order)):
        source = sources[order[row]]
        ends[row, 0] = events[order[row]]
        ends[row, 1], ends[row, 2] = stretches[source, 2], stretches[source, 3]
    return ends, offsets[1:]
