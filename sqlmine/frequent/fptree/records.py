"""From the search's records to itemsets: counting them, and writing them out."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.compile import (
    Floats,
    Int32s,
    Int64Rows,
    Int64s,
    helper,
    kernel,
    signed,
    unsigned,
)
from sqlmine.engine.threads import share
from sqlmine.frequent.fptree.layout import Bounds, Records, Rows
from sqlmine.thresholds import Histogram

Sizes = Counter[int]  # The number of itemsets, by size.


def tally(records: Rows, bounds: Bounds, with_histogram: bool = False) -> tuple[Sizes, Histogram]:
    """The records' frequent itemsets. The histogram is of those of two or more items."""
    numbers, ranked = np.zeros(bounds.max_size + 1), np.empty(len(records) * with_histogram)
    _tally(records, bounds, numbers, ranked)
    sizes = Counter({int(size): round(numbers[size]) for size in np.flatnonzero(numbers)})
    if not len(places := np.flatnonzero(ranked)):
        return sizes, []
    segments = bounds.segments[records["item"][places]]
    return sizes, arrays.histogram(segments, records["count"][places], ranked[places])


def result_bytes(sizes: Mapping[int, int]) -> int:
    return sum((12 + 4 * size) * number for size, number in sizes.items())


def spell_out(
    batches: list[tuple[Rows, Sizes]], bounds: Bounds, codes: Int32s, threads: int
) -> Any:
    """The itemsets of some batches of records, as an Arrow table of items and count."""
    tasks, row, place = [], 0, 0
    for records, sizes in batches:
        tasks.append((records, row, place))
        row += sizes.total()
        place += sum(size * number for size, number in sizes.items())
    offsets = np.zeros(row + 1, np.int32)
    values, counts = np.empty(place, np.int32), np.empty(row, np.int64)

    def write(task: tuple[Rows, int, int]) -> None:
        stack = np.zeros((bounds.max_size + 1, 3), np.int64)
        _expand(*task, bounds, codes, codes.copy(), stack, offsets[1:], values, counts)

    share(tasks, threads, lambda: write)
    if place >= 2**31:
        offsets = unwrapped(offsets)
    return arrays.frame(items=arrays.to_lists(offsets, values), count=counts)


def unwrapped(offsets: Int32s) -> Int64s:
    """Offsets that overflowed 32 bits. Their differences are right even so."""
    return np.cumsum(np.diff(offsets, prepend=offsets[:1]), dtype=np.int64)


@kernel
def _tally(records: Records, bounds: Bounds, sizes: Floats, ranked: Floats) -> None:
    """Add the itemsets to `sizes`; if `ranked` has room, note each record's of 2 or more items."""
    for i in range(len(records)):
        size, perfect = signed(records[i]["size"]), signed(records[i]["perfect"])
        total, ways = 0.0, 1.0
        if records[i]["count"] >= bounds.min_counts[bounds.segments[records[i]["item"]]]:
            for added in range(min(perfect, bounds.max_size - size) + 1):
                sizes[size + added] += ways
                total += ways * (size + added >= 2)
                ways = min(ways * (perfect - added) / (added + 1), 1e30)
        if len(ranked):
            ranked[i] = total


@helper
def _copy_with(values: Int32s, source: int, length: int, code: int, place: int) -> None:
    """Copy a sorted itemset, with one more code in its proper place."""
    carried = code
    read, write = unsigned(source), unsigned(place)
    for i in range(unsigned(length)):
        value = values[read + i]
        values[write + i] = min(value, carried)
        carried = max(value, carried)
    values[write + unsigned(length)] = carried


@kernel
def _expand(
    records: Records, row: int, place: int, bounds: Bounds, codes: Int32s, extensions: Int32s,
    stack: Int64Rows, ends: Int32s, values: Int32s, counts: Int64s,
) -> None:  # fmt: skip
    """Write the itemsets from this row and place on. Each is an earlier one and one more code.

    `stack` holds three things of each size's latest record: where its itemset starts (-1 if that
    was not written), its number of perfect extensions, and its code.
    """
    i = 0
    while i < len(records):
        code, count = codes[records[i]["item"]], records[i]["count"]
        size, perfect = signed(records[i]["size"]), signed(records[i]["perfect"])
        min_count = bounds.min_counts[bounds.segments[records[i]["item"]]]
        i += 1
        for own in range(stack[size - 1, 1], perfect):
            extensions[own] = codes[records[i]["item"]]
            i += 1
        source = place
        stack[size, 0], stack[size, 1], stack[size, 2] = place, perfect, code
        if count < min_count:
            stack[size, 0] = -1
            continue
        if stack[size - 1, 0] >= 0:
            _copy_with(values, stack[size - 1, 0], size - 1, code, place)
        else:
            for length in range(size):
                _copy_with(values, place, length, stack[length + 1, 2], place)
        place += size
        ends[unsigned(row)], counts[unsigned(row)] = place, count
        row += 1
        # The sets with `added` extensions, ordered by their last one. Those that a later code
        # can extend are then the first few of the round before.
        for added in range(1, min(perfect, bounds.max_size - size) + 1):
            length, start, extendable = size + added - 1, place, 1
            for last in range(added - 1, perfect):
                for earlier in range(extendable):
                    _copy_with(values, source + earlier * length, length, extensions[last], place)
                    place += length + 1
                    ends[unsigned(row)], counts[unsigned(row)] = place, count
                    row += 1
                extendable = extendable * (last + 1) // (last + 2 - added)
            source = start
