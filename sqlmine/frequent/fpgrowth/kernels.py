"""FP-growth's search, as plain loops over arrays.

A tree numbers its items by `slot`, most frequent first. A node does not point to its parent:
it points into the slots of the first basket that reached it, so its path is one run of memory.

The search writes records in depth-first order. A record is an itemset: the last record of one
size less, and one more item. Items that are in all of an itemset's baskets (perfect extensions)
leave the search, and follow its record with a count of 0: any of them may be added for free.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.frequent.fpgrowth.compile import helper, inlined, kernel, popcount, prefetch

Ints = NDArray[np.int32]

ITEM, COUNT, FIRST_NODE = 0, 1, 2  # Columns of heads. ITEM and COUNT serve rows and records too.
PATH, CHILD = 0, 2  # Columns of nodes, beside COUNT.
SIZE, FREE = 2, 3  # Columns of records. FREE counts perfect extensions, inherited ones too.
DONE, NO_ROOM, NO_RECORDS = 0, 1, 2  # Why the search returned.
_LARGEST_MATRIX = 1 << 20  # Words.


class Trees(NamedTuple):
    """Prefix trees, stacked one after another."""

    heads: Ints  # A row per slot: its item, count and first node. One more row ends the tree.
    nodes: Ints  # A row per node: where its path ends, its count, and its latest child.
    paths: Ints  # Each path's slots in order, after a -1.


class Base(NamedTuple):
    """A conditional pattern base, or the baskets themselves, as lines."""

    slots: Ints  # Per line.
    owners: Ints  # Per line: the path that it is in.
    weights: Ints  # Per path: its number of baskets.
    by_slot: Ints  # Room for the owners, grouped by slot.
    ends: Ints  # Room for where each slot's group ends.
    cursors: Ints  # Room for two numbers per path.


class Scratch(NamedTuple):
    """One thread's working memory."""

    counts: Ints  # Per slot of the tree being read. All 0 between uses.
    seen: Ints  # The slots met in a base.
    new_slot: Ints  # Per slot: its slot in the conditional base, or -1.
    kept: NDArray[np.int64]  # The base's frequent slots, as count * 2^32 + slot.
    rows: Ints  # Per row of the bit matrix: item and count.
    bits: NDArray[np.uint64]
    frames: NDArray[np.int64]  # Per size: the state of the search.


@kernel
def build_tree(
    base: Base, lines: int, paths: int, slots: int, trees: Trees, head: int, node: int, place: int
) -> tuple[int, int]:
    """Build a tree at these offsets, a slot at a time, and return where its nodes and paths end.

    Every path steps down to the child for that slot, which the first to arrive creates. So there
    is no search among children, and a slot's nodes lie together as its header list.
    """
    ends, cursors, nodes = base.ends, base.cursors, trees.nodes
    for slot in range(slots):
        ends[slot] = 0
    for path in range(paths):
        cursors[path, 0] = 0
    for line in range(lines):
        ends[base.slots[line]] += 1
        cursors[base.owners[line], 0] += 1
    start = 0
    for slot in range(slots):
        start, ends[slot] = start + ends[slot], start
    for line in range(lines):
        slot = base.slots[line]
        base.by_slot[ends[slot]] = base.owners[line]
        ends[slot] += 1
    for path in range(paths):
        length = cursors[path, 0]
        trees.paths[place] = -1
        cursors[path, 0], cursors[path, 1] = place, node
        place += length + (length > 0)
    nodes[node, CHILD] = -1  # The root.
    node += 1
    start = 0
    for slot in range(slots):
        first, count = node, 0
        for line in range(start, ends[slot]):
            if line + 16 < lines:
                prefetch(cursors, 2 * np.int64(base.by_slot[line + 16]))
                soon = base.by_slot[line + 8]
                prefetch(nodes, 3 * np.int64(cursors[soon, 1]))
                prefetch(trees.paths, cursors[soon, 0])
            path = base.by_slot[line]
            end, parent = cursors[path, 0], cursors[path, 1]
            if parent >= first:
                continue  # A repeated line.
            child = nodes[parent, CHILD]
            if child < first:
                child = nodes[parent, CHILD] = node
                nodes[node, PATH], nodes[node, COUNT], nodes[node, CHILD] = end, 0, -1
                node += 1
            weight = base.weights[path] if len(base.weights) else 1
            nodes[child, COUNT] += weight
            count += weight
            trees.paths[end + 1] = slot
            cursors[path, 0], cursors[path, 1] = end + 1, child
        trees.heads[head + slot, COUNT], trees.heads[head + slot, FIRST_NODE] = count, first
        start = ends[slot]
    trees.heads[head + slots, FIRST_NODE] = node
    return node, place


