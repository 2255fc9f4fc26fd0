"""FP-growth's search, as plain loops over the arrays of layout.py."""

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine.compile import helper, inlined, kernel, popcount, prefetch, signed, unsigned
from sqlmine.frequent.fptree.layout import (
    NONE,
    Base,
    Bounds,
    Numbers,
    Records,
    Rows,
    Scratch,
    Trees,
)

DONE, NO_ROOM, NO_RECORDS = 0, 1, 2  # Why the search returned.
LARGEST_MATRIX = 1 << 20  # Words.
_ONE = unsigned(1)


@kernel
def build_tree(
    base: Base, lines: int, paths: int, slots: int, trees: Trees, head: int, root: int, place: int
) -> tuple[int, int]:
    """Build a tree at these offsets, a slot at a time, and return where its nodes and paths end.

    Every path steps down to the child for that slot, which the first to arrive creates. So there
    is no search among children, and a slot's nodes lie together.
    """
    ends, cursors, nodes = base.ends, base.cursors, trees.nodes
    for slot in range(slots):
        ends[slot] = 0
    for path in range(paths):
        cursors[path]["path_end"] = 0
    for line in range(lines):
        ends[base.slots[line]] += 1
        cursors[base.owners[line]]["path_end"] += 1
    start = 0
    for slot in range(slots):
        start, ends[slot] = start + ends[slot], start
    for line in range(lines):
        own = base.slots[line]
        base.by_slot[ends[own]] = base.owners[line]
        ends[own] += 1
    for path in range(paths):
        length = signed(cursors[path]["path_end"])
        cursors[path]["path_end"], cursors[path]["node"] = place, root
        if length:
            trees.paths[place] = NONE
            place += length + 1
    nodes[root]["latest_child"] = 0
    node, step = unsigned(root + 1), unsigned(0)
    for slot in range(slots):
        first, count = node, 0
        while step < ends[slot]:
            owner = base.by_slot[step]
            step += _ONE
            cursor = cursors[owner]
            if cursor["node"] >= first:
                continue  # A repeated line.
            parent, fresh = nodes[cursor["node"]], nodes[node]
            # Whether the child exists cannot be predicted, so a new one is always made ready.
            fresh["path_end"], fresh["count"], fresh["latest_child"] = cursor["path_end"], 0, 0
            is_new = parent["latest_child"] < first
            child = node if is_new else unsigned(parent["latest_child"])
            node += unsigned(is_new)
            parent["latest_child"] = cursor["node"] = child
            nodes[child]["count"] += base.weights[owner]
            count += base.weights[owner]
            cursor["path_end"] += 1
            trees.paths[cursor["path_end"]] = slot
        trees.heads[head + slot]["count"], trees.heads[head + slot]["first_node"] = count, first
    trees.heads[head + slots]["first_node"] = node
    return signed(node), place


@helper
def _count_base(trees: Trees, head: int, counts: Numbers, seen: Numbers) -> tuple[int, int]:
    """Count the slots above a head's nodes. Returns how many were met, and the paths' length."""
    nodes, paths = trees.nodes, trees.paths
    met = length = unsigned(0)
    last = unsigned(trees.heads[head + 1]["first_node"])
    for node in range(unsigned(trees.heads[head]["first_node"]), last):
        prefetch(paths, nodes[min(node + unsigned(12), last - _ONE)]["path_end"])
        place, weight = unsigned(nodes[node]["path_end"]), nodes[node]["count"]
        length += place
        while paths[place] != NONE:
            slot = paths[place]
            before = counts[slot]
            seen[met], counts[slot] = slot, before + weight
            met += unsigned(before == 0)
            place -= _ONE
        length -= place
    return signed(met), signed(length)


@helper
def _gather_base(trees: Trees, head: int, new_slot: Numbers, base: Base) -> tuple[int, int]:
    """Copy the frequent slots above a head's nodes. Returns the numbers of lines and paths."""
    nodes, paths = trees.nodes, trees.paths
    lines = owner = unsigned(0)
    last = unsigned(trees.heads[head + 1]["first_node"])
    for node in range(unsigned(trees.heads[head]["first_node"]), last):
        prefetch(paths, nodes[min(node + unsigned(12), last - _ONE)]["path_end"])
        place, before = unsigned(nodes[node]["path_end"]), lines
        while paths[place] != NONE:
            slot = new_slot[paths[place]]
            base.slots[lines], base.owners[lines] = slot, owner
            lines += unsigned(slot != NONE)
            place -= _ONE
        # A path of one slot holds no pair, and the slots' own counts are known already.
        holds_pair = lines - before > _ONE
        base.weights[owner] = nodes[node]["count"]
        owner += unsigned(holds_pair)
        lines = lines if holds_pair else before
    return signed(lines), signed(owner)


