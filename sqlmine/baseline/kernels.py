"""The loops of compiled.py. They give the same whole numbers as count.sql and sums.sql."""

from typing import NamedTuple

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import (
    Int32Rows,
    Int32s,
    Int64Rows,
    Int64s,
    UInt8s,
    UInt64Rows,
    UInt64s,
    helper,
    inlined,
    kernel,
    lowest_bit,
    popcount,
    prefetch,
    signed,
    unsigned,
)

_ONE = unsigned(1)


class BasketLists(NamedTuple):
    """Baskets with consecutive numbers. Basket i of them has keys[starts[i]:starts[i + 1]]."""

    starts: Int64s
    keys: Int32s


class SetArrays(NamedTuple):
    """Set i has ranks[starts[i]:starts[i + 1]]. Each rank has a run of terms in the same way."""

    starts: Int64s
    ranks: Int32s
    first_cells: Int32s  # Per set: the range of its segment's cells.
    last_cells: Int32s
    by_width: Int32s  # 1 or, if a set takes up none of a basket's width, 0.
    term_starts: Int64s
    term_keys: Int32s
    term_weights: Int32s
    row_of: Int32s  # Per key: its row of a block. Row 0 takes the keys that no set needs.


class Block(NamedTuple):
    """Some baskets as bits. A run is the words of one cell."""

    bits: UInt64Rows  # By row and word. Row 1 has a bit for every basket.
    # By row: bit w % 64 is set if word w holds a basket. It shows where a rare set cannot be.
    outlines: UInt64s
    run_starts: Int64s
    run_cells: Int64s


class ProbeBatch(NamedTuple):
    """The tests of some antecedents. A probe is an antecedent with one set that its tests name."""

    antecedents: Int64s
    probe_starts: Int64s  # Per antecedent.
    probe_sets: Int64s
    counts: Int32Rows  # By probe and stratum, from its segment's first: the baskets with the set.
    test_starts: Int64s  # Per antecedent.
    own: Int64s  # Per antecedent: the probe of itself.
    given: Int64s  # Per test: its probes.
    outcome: Int64s


class Scratch(NamedTuple):
    """What one thread works in."""

    cover: UInt64s  # By word: the baskets that hold a set.
    shifts: UInt64Rows  # By shift and word: the baskets whose stratum is that far under their cell.
    found: Int64Rows  # A list of pairs.


@kernel
def split(
    lines: Int64s, part: BasketLists, is_product: UInt8s, widths: Int32s, held: Int64s
) -> None:
    """Fill a part from sorted lines of basket << 32 | key, and count each line once."""
    kept, latest = 0, -1
    for line in lines:
        if line != latest:
            basket, key, latest = line >> 32, line & 0xFFFFFFFF, line
            part.keys[kept] = key
            part.starts[basket + 1] += 1
            widths[basket] += is_product[key]
            held[key] += is_product[key]
            kept += 1
    for basket in range(len(widths)):
        part.starts[basket + 1] += part.starts[basket]


@kernel
def fill(
    part: BasketLists, baskets: Int64s, places: Int64s, row_of: Int32s, bits: UInt64Rows,
    outlines: UInt64s,
) -> None:  # fmt: skip
    """Set each basket's bit, which is at its place, in the rows of its keys."""
    last = len(baskets) - 1
    for i in range(len(baskets)):
        prefetch(part.starts, baskets[min(i + 16, last)])
        prefetch(part.keys, part.starts[baskets[min(i + 8, last)]])
        word, bit = unsigned(places[i] >> 6), _ONE << unsigned(places[i] & 63)
        mark = _ONE << (word & unsigned(63))
        bits[1, word] |= bit
        outlines[1] |= mark
        for line in range(unsigned(part.starts[baskets[i]]), unsigned(part.starts[baskets[i] + 1])):
            row = unsigned(row_of[unsigned(part.keys[line])])
            bits[row, word] |= bit
            outlines[row] |= mark


@kernel
def count_cells(
    sets: SetArrays, block: Block, batch: ProbeBatch, first: int, last: int, room: Scratch
) -> None:
    """Add a block's baskets to the counts by cell, where each antecedent has one probe."""
    bits, outlines, run_starts, run_cells = block
    for probe in range(first, last):
        if _outline(sets, outlines, batch.probe_sets[probe]) == 0:
            continue
        antecedent = batch.antecedents[probe]
        first_run, last_run = _runs(sets, run_cells, antecedent)
        low, high = run_starts[first_run], run_starts[last_run]
        _intersect(sets, bits, batch.probe_sets[probe], low, high, room.cover)
        for run in range(first_run, last_run):
            baskets = 0
            for word in range(unsigned(run_starts[run]), unsigned(run_starts[run + 1])):
                baskets += popcount(room.cover[word])
            batch.counts[probe, run_cells[run] - sets.first_cells[antecedent]] += baskets


