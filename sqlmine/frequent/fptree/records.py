"""From the search's records to itemsets: counting them, and writing them out."""

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.compile import helper, kernel, signed, unsigned
from sqlmine.frequent.fptree.layout import Bounds, Rows

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]


@kernel
def tally(records: Rows, bounds: Bounds, sizes: Floats, ranked: Floats) -> None:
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
def _copy_with(values: Integers, source: int, length: int, code: int, place: int) -> None:
    """Copy a sorted itemset, with one more code in its proper place."""
    carried = code
    read, write = unsigned(source), unsigned(place)
    for i in range(unsigned(length)):
        value = values[read + i]
        values[write + i] = min(value, carried)
        carried = max(value, carried)
    values[write + unsigned(length)] = carried


@kernel
def expand(
    records: Rows, bounds: Bounds, codes: Integers, extensions: Integers,
    stack: NDArray[np.int64], row: int, place: int, ends: Integers, values: Integers,
    counts: Integers,
) -> None:  # fmt: skip
    """Write the itemsets from this row and place on. Each is an earlier one and one more code.

    `stack` holds, per size, where the latest record's itemset starts, and its perfect extensions.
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
        stack[size, 0], stack[size, 1] = place, perfect
        if count < min_count:
            continue
        _copy_with(values, stack[size - 1, 0], size - 1, code, place)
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