@helper
def _sort_descending(values: NDArray[np.int64], length: int) -> None:
    """Shell sort: numba's own sort allocates."""
    gap = 1
    while gap * 9 < length:
        gap = gap * 3 + 1
    while gap:
        for i in range(gap, length):
            value, j = values[i], i
            while j >= gap and values[j - gap] < value:
                values[j] = values[j - gap]
                j -= gap
            values[j] = value
        gap //= 3


@helper
def _fill_matrix(base: Base, lines: int, paths: int, slots: int, bits: NDArray[np.uint64]) -> int:
    """A row of bits per slot, with a bit per basket. Returns the words in a row."""
    baskets = 0
    for path in range(paths):
        base.cursors[path]["path_end"] = baskets
        baskets += base.weights[path]
    words = (baskets + 63) >> 6
    for word in range(slots * words):
        bits[word] = 0
    for line in range(lines):
        owner = base.owners[line]
        bit, left = signed(base.cursors[owner]["path_end"]), signed(base.weights[owner])
        while left:
            run = min(left, 64 - (bit & 63))
            ones = ~unsigned(0) >> unsigned(64 - run)
            bits[unsigned(base.slots[line] * words + (bit >> 6))] |= ones << unsigned(bit & 63)
            bit += run
            left -= run
    return words


@inlined
def add_record(records: Rows, used: int, item: int, count: int, size: int, perfect: int) -> int:
    record = records[unsigned(used)]
    record["item"], record["count"], record["size"], record["perfect"] = item, count, size, perfect
    return used + 1


@helper
def _conflict(bounds: Bounds, item: int, other: int) -> bool:
    """Whether the two may not be together, by binary search."""
    low, high = signed(bounds.conflict_starts[item]), signed(bounds.conflict_starts[item + 1])
    while low < high:
        middle = (low + high) >> 1
        if bounds.conflicts[middle] == other:
            return True
        low, high = (middle + 1, high) if bounds.conflicts[middle] < other else (low, middle)
    return False


@inlined
def _joins_any(bounds: Bounds, item: int) -> bool:
    """Only an item without conflicts can leave the search, to be added to every itemset later."""
    return bool(bounds.conflict_starts[item] == bounds.conflict_starts[item + 1])


@inlined
def _save(frame: Rows, first: int, following: int, end: int, perfect: int) -> None:
    frame["first"], frame["next"], frame["end"], frame["perfect"] = first, following, end, perfect


@inlined
def _restore(frame: Rows) -> tuple[int, int, int, int]:
    return (
        signed(frame["first"]),
        signed(frame["next"]),
        signed(frame["end"]),
        signed(frame["perfect"]),
    )


@helper
def _grow_matrix(
    scratch: Scratch, slots: int, words: int, size: int, perfect: int, segment: int, bounds: Bounds,
    records: Rows, used: int,
) -> tuple[int, int]:  # fmt: skip
    """Search a bit matrix whose rows are itemsets of `size`. Returns records used, and status."""
    rows, bits, max_size = scratch.rows, scratch.bits, bounds.max_size
    width, shallowest = unsigned(words), size
    first, row, end = 0, 0, slots
    while True:
        min_count = bounds.min_counts[segment]
        if min_count < 0 or (row == end and size == shallowest):
            return used, DONE
        if row == end:
            size -= 1
            first, row, end, perfect = _restore(scratch.frames[size])
            continue
        if used + row - first + 1 > len(records):
            return used, NO_RECORDS
        if end + row - first > len(rows) or (end + row - first) * words > len(bits):
            return used, NO_ROOM
        own, count, top, now_perfect = used, rows[row]["count"], unsigned(end), perfect
        used = add_record(records, used, rows[row]["item"], count, size, perfect)
        this, item = unsigned(row) * width, rows[row]["item"]
        for other in range(unsigned(first), unsigned(row if size < max_size else first)):
            if words == 1:
                bits[top] = bits[this] & bits[other]
                shared = popcount(bits[top])
            else:
                shared = 0
                for word in range(width):
                    both = bits[this + word] & bits[other * width + word]
                    bits[top * width + word] = both
                    shared += popcount(both)
            if len(bounds.conflicts) and _conflict(bounds, item, rows[other]["item"]):
                continue
            if shared == count and _joins_any(bounds, rows[other]["item"]):
                used = add_record(records, used, rows[other]["item"], 0, size, 0)
                now_perfect += 1
            else:
                rows[top]["item"], rows[top]["count"] = rows[other]["item"], shared
                top += unsigned(shared >= min_count)
        records[own]["perfect"] = now_perfect
        row += 1
        if top > unsigned(end):
            _save(scratch.frames[size], first, row, end, perfect)
            first, row, end, perfect, size = end, end, signed(top), now_perfect, size + 1


