"""The baskets in memory, for compiled.py.

They are read in parts that fit in memory, as lists of keys. A part is turned into bits in blocks
that fit in the processor's cache, with a row for each key and a bit for each basket.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sqlmine.baseline import kernels
from sqlmine.baseline.kernels import BasketLists, Block
from sqlmine.baseline.lines import KeyedLines
from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.workspace import Workspace

_BYTES_PER_LINE = 32
_FEWEST_LINES = 20_000
_BLOCK_BYTES = 8 << 20  # A block's bits stay in the processor's cache.
_FEWEST_WORDS, _MOST_WORDS = 16, 2048


@dataclass(frozen=True)
class LoadedPart:
    baskets: range
    part: BasketLists
    widths: Array  # Per basket.
    held: Array  # Per key: the baskets that hold it, if it is a product.


class BasketParts:
    """All the lines, in parts that fit in memory. A single part is read only once."""

    def __init__(self, work: Workspace, lines: KeyedLines, is_product: Array, span: int) -> None:
        self._work, self._lines, self._is_product = work, lines, is_product
        room = max(work.budget.spare // 2 // _BYTES_PER_LINE, _FEWEST_LINES)
        step = math.ceil(span / math.ceil(lines.row_count / room))
        self._ranges = [range(first, min(first + step, span)) for first in range(0, span, step)]
        self.bytes = min(lines.row_count, room) * _BYTES_PER_LINE
        self._only = self._read(self._ranges[0]) if len(self._ranges) == 1 else None

    def __iter__(self) -> Iterator[LoadedPart]:
        return (self._only or self._read(baskets) for baskets in self._ranges)

    def _read(self, baskets: range) -> LoadedPart:
        values = {"lines": self._lines.relation, "first": baskets.start, "end": baskets.stop}
        (lines,) = arrays.whole(self._work.arrow("baseline/compiled.lines", **values))
        lines.sort()
        part = BasketLists(np.zeros(len(baskets) + 1, np.int64), np.empty(len(lines), np.int32))
        widths, held = np.zeros(len(baskets), np.int32), np.zeros(len(self._is_product), np.int64)
        kernels.split(lines, part, self._is_product, widths, held)
        return LoadedPart(baskets, part, widths, held)


def block_words(rows: int) -> int:
    """The length of a block's rows, in words of 64 baskets."""
    return min(max(_BLOCK_BYTES // 8 // rows, _FEWEST_WORDS), _MOST_WORDS)


def by_cell(part: BasketLists, cells: Array, row_of: Array, bits: Array) -> Iterator[Block]:
    """A part's baskets in the order of their cells. Each block overwrites the one before."""
    present = np.flatnonzero(cells >= 0)
    ordered = np.sort(cells[present].astype(np.int64) << 32 | present)
    baskets, cells = ordered & 0xFFFFFFFF, ordered >> 32
    firsts = np.flatnonzero(np.diff(cells, prepend=-1))
    sizes = np.diff(firsts, append=len(cells))
    run_starts = np.concatenate([[0], np.cumsum((sizes + 63) >> 6)])
    places = np.arange(len(cells)) + np.repeat(64 * run_starts[:-1] - firsts, sizes)
    for low in range(0, run_starts[-1], bits.shape[1]):
        high = low + bits.shape[1]
        own = slice(*np.searchsorted(places, [64 * low, 64 * high]))
        outlines = _fill(part, baskets[own], places[own] - 64 * low, row_of, bits)
        starts = run_starts.clip(low, high) - low
        runs = np.flatnonzero(np.diff(starts))
        yield Block(bits, outlines, starts[runs[0] : runs[-1] + 2], cells[firsts[runs]])


def in_order(part: BasketLists, row_of: Array, bits: Array) -> Iterator[slice]:
    """Fill `bits` with a part's baskets as they lie, and yield which those are."""
    total, size = len(part.starts) - 1, 64 * bits.shape[1]
    for low in range(0, total, size):
        baskets = np.arange(low, min(low + size, total))
        _fill(part, baskets, baskets - low, row_of, bits)
        yield slice(low, low + len(baskets))


def _fill(part: BasketLists, baskets: Array, places: Array, row_of: Array, bits: Array) -> Array:
    """Overwrite `bits` with these baskets, and return `Block.outlines`."""
    outlines = np.zeros(len(bits), np.uint64)
    bits.fill(0)
    kernels.fill(part, baskets, places, row_of, bits, outlines)
    return outlines
