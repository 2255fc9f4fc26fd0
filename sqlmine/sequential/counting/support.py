"""Counting over all the objects, with one chunk of them in memory at a time.

Every count is a sum over objects, so a candidate that reaches a threshold in k chunks reaches a
k-th of it in one. A first pass nominates those that do, and a second adds up their counts.
"""

import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.sequential.counting.chunks import EventChunks, without_rare_items
from sqlmine.sequential.counting.counter import ChunkCounter, Review
from sqlmine.sequential.levels import Candidates, Patterns
from sqlmine.sequential.model import MOST

_BYTES_PER_NOMINEE = 160


class SupportCounter:
    """Counts patterns in all the objects. `in_hand` counts in the chunk that is in memory."""

    def __init__(self, chunks: EventChunks, threads: int) -> None:
        self.segments, self.room = chunks.segments, chunks.room
        self._chunks, self._threads = chunks, threads
        self._readers = list(chunks.readers)  # The first is that of the chunk in hand.
        self.in_hand = self._load(0)

    def _load(self, chunk: int) -> ChunkCounter:
        columns = without_rare_items(self._readers[chunk]())
        return ChunkCounter(self._chunks, columns, self._threads)

    def _in_turn(self, visit: Callable[[ChunkCounter], None]) -> None:
        visit(self.in_hand)
        for chunk in range(1, len(self._readers)):
            del self.in_hand  # Two need not fit.
            self.in_hand = self._load(chunk)
            visit(self.in_hand)
        self._readers.reverse()

    def items(self) -> Patterns:
        """Every item, as a pattern of its own."""
        counts = np.zeros(len(self.segments), np.int64)
        self._in_turn(lambda counter: _add(counts, slice(None), counter.item_counts()))
        paths = 2 * np.arange(len(self.segments), dtype=np.int32)[:, None] + 1
        return Patterns.first(paths, self.segments, counts)

    def count(self, candidates: Candidates, thresholds: Array, review: Review) -> None:
        """As `ChunkCounter.count`. If the nominees do not fit, the joins go in several batches."""
        if len(self._readers) == 1:
            self.in_hand.count(candidates, thresholds, review)
            return
        while len(candidates.joins):
            joins, rights, end = self._nominate(
                candidates, (thresholds - 1) // len(self._readers) + 1
            )
            if len(joins):
                counts = self._totals(candidates.only(joins, rights))
                reached = counts >= thresholds[candidates.last_items[rights]]
                review(np.column_stack([joins[reached], rights[reached], counts[reached]]))
            waiting = candidates.joins[:end], candidates.left_strengths[:end]
            candidates = replace(candidates, joins=waiting[0], left_strengths=waiting[1])

    def _nominate(self, candidates: Candidates, thresholds: Array) -> tuple[Array, Array, int]:
        """Each nominee's join and right pattern, and the number of joins that have to wait."""
        nominees = _Nominees(len(candidates.last_items), self.room // _BYTES_PER_NOMINEE)
        self._in_turn(
            lambda counter: counter.count(
                candidates, thresholds, nominees.add, lambda: nominees.first_join
            )
        )
        joins, rights = np.divmod(nominees.settled(), len(candidates.last_items))
        return joins, rights, nominees.first_join

    def counts_of(self, paths: Array) -> Array:
        """The counts of any patterns of one size."""
        rows, last_items = np.arange(len(paths)), paths[:, -1] >> 1
        if paths.shape[1] == 1:
            return np.take(self.items().counts, last_items)
        joins = np.column_stack([rows, paths[:, -1] & 1, rows, rows + 1])
        return self._totals(Candidates.unbounded(paths[:, :-1].copy(), last_items, joins))

    def _totals(self, candidates: Candidates) -> Array:
        """The counts of candidates that each have a right pattern of their own, in that order."""
        totals = np.zeros(len(candidates.last_items), np.int64)
        thresholds = np.ones(len(self.segments), np.int64)
        self._in_turn(
            lambda counter: counter.count(
                candidates, thresholds, lambda found: _add(totals, found[:, 1], found[:, 2])
            )
        )
        return totals


def _add(totals: Array, places: Array | slice, counts: Array) -> None:
    totals[places] += np.minimum(counts, MOST - totals[places])


class _Nominees:
    """The candidates that the first pass nominates. To stay near `most` of them, it drops those
    of the joins before `first_join`, which are left for a later batch.
    """

    def __init__(self, right_count: int, most: int) -> None:
        self.first_join = 0
        self._width, self._most = right_count, max(most, 1)
        self._keys, self._held = [np.empty(0, np.int64)], 0
        self._lock = threading.Lock()

    def add(self, found: Array) -> None:
        with self._lock:
            self._keys.append(found[:, 0] * self._width + found[:, 1])
            self._held += len(found)
            if self._held > 2 * self._most:
                self.settled()

    def settled(self) -> Array:
        """Each nominee once and in order, as join * right_count + right pattern."""
        keys = np.sort(np.concatenate(self._keys))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        if len(keys) > self._most:
            self.first_join = max(self.first_join, int(keys[-self._most]) // self._width)
        keys = keys[keys >= self.first_join * self._width]
        self._keys, self._held = [keys], len(keys)
        return keys
