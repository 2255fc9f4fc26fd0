"""The search for closed or maximal itemsets alone, which never lists the others.

An itemset takes in every item that all of its baskets hold: its closure. Each step splits the
other items into those that the search may still add, and those that it has passed. If a passed
item is in the closure, that closed set was met elsewhere, and so was all that lies beyond it.
That test needs whole baskets, so this works on lists of baskets, and then on bit matrices.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.compile import UInt64s, helper, inlined, kernel, popcount, signed, unsigned
from sqlmine.frequent.fptree.kernels import DONE, LARGEST_MATRIX, NO_RECORDS, NO_ROOM, add_record
from sqlmine.frequent.fptree.layout import (
    NONE,
    Bounds,
    Numbers,
    Records,
    Rows,
    Trees,
    numbers,
    row_type,
)

# An item that the search may add. `start` is where its baskets are, as a list or as bits, and
# `passed` counts the items of the closure so far that come after it.
BRANCH = row_type("item", "count", "start", "passed")
STEP = row_type("first", "next", "end", "size", "top")


class Occurrences(NamedTuple):
    paths: Numbers  # Each basket's slots in order, between NONEs.
    starts: Numbers  # Per slot: where its list begins.
    lists: Numbers  # Where each basket that holds the slot begins in `paths`.


class Memory(NamedTuple):
    counts: Numbers  # Per slot. All 0 between uses.
    seen: Numbers
    places: Numbers  # Per slot: its row of the matrix or the end of its list, else NONE.
    chosen: Numbers  # The slots of the current itemset.
    written: Numbers  # Those of the last one that was recorded, then NONE.
    branches: Annotated[Rows, BRANCH]
    steps: Annotated[Rows, STEP]  # Per depth: where the search stands.
    lists: Numbers
    bits: UInt64s


def new_memory(slots: int, room: int) -> Memory:
    return Memory(
        counts=np.zeros(slots, np.uint32),
        seen=numbers(slots),
        places=numbers(slots),
        chosen=numbers(slots),
        written=numbers(slots),
        branches=np.empty(room, BRANCH),
        steps=np.empty(slots, STEP),
        lists=numbers(room),
        bits=np.empty(room, np.uint64),
    )


def occurrences(tree: Trees) -> Occurrences:
    starts = np.zeros(len(tree.heads), np.uint32)
    np.cumsum(tree.heads["count"][:-1], out=starts[1:])
    lists = numbers(int(starts[-1]))
    _list_occurrences(tree.paths, starts.copy(), lists)
    return Occurrences(tree.paths, starts, lists)


@kernel
def _list_occurrences(paths: Numbers, ends: Numbers, lists: Numbers) -> None:
    """Append each basket to the list of each of its slots."""
    start = 0
    for place in range(len(paths)):
        slot = paths[place]
        if slot == NONE:
            start = place + 1
        else:
            lists[ends[slot]] = start
            ends[slot] += 1


@helper
def _write(memory: Memory, size: int, count: int, records: Rows, used: int) -> int:
    """Record the chosen slots, from where they part from the last ones. Returns records used."""
    chosen, written, same = memory.chosen, memory.written, 0
    while same < size - 1 and written[same] == chosen[same]:
        same += 1
    for place in range(same, size):
        written[place] = chosen[place]
        used = add_record(records, used, chosen[place], count * (place == size - 1), place + 1, 0)
    written[size] = NONE
    return used


@inlined
def _intersect(bits: NDArray[np.uint64], a: int, b: int, out: int, words: int) -> int:
    shared = 0
    for word in range(unsigned(words)):
        both = bits[unsigned(a) + word] & bits[unsigned(b) + word]
        bits[unsigned(out) + word] = both
        shared += popcount(both)
    return shared


@helper
def _sort_rarest_first(branches: Rows, first: int, end: int) -> None:
    for i in range(first + 1, end):
        item, count, start = branches[i]["item"], branches[i]["count"], branches[i]["start"]
        while i > first and branches[i - 1]["count"] > count:
            branches[i] = branches[i - 1]
            i -= 1
        branches[i]["item"], branches[i]["count"], branches[i]["start"] = item, count, start


@helper
def _search_matrix(
    memory: Memory, first: int, row: int, end: int, words: int, size: int, depth: int,
    segment: int, bounds: Bounds, maximal: bool, records: Rows, used: int,
) -> tuple[int, int]:  # fmt: skip
    """Rows from `first` up to `row` are passed; those from there to `end` may be added."""
    rows, bits, chosen = memory.branches, memory.bits, memory.chosen
    shallowest, top = depth, (end - first) * words
    _sort_rarest_first(rows, row, end)
    while bounds.min_counts[segment] >= 0 and (row < end or depth > shallowest):
        min_count = max(bounds.min_counts[segment], 1)
        if row == end:
            depth -= 1
            step = memory.steps[depth]
            first, row, end = signed(step["first"]), signed(step["next"]), signed(step["end"])
            size, top = signed(step["size"]), signed(step["top"])
            continue
        if 2 * end - first > len(rows) or top + (end - first + 1) * words > len(bits):
            return used, NO_ROOM
        if used + size + end - first > len(records):
            return used, NO_RECORDS
        own, count, chosen[size] = rows[row]["start"], rows[row]["count"], rows[row]["item"]
        new_size, new_row, new_end, new_top = size + 1, end, end, top
        for other in range(first, end):
            if other == row:
                new_row = new_end
                continue
            shared = _intersect(bits, own, rows[other]["start"], new_top, words)
            if shared == count:
                if other < row:
                    new_size = -1
                    break
                chosen[new_size] = rows[other]["item"]
                new_size += 1
            elif shared >= min_count:
                new = rows[new_end]
                new["item"], new["count"], new["start"] = rows[other]["item"], shared, new_top
                new_end, new_top = new_end + 1, new_top + words
        row += 1
        if new_size < 0 or new_size > bounds.max_size:
            continue
        if maximal and new_end > new_row:
            # If all that may be added is frequent together, nothing less can be maximal.
            together = _intersect(bits, own, own, new_top, words)
            for other in range(new_row, new_end):
                if together >= min_count:
                    together = _intersect(bits, new_top, rows[other]["start"], new_top, words)
            if together >= min_count:
                is_maximal = new_size + new_end - new_row <= bounds.max_size
                for other in range(end, new_row):
                    shared = _intersect(bits, new_top, rows[other]["start"], new_top + words, words)
                    is_maximal &= shared < min_count
                for other in range(new_row, new_end):
                    chosen[new_size + other - new_row] = rows[other]["item"]
                if is_maximal:
                    used = _write(memory, new_size + new_end - new_row, together, records, used)
                continue
        if not maximal or new_end == end:
            used = _write(memory, new_size, signed(count), records, used)
        if new_end > new_row:
            step = memory.steps[depth]
            step["first"], step["next"], step["end"] = first, row, end
            step["size"], step["top"] = size, top
            first, row, end, size, top = end, new_row, new_end, new_size, new_top
            depth += 1
            _sort_rarest_first(rows, row, end)
    return used, DONE


@helper
def _search_item(
    data: Occurrences, item: int, bounds: Bounds, maximal: bool, memory: Memory, records: Rows,
    used: int,
) -> tuple[int, int]:  # fmt: skip
    """Record every closed or maximal itemset whose rarest item is this one."""
    paths, counts, places, branches = data.paths, memory.counts, memory.places, memory.branches
    segment = signed(bounds.segments[item])
    min_count = bounds.min_counts[segment]
    root, memory.written[0] = branches[0], NONE
    root["item"], root["start"], root["passed"] = item, data.starts[item], 0
    root["count"] = data.starts[item + 1] - data.starts[item]
    depth, following, end, top = signed(0), signed(0), signed(root["count"] >= min_count), signed(0)
    while bounds.min_counts[segment] >= 0 and (following < end or depth > 0):
        min_count = max(bounds.min_counts[segment], 1)
        if following == end:
            depth -= 1
            step = memory.steps[depth]
            following, end, top = signed(step["next"]), signed(step["end"]), signed(step["top"])
            continue
        branch, lists = branches[following], memory.lists if depth else data.lists
        own, count, start = branch["item"], signed(branch["count"]), signed(branch["start"])
        following += 1
        met = length = 0
        for entry in range(start, start + count):
            place = unsigned(lists[entry])
            while paths[place] != NONE:
                slot = paths[place]
                memory.seen[unsigned(met)] = slot
                met += counts[slot] == 0
                counts[slot] += 1
                place += unsigned(1)
            length += signed(place) - lists[entry]
        size = passed = later = earlier = lines = signed(0)
        for slot in memory.seen[:met]:
            if counts[slot] == count:
                memory.chosen[size] = slot
                size += 1
                passed += slot > own
            elif counts[slot] >= min_count:
                later += slot > own
                earlier += slot < own
                lines += counts[slot] * (slot < own)
        is_new = passed == branch["passed"] and size <= bounds.max_size
        words = (count + 63) >> 6
        cells = (earlier + later) * words
        as_matrix = earlier * (earlier + later) * (1 + words / 8) < 3 * lines * length / count
        as_matrix &= cells <= LARGEST_MATRIX
        grows = is_new and earlier > 0
        fits = max(end + earlier + later, cells if as_matrix else top + lines) <= len(memory.lists)
        passed_row, new_end, new_top = end, end + later * as_matrix, top
        for slot in memory.seen[:met]:
            shared, counts[slot], places[slot] = counts[slot], 0, NONE
            if not (grows and fits and min_count <= shared < count and (slot < own or as_matrix)):
                continue
            row = new_end if slot < own else passed_row
            new_end, passed_row = new_end + (slot < own), passed_row + (slot > own)
            places[slot] = (row - end) * words if as_matrix else new_top
            new = branches[row]
            new["item"], new["count"], new["start"], new["passed"] = slot, shared, places[slot], 0
            if not as_matrix:
                new_top += shared
                for member in memory.chosen[:size]:
                    new["passed"] += member > slot
        if grows and not fits:
            return used, NO_ROOM
        if used + size > len(records):
            return used, NO_RECORDS
        if is_new and not (maximal and earlier + later):
            used = _write(memory, size, count, records, used)
        if not grows:
            continue
        for cell in range(cells * as_matrix):
            memory.bits[cell] = 0
        for bit in range(count):
            basket = place = unsigned(lists[start + bit])
            while paths[place] != NONE:
                slot = paths[place]
                if places[slot] != NONE and as_matrix:
                    memory.bits[places[slot] + (bit >> 6)] |= unsigned(1) << unsigned(bit & 63)
                elif places[slot] != NONE:
                    memory.lists[places[slot]] = basket
                    places[slot] += 1
                place += unsigned(1)
        if as_matrix:
            used, status = _search_matrix(
                memory, end, passed_row, new_end, words, size, depth,
                segment, bounds, maximal, records, used,
            )  # fmt: skip
            if status != DONE:
                return used, status
        else:
            step = memory.steps[depth]
            step["next"], step["end"], step["top"] = following, end, top
            depth, following, end, top = depth + 1, end, new_end, new_top
    return used, DONE


@kernel
def grow(
    data: Occurrences, maximal: bool, first: int, last: int, bounds: Bounds, memory: Memory,
    records: Records,
) -> tuple[int, int, int, int]:  # fmt: skip
    """As `kernels.grow`, for the closed or the maximal itemsets."""
    used = signed(0)
    for item in range(first, last):
        reached, status = _search_item(data, item, bounds, maximal, memory, records, used)
        if status != DONE:
            return item, used, reached, status
        used = reached
        if used > len(records) // 4:
            return item + 1, used, used, DONE
    return last, used, used, DONE