@kernel
def count_moves(
    sets: SetArrays, block: Block, batch: ProbeBatch, first: int, last: int, room: Scratch
) -> None:
    """Move the baskets that hold part of an antecedent from their cell to their stratum.

    A rare antecedent is in few blocks, and costs the others next to nothing.
    """
    bits, outlines, run_starts, run_cells = block
    for a in range(first, last):
        antecedent, total = batch.antecedents[a], 0
        moving = _outline_of_parts(sets, outlines, antecedent)
        if moving == 0:
            continue
        first_run, last_run = _runs(sets, run_cells, antecedent)
        low, high = run_starts[first_run], run_starts[last_run]
        for shift in range(1, _by_shift(sets, bits, antecedent, low, high, room.shifts)):
            for run in range(first_run, last_run):
                present = unsigned(0)
                for word in range(unsigned(run_starts[run]), unsigned(run_starts[run + 1])):
                    present |= room.shifts[shift, word]
                room.found[total, 0], room.found[total, 1] = shift, run
                total += present != 0
        for probe in range(batch.probe_starts[a], batch.probe_starts[a + 1] if total else 0):
            outline = _outline(sets, outlines, batch.probe_sets[probe])
            if moving & outline == 0:
                continue
            _intersect(sets, bits, batch.probe_sets[probe], low, high, room.cover)
            for i in range(total):
                shift, run, baskets = room.found[i, 0], room.found[i, 1], 0
                for word in range(unsigned(run_starts[run]), unsigned(run_starts[run + 1])):
                    baskets += popcount(room.cover[word] & room.shifts[unsigned(shift), word])
                cell = run_cells[run] - sets.first_cells[antecedent]
                batch.counts[probe, unsigned(cell)] -= baskets
                batch.counts[probe, unsigned(cell - shift)] += baskets


@kernel
def add_cells(
    by_cell: Int32Rows, rows: Int64s, batch: ProbeBatch, first: int, last: int, room: Scratch
) -> None:
    """Add to each probe's moves its row of the counts by cell."""
    for probe in range(batch.probe_starts[first], batch.probe_starts[last]):
        counts, staying = batch.counts[probe], by_cell[rows[probe]]
        for stratum in range(unsigned(len(counts))):
            counts[stratum] += staying[stratum]


@inlined
def _outline(sets: SetArrays, outlines: Array, chosen: int) -> int:
    """The words in which a basket may hold a set, marked as in `Block.outlines`."""
    outline = outlines[1]
    for place in range(sets.starts[chosen], sets.starts[chosen + 1]):
        outline &= outlines[sets.row_of[sets.ranks[place]]]
    return unsigned(outline)


@inlined
def _outline_of_parts(sets: SetArrays, outlines: Array, chosen: int) -> int:
    """The same for the baskets that hold any part of it."""
    outline = unsigned(0)
    for place in range(sets.starts[chosen], sets.starts[chosen + 1]):
        rank = sets.ranks[place]
        for term in range(sets.term_starts[rank], sets.term_starts[rank + 1]):
            outline |= outlines[sets.row_of[sets.term_keys[term]]]
    return outline


@helper
def _runs(sets: SetArrays, run_cells: Array, chosen: int) -> tuple[int, int]:
    """The range of a block's runs that are in a set's segment."""
    first = last = 0
    for cell in run_cells:
        first += cell < sets.first_cells[chosen]
        last += cell <= sets.last_cells[chosen]
    return first, last


@helper
def _by_shift(
    sets: SetArrays, bits: Array, antecedent: int, low: int, high: int, shifts: Array
) -> int:
    """Put the baskets of these words in `shifts`, and return how many of its rows that took."""
    words, depth = range(unsigned(low), unsigned(high)), 1
    for word in words:
        shifts[0, word] = bits[1, word]
    for i in range(sets.starts[antecedent], sets.starts[antecedent + sets.by_width[antecedent]]):
        for term in range(sets.term_starts[sets.ranks[i]], sets.term_starts[sets.ranks[i] + 1]):
            row, weight = sets.row_of[sets.term_keys[term]], sets.term_weights[term]
            for shift in range(depth, depth + weight):
                for word in words:
                    shifts[shift, word] = 0
            for shift in range(depth - 1, -1, -1):
                moved = unsigned(0)
                for word in words:
                    moving = shifts[shift, word] & bits[row, word]
                    shifts[shift + weight, word] |= moving
                    shifts[shift, word] ^= moving
                    moved |= moving
                if moved:
                    depth = max(depth, shift + weight + 1)
    return depth