@helper
def _count_base(trees: Trees, head: int, counts: Ints, seen: Ints) -> tuple[int, int]:
    """Count the slots above a head's nodes. Returns how many were met, and the paths' length."""
    nodes, paths = trees.nodes, trees.paths
    met = length = 0
    last = trees.heads[head + 1, FIRST_NODE]
    for node in range(trees.heads[head, FIRST_NODE], last):
        prefetch(paths, nodes[min(node + 8, last - 1), PATH])
        place, weight = np.int64(nodes[node, PATH]), nodes[node, COUNT]
        length += place
        while paths[place] >= 0:
            slot = paths[place]
            seen[met] = slot
            met += counts[slot] == 0
            counts[slot] += weight
            place -= 1
        length -= place
    return met, length


@helper
def _gather_base(trees: Trees, head: int, new_slot: Ints, base: Base) -> tuple[int, int]:
    """Copy the frequent slots above a head's nodes. Returns the numbers of lines and paths."""
    nodes, paths = trees.nodes, trees.paths
    lines = owner = 0
    last = trees.heads[head + 1, FIRST_NODE]
    for node in range(trees.heads[head, FIRST_NODE], last):
        prefetch(paths, nodes[min(node + 8, last - 1), PATH])
        place, before = np.int64(nodes[node, PATH]), lines
        while paths[place] >= 0:
            slot = paths[place]
            base.slots[lines], base.owners[lines] = new_slot[slot], owner
            lines += new_slot[slot] >= 0
            place -= 1
        # A path of one slot holds no pair, but still counts towards that slot.
        base.weights[owner] = nodes[node, COUNT]
        owner += lines > before
    return lines, owner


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
        base.cursors[path, 0] = baskets
        baskets += base.weights[path]
    words = (baskets + 63) >> 6
    for word in range(slots * words):
        bits[word] = 0
    for line in range(lines):
        path = base.owners[line]
        bit, left = np.int64(base.cursors[path, 0]), np.int64(base.weights[path])
        while left:
            run = min(left, 64 - (bit & 63))
            ones = ~np.uint64(0) >> np.uint64(64 - run)
            bits[base.slots[line] * words + (bit >> 6)] |= ones << np.uint64(bit & 63)
            bit += run
            left -= run
    return words


@inlined
def _record(records: Ints, used: int, item: int, count: int, size: int, free: int) -> int:
    records[used, ITEM], records[used, COUNT] = item, count
    records[used, SIZE], records[used, FREE] = size, free
    return used + 1


@helper
def _grow_matrix(
    scratch: Scratch, slots: int, words: int, size: int, free: int, max_size: int,
    min_count: int, floor: NDArray[np.int64], records: Ints, used: int,
) -> tuple[int, int]:  # fmt: skip
    """Search a bit matrix whose rows are itemsets of `size`. Returns records used, and status."""
    rows, bits, frames = scratch.rows, scratch.bits, scratch.frames
    width = np.uint64(words)
    shallowest = size
    first, row, end = 0, 0, slots
    while True:
        if row == end:
            if size == shallowest or floor[0] < 0:
                return used, DONE
            size -= 1
            first, row, end, free = (
                frames[size, 0],
                frames[size, 1],
                frames[size, 2],
                frames[size, 3],
            )
            continue
        if used + row - first + 1 > len(records):
            return used, NO_RECORDS
        if end + row - first > len(rows) or (end + row - first) * words > len(bits):
            return used, NO_ROOM
        own, count, top, now_free = used, rows[row, COUNT], end, free
        used = _record(records, used, rows[row, ITEM], count, size, free)
        for other in range(first, row if size < max_size else first):
            a, b, out = np.uint64(row * words), np.uint64(other * words), np.uint64(top * words)
            shared = 0
            for word in range(width):
                both = bits[a + word] & bits[b + word]
                bits[out + word] = both
                shared += popcount(both)
            if shared == count:
                used = _record(records, used, rows[other, ITEM], 0, size, 0)
                now_free += 1
            else:
                rows[top, ITEM], rows[top, COUNT] = rows[other, ITEM], shared
                top += shared >= min_count
        records[own, FREE] = now_free
        row += 1
        if top > end:
            frames[size, 0], frames[size, 1], frames[size, 2], frames[size, 3] = (
                first,
                row,
                end,
                free,
            )
            size += 1
            first, row, end, free = end, end, top, now_free