@inlined
def _suits_matrix(slots: int, count: int, nodes: int, lines: int) -> bool:
    """Whether intersecting every two rows beats building a tree and walking its paths."""
    words, width = (count + 63) >> 6, lines / count
    by_matrix = slots * slots * (0.6 + words / 18)
    by_tree = nodes * width * (width + 10)
    return by_matrix < by_tree and slots * words <= LARGEST_MATRIX


@helper
def _grow_item(
    tree: Trees, item: int, bounds: Bounds, stack: Trees, base: Base,
    scratch: Scratch, records: Rows, used: int,
) -> tuple[int, int]:  # fmt: skip
    """Record every frequent itemset whose rarest item is this one."""
    counts, kept, max_size = scratch.counts, scratch.kept, bounds.max_size
    segment = signed(bounds.segments[item])
    size, perfect = signed(1), signed(0)  # Not literals, or each callee would compile twice.
    first, following, end = signed(0), item, item + 1  # The heads of the tree being read.
    head_top = node_top = path_top = signed(0)  # What the stack of conditional trees holds.
    while True:
        min_count = bounds.min_counts[segment]
        if min_count < 0 or (following == end and size == 1):
            return used, DONE
        if following == end:
            size -= 1
            frame = scratch.frames[size]
            first, following, end, perfect = _restore(frame)
            head_top, node_top, path_top = frame["head_top"], frame["node_top"], frame["path_top"]
            continue
        trees = tree if size == 1 else stack
        heads, head = trees.heads, following
        count = signed(heads[head]["count"])
        following += 1
        if count < min_count:
            continue
        if used + following - first > len(records):
            return used, NO_RECORDS
        own, now_perfect = used, perfect
        used = add_record(records, used, heads[head]["item"], count, size, perfect)
        if size == max_size:
            continue

        met, length = _count_base(trees, head, counts, scratch.seen)
        slots = total = signed(0)
        for i in range(met):
            slot = scratch.seen[i]
            shared = signed(counts[slot]) * (size > 1 or slot >= bounds.reach[item])
            counts[slot], scratch.new_slot[slot] = 0, NONE
            other = heads[first + slot]["item"]
            if len(bounds.conflicts) and _conflict(bounds, heads[head]["item"], other):
                continue
            if shared == count and _joins_any(bounds, other):
                used = add_record(records, used, other, 0, size, 0)
                now_perfect += 1
            else:
                kept[unsigned(slots)] = (shared << 32) + slot
                slots += shared >= min_count
                total += shared * (shared >= min_count)
        records[own]["perfect"] = now_perfect
        if slots < 2 or size + 1 == max_size:
            for i in range(slots):
                last = heads[first + (kept[i] & NONE)]["item"]
                used = add_record(records, used, last, kept[i] >> 32, size + 1, now_perfect)
            continue

        nodes = signed(heads[head + 1]["first_node"]) - heads[head]["first_node"]
        as_matrix = _suits_matrix(slots, count, nodes, total)
        room = max(head_top + slots, node_top + length, path_top + length + nodes) + 2
        if max(room, as_matrix * slots * ((count + 63) >> 6)) > len(stack.paths):
            return used, NO_ROOM
        _sort_descending(kept, slots)
        for i in range(slots):
            scratch.new_slot[kept[i] & NONE] = i
        lines, paths = _gather_base(trees, head, scratch.new_slot, base)
        _save(scratch.frames[size], first, following, end, perfect)
        frame = scratch.frames[size]
        frame["head_top"], frame["node_top"], frame["path_top"] = head_top, node_top, path_top
        if not as_matrix:
            node_top, path_top = build_tree(
                base, lines, paths, slots, stack, head_top, node_top, path_top
            )
        for i in range(slots):
            new = scratch.rows[i] if as_matrix else stack.heads[head_top + i]
            new["item"], new["count"] = heads[first + (kept[i] & NONE)]["item"], kept[i] >> 32
        if as_matrix:
            words = _fill_matrix(base, lines, paths, slots, scratch.bits)
            used, status = _grow_matrix(
                scratch, slots, words, size + 1, now_perfect, segment, bounds, records, used
            )
            if status != DONE:
                return used, status
        else:
            first, following, end = head_top, head_top, head_top + slots
            size, perfect, head_top = size + 1, now_perfect, end + 1


@kernel
def grow(
    tree: Trees, first: int, last: int, bounds: Bounds, memory: tuple[Trees, Base, Scratch],
    records: Records,
) -> tuple[int, int, int, int]:  # fmt: skip
    """Search the items from `first` up to `last`.

    Returns the next item to search, the records of the finished items, those records and the
    unfinished item's together, and the status.
    """
    stack, base, scratch = memory
    used = signed(0)
    for item in range(first, last):
        reached, status = _grow_item(tree, item, bounds, stack, base, scratch, records, used)
        if status != DONE:
            return item, used, reached, status
        used = reached
        if used > len(records) // 4:
            return item + 1, used, used, DONE
    return last, used, used, DONE
