"""Where a pattern occurs, and from that where it occurs with one item more.

Two kinds of array describe it:

- `ends`, like an id-list in SPADE, has a row for each event that can be the pattern's last. The
  columns are that event, the latest first event of an occurrence that ends there and, for cdist_o,
  the number of such occurrences.
- `stretches`, like a projected database in PrefixSpan, has a row for each run of events that can
  extend the pattern. The columns are its begin and end, and the last two columns of `ends`.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import allocating, helper
from sqlmine.sequential.counting.bits import all_common, extend_by_bits
from sqlmine.sequential.counting.timeline import (
    ELEMENT_END,
    ELEMENT_START,
    NEXT_END,
    NEXT_START,
    OBJECT_END,
    SPAN_END,
    Timeline,
    group_by_item,
)


class ScanMethod(NamedTuple):
    counting: int  # COBJ and so on.
    summed: bool  # Whether `ends` carry their numbers of occurrences.
    most_ways: int  # Those numbers are capped at this.


@helper
@allocating
def item_ends(line: Timeline, item: int, once: bool) -> Array:
    """The ends of a pattern of one item. With `once`, only the first in each object."""
    events = line.covers[line.offsets[item] : line.offsets[item + 1]]
    ends = np.empty((len(events), 3), np.int64)
    rows = skip_to = 0
    for event in events:
        if event >= skip_to:
            ends[rows, 0], ends[rows, 1], ends[rows, 2] = event, event, 1
            rows, skip_to = rows + 1, line.reach[event, OBJECT_END] if once else 0
    return ends[:rows]


@helper
@allocating
def stretches_after(line: Timeline, ends: Array, opens: int, method: ScanMethod) -> Array:
    """The events that can hold the next item: in a new element if it `opens` one."""
    reach, is_whole = line.reach, line.earliest_is_best and opens == 1
    low, high = (NEXT_START, NEXT_END) if opens else (ELEMENT_START, ELEMENT_END)
    if method.summed:
        return _summed_stretches(reach, ends, low, high, method.most_ways)
    stretches, rows, skip_to = np.empty((len(ends), 4), np.int64), 0, 0
    for row in range(len(ends)):
        event, first = ends[row, 0], ends[row, 1]
        if event < skip_to:
            continue
        begin, end = reach[event, low], reach[event, high]
        if is_whole:  # All the rest of the object.
            skip_to = end
        else:
            end = min(end, reach[first, SPAN_END])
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
def extend(
    line: Timeline, stretches: Array, wanted: Array, once: Array, buckets: Array
) -> tuple[Array, Array]:
    """The ends of the pattern with each wanted item added, and where each item's begin.

    `once`, from its second place on, says for each item whether a stretch's first end is enough.
    """
    items, room, most = line.items, 1, 1
    for row in range(len(stretches)):
        room += stretches[row, 1] - stretches[row, 0]
    if len(wanted) * len(stretches) < room and all_common(line.bits, wanted):
        for place in range(len(wanted)):
            most += len(stretches) if once[place + 1] else room
        return extend_by_bits(line.bits, stretches, wanted, min(room, most), once)
    for place in range(len(wanted)):
        buckets[wanted[place]] = place + 1
    events, sources = np.empty(room, np.uint32), np.empty(room, np.uint32)
    owners, hits = np.empty(room, np.uint32), np.uint32(0)
    met_in = np.zeros(len(wanted) + 1, np.int64)
    for row in range(len(stretches)):
        for event in range(np.uint64(stretches[row, 0]), np.uint64(stretches[row, 1])):
            bucket = buckets[items[event]]
            events[hits], sources[hits], owners[hits] = event, row, bucket
            hits = np.uint32(hits + ((bucket > 0) & (met_in[bucket] <= row)))
            met_in[bucket] = (row + 1) * once[bucket]
    for item in wanted:
        buckets[item] = 0
    order, offsets = group_by_item(owners[:hits], len(wanted) + 1)
    ends = np.empty((len(order), 3), np.int64)
    for row in range(len(order)):
        source = sources[order[row]]
        ends[row, 0] = events[order[row]]
        ends[row, 1], ends[row, 2] = stretches[source, 2], stretches[source, 3]
    return ends, offsets[1:]
