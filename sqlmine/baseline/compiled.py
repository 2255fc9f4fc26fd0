"""Counting the strata in compiled code: the same rows as in_sql.py gives, many times faster.

The tests are taken a batch at a time. Each batch goes through all the baskets, which blocks.py
lays out as bits, and kernels.py counts.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.baseline import blocks, kernels
from sqlmine.baseline.kernels import ProbeBatch, Scratch, SetArrays
from sqlmine.baseline.lines import KeyedLines
from sqlmine.baseline.strata import Strata
from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace

# For one batch of tests. It grows with the baskets, since each batch goes through them all.
_BYTES_PER_BLOCK = 100 << 20
_TASKS_PER_THREAD = 4
_BATCH = 1 << 18  # Rows to fetch at a time.


class CompiledCounter:
    def __init__(self, work: Workspace, lines: KeyedLines) -> None:
        self._work = work
        self._span = work.value("baseline/compiled.span", baskets=lines.traits or lines.relation)
        ranks, keys, weights = arrays.whole(
            work.arrow("baseline/compiled.terms", terms=lines.terms)
        )
        self._terms = np.searchsorted(ranks, np.arange(lines.key_count + 1)), keys, weights
        is_product = np.zeros(lines.key_count, np.uint8)
        is_product[keys[keys == ranks]] = 1
        self._parts = blocks.BasketParts(work, lines, is_product, self._span)

    def widths(self) -> tuple[Name | Sql, Name | Sql]:
        held = np.zeros(len(self._terms[0]) - 1, np.int64)

        def frames() -> Iterator[Any]:
            for read in self._parts:
                held[:] += read.held
                filled = np.flatnonzero(np.diff(read.part.starts))
                yield arrays.frame(basket=filled + read.baskets.start, width=read.widths[filled])

        with self._work.budget.lending(self._parts.bytes):
            widths = self._work.store(frames())
        return widths, self._work.register(arrays.frame(rank=np.arange(len(held)), held=held))

    def sums(self, strata: Strata, tests: Table, sets: Table) -> Table:
        work = self._work
        cells, customers = np.full(self._span, -1, np.int32), np.zeros(self._span, np.int32)
        for batch in work.arrow_batches("engine/tables.select", _BATCH, relation=strata.cells):
            baskets, *values = arrays.columns(batch)
            cells[baskets], customers[baskets] = values
        table = work.arrow("baseline/compiled.sets", sets=sets, segments=strata.segments)
        sweep = _Sweep(work, self._parts, strata, *_sets(table, *self._terms), cells, customers)
        step = min(sweep.tests_at_once, tests.row_count)
        held = self._parts.bytes + cells.nbytes + customers.nbytes + step * sweep.bytes_per_test
        fetched = step * (_BATCH // step + 1)  # A statement costs as much as a small batch.

        def sums(first: int) -> Any:
            some = work.arrow(
                "baseline/compiled.tests", tests=tests, first=first, end=first + fetched
            )
            starts = range(0, len(some), step)
            return pa.concat_tables(sweep.sums(some.slice(start, step)) for start in starts)

        with work.budget.lending(held):
            return work.store(map(sums, range(0, tests.row_count, fetched)))


def _sets(table: Any, term_starts: Array, keys: Array, weights: Array) -> tuple[SetArrays, Array]:
    """The sets, and their ids, which ascend."""
    starts, ranks = arrays.from_lists(table["keys"])
    ids, segments, first, last, by_width = arrays.whole(table.drop_columns("keys"))
    segment_of = np.zeros(len(term_starts) - 1, np.int64)  # Per key, if a set needs it.
    segment_of[ranks] = np.repeat(segments, np.diff(starts))
    segment_of[keys] = np.repeat(segment_of, np.diff(term_starts))
    # No basket is in two segments, so the segments share the rows.
    needed = np.flatnonzero(segment_of)
    needed = needed[np.argsort(segment_of[needed], kind="stable")]
    row_of = np.zeros(len(segment_of), np.int32)
    firsts = np.searchsorted(segment_of[needed], segment_of[needed])
    row_of[needed] = 2 + np.arange(len(needed)) - firsts
    row_of[0] = 1
    starts = starts.astype(np.int64)
    return SetArrays(starts, ranks, first, last, by_width, term_starts, keys, weights, row_of), ids


class _Sweep:
    """A pass through all the baskets, for one batch of tests."""

    def __init__(
        self, work: Workspace, parts: blocks.BasketParts, strata: Strata, sets: SetArrays,
        ids: Array, cells: Array, customers: Array,
    ) -> None:  # fmt: skip
        self._threads, self._parts, self._strata = work.budget.threads, parts, strata
        self._sets, self._ids, self._cells, self._customers = sets, ids, cells, customers
        rows = int(sets.row_of.max()) + 1
        self._bits = np.empty((rows, blocks.block_words(rows)), np.uint64)
        self._stratum_count = int((sets.last_cells - sets.first_cells).max()) + 1
        self.bytes_per_test = 160 + 4 * 4 * self._stratum_count  # Its probes, and their sets.
        wanted = _BYTES_PER_BLOCK * (len(cells) // (64 * self._bits.shape[1]) + 1)
        self.tests_at_once = min(wanted, work.budget.spare // 2) // self.bytes_per_test + 1
        weights = np.diff(np.cumsum([0, *sets.term_weights])[sets.term_starts])
        self._deepest = int(np.add.reduceat(weights[sets.ranks], sets.starts[:-1]).max())

    def sums(self, tests: Any) -> Any:
        """An Arrow table of each test's number and its sums."""
        numbers, *ids = arrays.whole(tests)
        antecedents, given, outcome = np.searchsorted(self._ids, ids)
        firsts = np.flatnonzero(np.diff(antecedents, prepend=-1))
        probes, probe_of = np.unique(
            np.stack([antecedents, given, outcome]) | antecedents << 32, return_inverse=True
        )
        batch = ProbeBatch(
            antecedents=antecedents[firsts],
            probe_starts=np.searchsorted(probes, np.append(antecedents[firsts] << 32, 2**62)),
            probe_sets=probes & 0xFFFFFFFF,
            counts=np.zeros((len(probes), self._stratum_count), np.int32),
            test_starts=np.append(firsts, len(numbers)),
            own=probe_of[0, firsts],
            given=probe_of[1],
            outcome=probe_of[2],
        )
        self._count(batch, probes >> 32)
        expected, variance, squares = np.zeros((3, len(numbers)), np.int64)
        self._share(batch, partial(kernels.add_up, float(self._strata.scale), expected, variance))
        if self._strata.by_customer:
            squares = self._squares(batch)
        return arrays.frame(test=numbers, expected=expected, variance=variance, squares=squares)

    def _count(self, batch: ProbeBatch, antecedents: Array) -> None:
        """Fill in the probes' counts: each set's by cell, and then what its antecedent moves."""
        segments = self._sets.first_cells[antecedents].astype(np.int64)
        _, distinct, same_as = np.unique(
            segments << 32 | batch.probe_sets, return_index=True, return_inverse=True
        )
        by_cell = batch._replace(
            antecedents=antecedents[distinct],
            probe_starts=np.arange(len(distinct) + 1),
            probe_sets=batch.probe_sets[distinct],
            counts=np.zeros((len(distinct), self._stratum_count), np.int32),
        )
        for read in self._parts:
            cells = self._cells[read.baskets.start : read.baskets.stop]
            for block in blocks.by_cell(read.part, cells, self._sets.row_of, self._bits):
                self._share(by_cell, partial(kernels.count_cells, self._sets, block))
                self._share(batch, partial(kernels.count_moves, self._sets, block))
        self._share(batch, partial(kernels.add_cells, by_cell.counts, same_as))

    def _squares(self, batch: ProbeBatch) -> Array:
        """Each test's sum of its customers' squared excesses."""
        tally = np.zeros((len(batch.given), 3), np.int64)
        scale, square_scale = float(self._strata.scale), float(self._strata.square_scale)
        add = partial(kernels.add_customers, self._sets, self._bits, scale, square_scale, tally)
        for read in self._parts:
            baskets = slice(read.baskets.start, read.baskets.stop)
            cells, customers = self._cells[baskets], self._customers[baskets]
            for own in blocks.in_order(read.part, self._sets.row_of, self._bits):
                self._share(batch, partial(add, cells[own], customers[own]))
        last = tally[:, 1] / scale
        squares: Array = tally[:, 2] + (last * last * square_scale + 0.5).astype(np.int64)
        return squares

    def _share(self, batch: ProbeBatch, do: Callable[..., None]) -> None:
        """Share a batch's antecedents among the threads, in runs with about as many probes."""
        words, depth = self._bits.shape[1], self._deepest + 1
        pairs = max(words * max(depth, 64), self._stratum_count) + 1

        def worker() -> Callable[[tuple[int, int]], None]:
            bits = np.empty((depth + 1, words), np.uint64)
            room = Scratch(bits[0], bits[1:], np.empty((pairs, 2), np.int64))
            return lambda task: do(batch, *task, room)

        goals = np.linspace(0, batch.probe_starts[-1], self._threads * _TASKS_PER_THREAD + 1)
        cuts = sorted(set(np.searchsorted(batch.probe_starts, goals).tolist()))
        share(pairwise(cuts), self._threads, worker)
