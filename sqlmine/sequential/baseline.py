"""Counting rules against each object's own history, one chunk of objects at a time.

Every figure but the median is a sum over objects, so DuckDB adds up the chunks' rows.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sqlmine.engine import arrays, loops
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.sequential.counting import following, history, pairs
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.chunks import EventChunks

_BATCH = 100_000  # Rules or pairs that are held at once.
_GAPS = 500_000  # Held at once, besides those of one rule.
_PAIR_COLUMNS = ("antecedent", "consequent", "count", "followed", "excess", "squares")


class _RuleBatch(NamedTuple):
    """Some consecutive rules, as counted in one chunk."""

    ids: Array
    sums: Array  # By rule: `following.SUMS`, each in two parts.
    gaps: Array  # Of each followed occasion, in the order of rule and gap.

    @property
    def followed(self) -> Array:
        return self.sums[:, following.FOLLOWED, 0]


class HistoryBaseline:
    """Counts how often rules hold, and how often they would if each object were shuffled.

    No rule with a z score under `least_z` is significant, which saves work on most.
    """

    def __init__(self, work: Workspace, chunks: EventChunks, least_z: float) -> None:
        self._work, self._events = work, chunks
        self._chunks = range(len(chunks.readers))
        self._is_whole = len(chunks.readers) == 1  # Else no chunk alone can rule anything out.
        self._least_z = least_z if self._is_whole else -np.inf
        self._in_hand: dict[int, history.History] = {}

    def _history(self, chunk: int) -> history.History:
        if chunk not in self._in_hand:
            self._in_hand.clear()  # Two need not fit.
            events = self._events
            self._in_hand[chunk] = history.build(
                events.readers[chunk](), len(events.segments), events.limits
            )
        return self._in_hand[chunk]

    def pairs(self, floors: list[int]) -> tuple[Table, Table]:
        """Every pair that may be frequent and significant, and its items' counts.

        `floors` is by segment. The first table has `_PAIR_COLUMNS`, in a row for each pair and
        chunk. The second has code and count.
        """
        counts = np.zeros(len(self._events.segments), np.int64)
        least_counts = np.array(floors, np.int64)[self._events.segments] * self._is_whole

        def frames(chunk: int) -> Iterator[Any]:
            past = self._history(chunk)
            held = pairs.holdings(past)
            counts[:] += np.bincount(held.items, minlength=len(counts))
            loops.expect(int(np.diff(held.firsts).max(initial=0)) * len(held.events))
            item = 0
            while item < len(counts):
                found = np.empty((_BATCH + len(counts), len(_PAIR_COLUMNS)))
                item, rows = pairs.count_pairs(past, held, item, least_counts, self._least_z, found)
                whole, real = found[:rows, :4].T.astype(np.int32), found[:rows, 4:].T
                yield arrays.frame(**dict(zip(_PAIR_COLUMNS, [*whole, *real], strict=True)))

        found = self._work.store(frame for chunk in self._chunks for frame in frames(chunk))
        return found, self._work.store([arrays.frame(code=np.arange(len(counts)), count=counts)])

    def figures(self, rules: Table) -> Sql:
        """One row per rule: `id`, the columns of `following.SUMS`, and `median_gap`.

        `rules` has `id`, from 0, and `codes`: two elements of item codes, from 1.
        """
        work = self._work
        parts = work.store(map(_with_middle_gaps, self._batches(rules, self._least_z)))
        sums = subquery(
            "sequential/baseline.sums",
            parts=parts,
            names=following.SUMS,
            scale=following.SCALE,
        )
        middles = sums
        if not self._is_whole:
            sums = subquery("engine/tables.select", relation=work.materialise(sums))
            gaps = work.store(
                self._clipped_gaps(batch, sums) for batch in self._batches(rules, np.inf)
            )
            middles = subquery("sequential/baseline.middles", gaps=gaps)
        unit = self._events.limits.unit
        return subquery("sequential/baseline.figures", sums=sums, middles=middles, unit=unit)

    def _batches(self, rules: Table, least_z: float) -> Iterator[_RuleBatch]:
        """The rules as counted in each chunk. Even with no rules, each chunk gives a batch."""
        for chunk in self._chunks:
            for first in range(0, max(rules.row_count, 1), _BATCH):
                sides = self._work.arrow(
                    "sequential/baseline.sides", rules=rules, first=first, rows=_BATCH
                )
                past = self._history(chunk)
                yield from self._count(past, first, *arrays.from_lists(sides[0]), least_z)

    def _count(
        self, past: history.History, first: int, sides: Array, items: Array, least_z: float
    ) -> Iterator[_RuleBatch]:
        """Rules from the id `first` on, in batches whose gaps fit. See `following.count_rules`."""
        sums = np.zeros((len(sides) // 2, len(following.SUMS), 2), np.int64)
        gaps = np.empty(len(past.objects) + _GAPS)
        loops.expect(int(np.diff(past.offsets)[items].sum()))
        start = 0
        while True:
            end = following.count_rules(past, items, sides, least_z, start, sums, gaps)
            bounds = [0, *np.cumsum(sums[start:end, following.FOLLOWED, 0]).tolist()]
            for low, high in pairwise(bounds):
                gaps[low:high].sort()
            yield _RuleBatch(first + np.arange(start, end), sums[start:end], gaps[: bounds[-1]])
            if (start := end) == len(sums):
                return

    def _clipped_gaps(self, batch: _RuleBatch, sums: Sql) -> Any:
        """A row for each rule and gap, with its `occasions`.

        A rule's median lies between the least and the greatest of its chunks' medians. Moving
        the gaps beyond those up to them leaves it as it is, and leaves few distinct gaps.
        """
        first, rows = int(batch.ids[:1].sum()), len(batch.ids)
        bounds = self._work.arrow("sequential/baseline.bounds", sums=sums, first=first, rows=rows)
        ids, lows, highs = (
            np.repeat(column, batch.followed) for column in (batch.ids, *arrays.whole(bounds))
        )
        gaps = batch.gaps.clip(lows, highs)
        starts = np.flatnonzero((np.diff(ids, prepend=-1) != 0) | (np.diff(gaps, prepend=0) != 0))
        return arrays.frame(
            id=ids[starts], gap=gaps[starts], occasions=np.diff(starts, append=len(ids))
        )


def _with_middle_gaps(batch: _RuleBatch) -> Any:
    """A row for each rule: its sums, and the two gaps whose mean is the median, if it has any."""
    followed = batch.followed
    starts, gaps = np.cumsum(followed) - followed, np.append(batch.gaps, 0)
    return arrays.frame(
        id=batch.ids,
        **{name: batch.sums[:, row, 0] for row, name in enumerate(following.SUMS)},
        **{f"{name}_fraction": batch.sums[:, row, 1] for row, name in enumerate(following.SUMS)},
        low_gap=gaps[starts + (followed - 1) // 2],
        high_gap=gaps[starts + followed // 2],
    )