@helper
def _intersect(
    sets: SetArrays, bits: Array, chosen: int, low: int, high: int, cover: Array
) -> None:
    """Set these words of `cover` to the baskets that hold one set."""
    first, last = sets.starts[chosen], sets.starts[chosen + 1] - 1
    row, other = sets.row_of[sets.ranks[first]], sets.row_of[sets.ranks[last]]
    for word in range(unsigned(low), unsigned(high)):
        cover[word] = bits[row, word] & bits[other, word]
    for place in range(first + 1, last):
        row = sets.row_of[sets.ranks[place]]
        for word in range(unsigned(low), unsigned(high)):
            cover[word] &= bits[row, word]


@kernel
def add_up(
    scale: float, expected: Int64s, variance: Int64s, batch: ProbeBatch, first: int, last: int,
    room: Scratch,
) -> None:  # fmt: skip
    """Each test's sums over the strata that hold its antecedent."""
    strata = room.found[:, 0]
    for a in range(first, last):
        own, total = batch.counts[batch.own[a]], 0
        for stratum in range(len(own)):
            strata[total] = stratum
            total += own[stratum] > 0
        for test in range(batch.test_starts[a], batch.test_starts[a + 1]):
            given, outcome = batch.counts[batch.given[test]], batch.counts[batch.outcome[test]]
            mean, spread = 0, 0
            for i in range(total):
                stratum = unsigned(strata[i])
                n, x, y = float(given[stratum]), float(own[stratum]), float(outcome[stratum])
                mean += signed(x * y / n * scale + 0.5)
                spread += signed(x * (n - x) / n * (y * (n - y) / n) / max(n - 1, 1) * scale + 0.5)
            expected[test], variance[test] = mean, spread


@kernel
def add_customers(
    sets: SetArrays, bits: UInt64Rows, scale: float, square_scale: float, tally: Int64Rows,
    cells: Int32s, customers: Int32s, batch: ProbeBatch, first: int, last: int, room: Scratch,
) -> None:  # fmt: skip
    """Go on through baskets that lie in the order of their customers, as sums.sql does.

    A test's `tally` is its latest customer, that one's excess so far, and the others' squares.
    """
    words = (len(cells) + 63) >> 6
    cover, shifts, held = room
    for a in range(first, last):
        antecedent, total = batch.antecedents[a], 0
        _by_shift(sets, bits, antecedent, 0, words, shifts)
        _intersect(sets, bits, antecedent, 0, words, cover)
        for word in range(words):
            while cover[word]:
                bit, shift = lowest_bit(cover[word]), 0
                cover[word] &= cover[word] - _ONE
                while not (shifts[shift, word] >> unsigned(bit)) & _ONE:
                    shift += 1
                place = 64 * word + bit
                if sets.first_cells[antecedent] <= cells[place] <= sets.last_cells[antecedent]:
                    held[total, 0] = place
                    held[total, 1] = cells[place] - sets.first_cells[antecedent] - shift
                    total += 1
        for test in range(batch.test_starts[a], batch.test_starts[a + 1] if total else 0):
            given, outcome = batch.counts[batch.given[test]], batch.counts[batch.outcome[test]]
            _intersect(sets, bits, batch.probe_sets[batch.outcome[test]], 0, words, cover)
            customer, excess, squares = tally[test, 0], tally[test, 1], tally[test, 2]
            for i in range(total):
                place, stratum = held[i, 0], held[i, 1]
                if customers[place] != customer:
                    squares += signed((excess / scale) * (excess / scale) * square_scale + 0.5)
                    customer, excess = customers[place], 0
                is_hit = (cover[place >> 6] >> unsigned(place & 63)) & _ONE
                excess += signed(is_hit) * signed(scale)
                excess -= signed(outcome[stratum] / given[stratum] * scale + 0.5)
            tally[test, 0], tally[test, 1], tally[test, 2] = customer, excess, squares
