"""What the threads have found so far, and the threshold that they share."""

import threading

import numpy as np

from sqlmine.frequent.fpgrowth.layout import Limits, Numbers, Rows
from sqlmine.frequent.fpgrowth.records import Floats, tally
from sqlmine.frequent.model import LARGEST_SIZE, Goal


class Ledger:
    def __init__(self, goal: Goal, limits: Limits) -> None:
        self.goal, self.limits = goal, limits
        self.min_count = goal.min_count
        self.floor = limits.floor  # The kernels read this as they go.
        self.batches: list[tuple[Rows, Floats]] = []  # Records, and their itemsets by size.
        self._sizes = np.zeros(LARGEST_SIZE + 1)
        self._counts, self._ranked = np.empty(0, np.uint32), np.empty(0)  # For `top`.
        self._lock = threading.Lock()

    def stop(self) -> None:
        with self._lock:
            self.floor[0] = -1

    @property
    def stopped(self) -> bool:
        return bool(self.floor[0] < 0)

    def review(self, records: Rows, *, keep: bool) -> None:
        """Raise the threshold, or stop the run, as far as these records show.

        The records of an item that must be searched again are evidence too, but are not kept.
        """
        sizes, ranked = self._tally(records)
        with self._lock:
            if self.goal.top:
                counts = np.concatenate([self._counts, records["count"][ranked > 0]])
                ranked = np.concatenate([self._ranked, ranked[ranked > 0]])
                if self._raise_threshold(counts, ranked, self.goal.top):
                    sizes = self._tally(records)[0]
                if keep:
                    left = counts >= self.min_count
                    self._counts, self._ranked = counts[left], ranked[left]
            if not self.goal.top or self._sizes.sum() + sizes.sum() > self.goal.max_found:
                total = self._recount() if self.goal.top else self._sizes
                self.goal.check(by_size(total + sizes))
            if keep and len(records):
                self.batches.append((records.view(np.uint32).copy().view(records.dtype), sizes))
                self._sizes += sizes

    def settle(self) -> dict[int, int]:
        """The numbers of itemsets by size, now that the threshold is final."""
        sizes = by_size(self._recount() if self.goal.top else self._sizes)
        self.goal.check(sizes, final=True)
        return sizes

    def _raise_threshold(self, counts: Numbers, ranked: Floats, top: int) -> bool:
        if ranked.sum() <= top:
            return False
        order = np.argsort(counts)[::-1]
        first_out = order[np.searchsorted(np.cumsum(ranked[order]), top, side="right")]
        self.min_count = max(self.min_count, int(counts[first_out]) + 1)
        if not self.stopped:
            self.floor[0] = self.min_count
        return True

    def _recount(self) -> Floats:
        self.batches = [(records, self._tally(records)[0]) for records, _ in self.batches]
        self._sizes = sum((sizes for _, sizes in self.batches), np.zeros(LARGEST_SIZE + 1))
        return self._sizes

    def _tally(self, records: Rows) -> tuple[Floats, Floats]:
        sizes, ranked = np.zeros(LARGEST_SIZE + 1), np.empty(len(records) if self.goal.top else 0)
        tally(records, self.min_count, self.goal.max_size, sizes, ranked)
        return sizes, ranked


def by_size(sizes: Floats) -> dict[int, int]:
    return {size: round(number) for size, number in enumerate(sizes.tolist()) if number}