@helper
def _grow_item(
    tree: Trees, item: int, max_size: int, floor: NDArray[np.int64], stack: Trees, base: Base,
    scratch: Scratch, records: Ints, used: int,
) -> tuple[int, int]:  # fmt: skip
    """Record every frequent itemset whose rarest item is this one."""
    counts, kept, frames = scratch.counts, scratch.kept, scratch.frames
    size, free = np.int64(1), np.int64(0)  # Not literals, or each callee would compile twice.
    first, head, end = np.int64(0), item, item + 1  # The heads of the tree being read.
    head_top = node_top = path_top = np.int64(0)  # What the stack of conditional trees has in use.
    while True:
        min_count = floor[0]
        if min_count < 0 or (head == end and size == 1):
            return used, DONE
        if head == end:
            size -= 1
            first, head, end, free = (
                frames[size, 0],
                frames[size, 1],
                frames[size, 2],
                frames[size, 3],
            )
            head_top, node_top, path_top = frames[size, 4], frames[size, 5], frames[size, 6]
            continue
        trees = tree if size == 1 else stack
        heads = trees.heads
        this, count = head, heads[head, COUNT]
        head += 1
        if count < min_count:
            continue
        if used + head - first > len(records):
            return used, NO_RECORDS
        own, now_free = used, free
        used = _record(records, used, heads[this, ITEM], count, size, free)
        if size == max_size:
            continue

        met, length = _count_base(trees, this, counts, scratch.seen)
        slots = total = np.int64(0)
        for i in range(met):
            slot = scratch.seen[i]
            shared = np.int64(counts[slot])
            counts[slot], scratch.new_slot[slot] = 0, -1
            if shared == count:
                used = _record(records, used, heads[first + slot, ITEM], 0, size, 0)
                now_free += 1
            else:
                kept[slots] = (shared << 32) + slot
                slots += shared >= min_count
                total += shared * (shared >= min_count)
        records[own, FREE] = now_free
        if slots < 2 or size + 1 == max_size:
            for i in range(slots):
                last = heads[first + (kept[i] & 0xFFFFFFFF), ITEM]
                used = _record(records, used, last, kept[i] >> 32, size + 1, now_free)
            continue

        words = (count + 63) >> 6
        nodes = heads[this + 1, FIRST_NODE] - heads[this, FIRST_NODE]
        width = total / count
        by_matrix = slots * slots * (1 + words / 12)
        by_tree = nodes * width * (width + 10) * 1.5
        as_matrix = by_matrix < by_tree and slots * words <= _LARGEST_MATRIX
        room = max(head_top + slots, node_top + length, path_top + length + nodes) + 2
        if room > len(stack.paths) or (as_matrix and slots * words > len(scratch.bits)):
            return used, NO_ROOM
        _sort_descending(kept, slots)
        for i in range(slots):
            slot = kept[i] & 0xFFFFFFFF
            scratch.new_slot[slot] = i
            stack.heads[head_top + i, ITEM] = scratch.rows[i, ITEM] = heads[first + slot, ITEM]
            scratch.rows[i, COUNT] = kept[i] >> 32
        lines, paths = _gather_base(trees, this, scratch.new_slot, base)
        if as_matrix:
            words = _fill_matrix(base, lines, paths, slots, scratch.bits)
            used, status = _grow_matrix(
                scratch, slots, words, size + 1, now_free, max_size, min_count, floor, records, used
            )
            if status != DONE:
                return used, status
            continue
        frames[size, 0], frames[size, 1], frames[size, 2], frames[size, 3] = first, head, end, free
        frames[size, 4], frames[size, 5], frames[size, 6] = head_top, node_top, path_top
        node_top, path_top = build_tree(
            base, lines, paths, slots, stack, head_top, node_top, path_top
        )
        first, head, end = head_top, head_top, head_top + slots
        size, free, head_top = size + 1, now_free, end + 1


@kernel
def grow(
    tree: Trees, first: int, last: int, max_size: int, floor: NDArray[np.int64], stack: Trees,
    base: Base, scratch: Scratch, records: Ints,
) -> tuple[int, int, int, int]:  # fmt: skip
    """Search items `first` to `last`. `floor[0]` is the threshold; below 0 it ends the search.

    Returns the next item to search, the records of the finished items, those records and the
    unfinished item's together, and the status.
    """
    used = np.int64(0)
    for item in range(first, last):
        reached, status = _grow_item(
            tree, item, max_size, floor, stack, base, scratch, records, used
        )
        if status != DONE:
            return item, used, reached, status
        used = reached
        if used > len(records) // 4:
            return item + 1, used, used, DONE
    return last, used, used, DONE
