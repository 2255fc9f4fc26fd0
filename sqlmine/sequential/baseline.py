"""Counting rules against each object's own history, one chunk of objects at a time.

Every figure but the median is a sum over objects, so the chunks' figures add up.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.sequential.counting import following, history, pairs
from sqlmine.sequential.counting.chunks import EventChunks

_BATCH = 100_000  # Rules or pairs that are held at once.
_GAPS = 500_000  # Held at once, besides those of one rule.


class HistoryBaseline:
    """Counts how often rules hold, and how often they would if each object were shuffled."""

    def __init__(self, work: Workspace, chunks: EventChunks) -> None:
        self._work, self._events = work, chunks
        self._chunks = range(len(chunks.readers))
        self._in_hand: dict[int, history.History] = {}

    def _history(self, chunk: int) -> history.History:
        if chunk not in self._in_hand:
            self._in_hand.clear()  # Two need not fit.
            events = self._events
            self._in_hand[chunk] = history.build(
                events.readers[chunk](), len(events.segments), events.limits
            )
        return self._in_hand[chunk]

    def pairs(self, floors: list[int], least_z: float) -> tuple[Table, Table]:
        """Every pair that may reach its segment's floor and this z score, and its items' counts.

        The first table has `pairs.COLUMNS`, in a row for each pair and chunk. The second has code
        and count.
        """
        counts = np.zeros(len(self._events.segments), np.int64)
        least = np.array(floors, np.int64)[self._events.segments], least_z
        if len(self._chunks) > 1:  # No chunk alone can rule anything out.
            least = np.zeros_like(counts), -np.inf

        def frames(chunk: int) -> Iterator[Any]:
            past, item = self._history(chunk), 0
            while item < len(counts):
                found = np.empty((_BATCH + len(counts), len(pairs.COLUMNS)))
                item, rows = pairs.count_pairs(past, item, *least, counts, found)
                whole, real = found[:rows, :4].T.astype(np.int32), found[:rows, 4:].T
                yield arrays.frame(**dict(zip(pairs.COLUMNS, [*whole, *real], strict=True)))

        found = self._work.store(frame for chunk in self._chunks for frame in frames(chunk))
        return found, self._work.store([arrays.frame(code=np.arange(len(counts)), count=counts)])

    def figures(self, rules: Table) -> Table:
        """One row per rule: `id`, the columns of `following.SUMS`, and `middle_gap`, the median.

        `rules` has `id`, from 0, and `codes`: two elements of item codes, from 1.
        """
        firsts = range(0, max(rules.row_count, 1), _BATCH)
        return self._work.store(self._figures(rules, first) for first in firsts)

    def _figures(self, rules: Table, first: int) -> Any:
        batch = self._work.arrow("sequential/rules.sides", rules=rules, first=first, rows=_BATCH)
        sides, items = arrays.from_lists(batch[0])
        sums = np.zeros((len(sides) // 2, len(following.SUMS), 2), np.int64)
        lows, highs = np.full((2, len(sums)), np.nan)  # The middle two gaps, or bounds on them.
        for ids, lengths, gaps in self._count(sides, items, sums):
            starts = np.cumsum(lengths) - lengths
            lows[ids] = np.fmin(lows[ids], gaps[starts + (lengths - 1) // 2])
            highs[ids] = np.fmax(highs[ids], gaps[starts + lengths // 2])
        if len(self._chunks) > 1 and len(sums):
            again = self._count(sides, items, np.zeros_like(sums))
            clipped = self._work.store(_clipped(*each, lows, highs) for each in again)
            ids, *middles = arrays.whole(self._work.arrow("sequential/rules.middles", gaps=clipped))
            lows[ids], highs[ids] = middles
            self._work.release(clipped)
        totals = sums[:, :, 0] + sums[:, :, 1] / following.SCALE
        return arrays.frame(
            id=first + np.arange(len(sums)),
            middle_gap=(lows + highs) / 2 / self._events.limits.unit,
            **dict(zip(following.SUMS, totals.T, strict=True)),
        )

    def _count(
        self, sides: Array, items: Array, sums: Array
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Add to `sums`, as `following.count_rules` does. Yields, for as much of a chunk as fits:
        the rules that have gaps, how many each has, and those gaps, sorted within each rule.
        """
        for chunk in self._chunks:
            past, start = self._history(chunk), 0
            gaps, lengths = np.empty(len(past.objects) + _GAPS), np.zeros(len(sums), np.int64)
            while start < len(sums):
                end = following.count_rules(past, items, sides, start, sums, lengths, gaps)
                ids = start + np.flatnonzero(lengths[start:end])
                bounds = [0, *np.cumsum(lengths[ids]).tolist()]
                for low, high in pairwise(bounds):
                    gaps[low:high].sort()
                yield ids, lengths[ids], gaps[: bounds[-1]]
                start = end
            del past


def _clipped(ids: Array, lengths: Array, gaps: Array, lows: Array, highs: Array) -> Any:
    """A row for each rule and gap, with its `occasions`.

    A rule's median lies between the least and the greatest of its chunks' medians. Moving the gaps
    beyond those up to them leaves it as it is, and leaves few distinct gaps.
    """
    ids = np.repeat(ids, lengths)
    gaps = gaps.clip(lows[ids], highs[ids])
    starts = np.flatnonzero((np.diff(ids, prepend=-1) != 0) | (np.diff(gaps, prepend=0) != 0))
    return arrays.frame(
        id=ids[starts], gap=gaps[starts], occasions=np.diff(starts, append=len(ids))
    )
