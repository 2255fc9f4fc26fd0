"""The events as arrays, and what each time limit means.

Events are sorted by object, time and item. A limit then becomes, for each event, the place in that
order where its reach ends. The counting loops compare places, and never see a time or a limit.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import (
    Int32Rows,
    Int32s,
    Int64Rows,
    Int64s,
    UInt32s,
    allocating,
    helper,
    kernel,
)
from sqlmine.sequential.counting.bits import WORD, Bits, event_bits, fill_ahead
from sqlmine.sequential.model import MOST, TimeLimits

# The columns of `reach`, which has a row per event. Each holds the number of another event, and
# ascends. An END is one past the last event that qualifies.
OBJECT_END = 0  # The same object.
TIME_END = 1  # The same time.
NEXT_START = 2  # Where the next element may begin, if this event is the last of its element.
NEXT_END = 3  # Where the next element must end, if this event is the first of its element.
SPAN_END = 4  # Where the occurrence must end, if it begins here.
ELEMENT_START = 5  # Where a higher item of the same element may lie.
ELEMENT_END = 6


class Timeline(NamedTuple):
    items: UInt32s  # By event.
    reach: Int32Rows  # By event.
    windows: Int64Rows  # By event, for cwin: the first and the last window that hold it.
    covers: Int32s  # Each item's cover, the events at which it occurs, one item after another.
    offsets: Int64s  # By item: where its cover begins.
    bits: Bits
    # Whether a new element need only follow a pattern's first occurrence in each object, as in
    # PrefixSpan: whatever can follow a later one can follow the first.
    earliest_is_best: bool


def build(columns: dict[str, Array], item_count: int, limits: TimeLimits) -> Timeline:
    """`columns` holds object, time, code and, for `contiguous`, place."""
    reach, times = find_reach(columns, limits), columns["time"]
    items = columns["code"].astype(np.uint32)
    windows = np.empty((0, 2), np.int64)
    if limits.counting == "cwin":
        windows = _windows(times, reach[:, OBJECT_END] == np.arange(len(times)) + 1, limits)
    is_plain = limits.counting == "cobj" and limits.max_span is None and not limits.window
    earliest_is_best = is_plain and limits.max_gap is None and not limits.contiguous
    covers, offsets = group_by_item(items, item_count)
    commonest = np.argsort(-np.diff(offsets))[:WORD]
    slots = np.full(item_count, -1, np.int8)
    slots[commonest] = np.arange(len(commonest))
    ahead = np.empty((2, len(items) * is_plain), np.uint64)
    fill_ahead(items, slots, reach, ELEMENT_START, ELEMENT_END, ahead[0])
    fill_ahead(items, slots, reach, NEXT_START, NEXT_END, ahead[1])
    bits = Bits(slots, event_bits(items, slots), ahead)
    return Timeline(items, reach, windows, covers, offsets, bits, earliest_is_best)


def find_reach(columns: dict[str, Array], limits: TimeLimits) -> Array:
    """`Timeline.reach`, from the columns object, time and, for `contiguous`, place."""
    objects, times = columns["object"], columns["time"]

    def within(limit: int | None, clock: Array = times) -> Array:
        return object_end if limit is None else ends_within(objects, clock, limit)

    object_end, time_end = within(MOST), within(0)
    reach = np.empty((len(times), ELEMENT_END + 1), np.int32)
    reach[:, OBJECT_END] = object_end
    reach[:, TIME_END] = time_end
    reach[:, NEXT_START] = within(limits.min_gap - 1) if limits.min_gap > 1 else time_end
    reach[:, NEXT_END] = within(limits.max_gap)
    if limits.contiguous:
        reach[:, NEXT_END] = np.minimum(reach[:, NEXT_END], within(1, columns["place"]))
    reach[:, SPAN_END] = within(limits.max_span)
    reach[:, ELEMENT_END] = element_end = within(limits.window) if limits.window else time_end
    events = np.arange(len(times))
    reach[:, ELEMENT_START] = (
        np.searchsorted(element_end, events, side="right") if limits.window else events + 1
    )
    return reach


def _windows(times: Array, is_last: Array, limits: TimeLimits) -> Array:
    """`Timeline.windows`. `is_last` marks each object's last event.

    Times count from the object's first event, so its window w ends at w * step. The windows'
    numbers run on from one object to the next.
    """
    first, last = -(-times // limits.step), (times + (limits.max_span or 0)) // limits.step
    used = np.where(is_last, last + 1, 0)
    return np.column_stack([first, last]) + (np.cumsum(used) - used)[:, None]  # type: ignore[no-any-return]


@kernel
@allocating
def ends_within(objects: Int32s, times: Int64s, limit: int) -> Int32s:
    """For each event, one past its object's last event that is at most `limit` later."""
    ends, end = np.empty(len(times), np.int32), 0
    for event in range(len(times)):
        while (
            end < len(times)
            and objects[end] == objects[event]
            and times[end] - times[event] <= limit
        ):
            end += 1
        ends[event] = end
    return ends


@kernel
@allocating
def group_by_item(items: UInt32s, item_count: int) -> tuple[Int32s, Int64s]:
    """A counting sort: the positions in `items` by item, and where each item's begin."""
    offsets = np.zeros(item_count + 2, np.int64)
    for item in items:
        offsets[item + 2] += 1
    for item in range(item_count):
        offsets[item + 2] += offsets[item + 1]
    positions = np.empty(len(items), np.int32)
    for position in range(len(items)):
        after = items[position] + 1
        positions[offsets[after]] = position
        offsets[after] += 1
    return positions, offsets[:-1]


@helper
def first_from(values: Array, least: int) -> int:
    """As numpy's searchsorted, which is slow to compile."""
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if values[middle] >= least else (middle + 1, high)
    return low
