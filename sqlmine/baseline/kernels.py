"""The loops of compiled.py. They give the same whole numbers as count.sql and sums.sql."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from sqlmine.engine.compile import helper, kernel, popcount, prefetch, signed, unsigned

Array = NDArray[Any]
_ONE, _LONG_RUN = unsigned(1), unsigned(8)


class BasketLists(NamedTuple):
    """Baskets with consecutive numbers. Basket i of them has keys[starts[i]:starts[i + 1]]."""

    starts: Array
    keys: Array


class SetArrays(NamedTuple):
    """Set i has ranks[starts[i]:starts[i + 1]]. Each rank has a run of terms in the same way."""

    starts: Array
    ranks: Array
    first_cells: Array  # Per set: the range of its segment's cells.
    last_cells: Array
    by_width: Array  # 1 or, if a set takes up none of a basket's width, 0.
    term_starts: Array
    term_keys: Array
    term_weights: Array
    row_of: Array  # Per key: its row of a block. Row 0 takes the keys that no set needs.


class Block(NamedTuple):
    """Some baskets as bits. A run is the words of one cell."""

    bits: Array  # By row and word. Row 1 has a bit for every basket.
    run_starts: Array
    run_cells: Array


class ProbeBatch(NamedTuple):
    """The tests of some antecedents. A probe is an antecedent with one set that its tests name."""

    antecedents: Array
    probe_starts: Array  # Per antecedent.
    probe_sets: Array
    counts: Array  # By probe and stratum, from its segment's first: the baskets with the set.
    test_starts: Array  # Per antecedent.
    own: Array  # Per antecedent: the probe of itself.
    given: Array  # Per test: its probes.
    outcome: Array


@kernel
def split(lines: Array, part: BasketLists, is_product: Array, widths: Array, held: Array) -> None:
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
def fill(part: BasketLists, baskets: Array, places: Array, row_of: Array, bits: Array) -> None:
    last = len(baskets) - 1
    for i in range(len(baskets)):
        prefetch(part.starts, baskets[min(i + 16, last)])
        prefetch(part.keys, part.starts[baskets[min(i + 8, last)]])
        word, bit = unsigned(places[i] >> 6), _ONE << unsigned(places[i] & 63)
        bits[1, word] |= bit
        for line in range(unsigned(part.starts[baskets[i]]), unsigned(part.starts[baskets[i] + 1])):
            bits[unsigned(row_of[unsigned(part.keys[line])]), word] |= bit


@kernel
def count(
    sets: SetArrays, block: Block, batch: ProbeBatch, first: int, last: int,
    spare: Array, strata_bits: Array, pieces: Array,
) -> None:  # fmt: skip
    """Add a block's baskets to the counts of these antecedents. The last three are scratch."""
    for a in range(first, last):
        total = _stratify(sets, block, batch.antecedents[a], strata_bits, pieces)
        if not total:
            continue
        low, high = len(spare), 0
        for piece in range(total):
            low, high = min(low, pieces[piece, 0]), max(high, pieces[piece, 0] + pieces[piece, 1])
        for probe in range(batch.probe_starts[a], batch.probe_starts[a + 1]):
            chosen = batch.probe_sets[probe]
            cover = block.bits[sets.row_of[sets.ranks[sets.starts[chosen]]]]
            if sets.starts[chosen + 1] - sets.starts[chosen] > 1:
                _intersect(sets, block.bits, chosen, low, high, spare)
                cover = spare
            counts = batch.counts[probe]
            for piece in range(total):
                word, offset = unsigned(pieces[piece, 0]), unsigned(pieces[piece, 2])
                baskets = popcount(cover[word] & strata_bits[offset])
                for step in range(_ONE, unsigned(pieces[piece, 1])):
                    baskets += popcount(cover[word + step] & strata_bits[offset + step])
                counts[unsigned(pieces[piece, 3])] += baskets


@helper
def _stratify(
    sets: SetArrays, block: Block, antecedent: int, strata_bits: Array, pieces: Array
) -> int:
    """Split each run by how much of the antecedent a basket holds. Returns the number of pieces.

    A piece is its first word, its length, where its bits start in `strata_bits`, and its stratum.
    """
    total, used, first_cell = 0, unsigned(0), sets.first_cells[antecedent]
    last_rank = sets.starts[antecedent + sets.by_width[antecedent]]
    for run in range(len(block.run_cells)):
        if not first_cell <= block.run_cells[run] <= sets.last_cells[antecedent]:
            continue
        start = unsigned(block.run_starts[run])
        length, deepest = unsigned(block.run_starts[run + 1]) - start, 0
        for word in range(length):
            strata_bits[used + word] = block.bits[1, start + word]
        for place in range(sets.starts[antecedent], last_rank):
            rank = sets.ranks[place]
            for term in range(sets.term_starts[rank], sets.term_starts[rank + 1]):
                row, weight = sets.row_of[sets.term_keys[term]], sets.term_weights[term]
                for shift in range(deepest, -1, -1):
                    source, moving = used + unsigned(shift) * length, unsigned(0)
                    for word in range(length):
                        moving |= strata_bits[source + word] & block.bits[row, start + word]
                    if not moving:
                        continue
                    target = source + unsigned(weight) * length
                    for word in range(used + unsigned(deepest + 1) * length, target + length):
                        strata_bits[word] = 0
                    deepest = max(deepest, shift + weight)
                    for word in range(length):
                        moving = strata_bits[source + word] & block.bits[row, start + word]
                        strata_bits[target + word] |= moving
                        strata_bits[source + word] ^= moving
        # A short run goes word by word, since a loop of unforeseeable length costs more.
        step = length if length >= _LONG_RUN else _ONE
        for shift in range(deepest + 1):
            for word in range(unsigned(0), length, step):
                pieces[total, 0], pieces[total, 1], pieces[total, 2] = (
                    start + word,
                    step,
                    used + word,
                )
                pieces[total, 3] = block.run_cells[run] - first_cell - shift
                total += step > _ONE or strata_bits[used + word] != 0
            used += length
    return total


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
    batch: ProbeBatch, first: int, last: int, scale: float, strata: Array, expected: Array,
    variance: Array,
) -> None:  # fmt: skip
    """Each test's sums over the strata that hold its antecedent. `strata` is scratch."""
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
    sets: SetArrays, bits: Array, cells: Array, customers: Array, batch: ProbeBatch, first: int,
    last: int, scale: float, square_scale: float, cover: Array, held: Array, tally: Array,
) -> None:  # fmt: skip
    """Go on through baskets that lie in the order of their customers, as sums.sql does.

    A test's `tally` is its latest customer, that one's excess so far, and the others' squares.
    """
    words = (len(cells) + 63) >> 6
    for a in range(first, last):
        antecedent, total = batch.antecedents[a], 0
        _intersect(sets, bits, antecedent, 0, words, cover)
        for word in range(words):
            rest = cover[word]
            while rest:
                bit = rest & (~rest + _ONE)
                place, shift, rest = 64 * word + popcount(bit - _ONE), 0, rest ^ bit
                for i in range(
                    sets.starts[antecedent], sets.starts[antecedent + sets.by_width[antecedent]]
                ):
                    rank = sets.ranks[i]
                    for term in range(sets.term_starts[rank], sets.term_starts[rank + 1]):
                        if bits[sets.row_of[sets.term_keys[term]], word] & bit:
                            shift += sets.term_weights[term]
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
