"""The steps that SON, sampling and DIC are made of. Each reads the chunks once.

They pass tables of counted sets: `ranks` (ascending), `count` (NULL if the set was ruled out
uncounted), and the `passes` made by then.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.fptree.chunk import Chunk
from sqlmine.frequent.fptree.fetch import bounds_of
from sqlmine.frequent.model import Goal
from sqlmine.plan import sets_that_fit
from sqlmine.thresholds import Histogram, TopK

T = TypeVar("T")


class Chunks(Protocol):
    """The baskets, split at random into chunks of about one size."""

    number: int

    def map(self, task: Callable[[Chunk], T], only: int | None = None) -> Iterator[T]:
        """The task's result for each chunk, or for one, in any order. Both can be pickled."""


class Passes:
    def __init__(self, work: Workspace, chunks: Chunks, goal: Goal) -> None:
        self.work, self.chunks, self.goal = work, chunks, goal
        self.ranks = range(1, goal.vocabulary.row_count + 1)
        self.most = sets_that_fit(work.budget) + len(self.ranks)  # In one chunk, or one batch.
        self._bounds, _ = bounds_of(work, goal)
        self._chunks_read = 0
        self._set_thresholds(goal.min_counts)

    def _set_thresholds(self, min_counts: list[int]) -> None:
        self.min_counts = min_counts
        self._floors = [_floor(min_count, self.chunks.number) for min_count in min_counts]
        self.limits = self.work.table(
            "frequent/passes.limits",
            vocabulary=self.goal.vocabulary,
            min_counts=min_counts,
            floors=self._floors,
        )

    @property
    def made(self) -> float:
        return self._chunks_read / self.chunks.number

    def mine(self, max_size: int, *, only: int | None = None, rarest: range | None = None) -> Table:
        """`items` and `count`: each chunk's sets that reach its floor, with a `rarest` item here.

        More than memory holds, in any chunk, raises TooManyPatterns.
        """
        bounds = self._bounds.at(self._floors)._replace(max_size=max_size)
        task = partial(Chunk.mine, bounds=bounds, most=self.most, roots=rarest)
        return self.work.store(self._read(task, "Mining", only))

    def guess(self, top: int) -> list[int]:
        """Thresholds a little under those that one chunk suggests for `top`."""
        pairs = zip(self.min_counts, self._survey(self._floors, top), strict=True)
        return [max(floor, int((own - 1) * self.chunks.number * 0.9)) for floor, own in pairs]

    def refuse_explosion(self) -> None:
        """Stop if a chunk has too many itemsets even far above its share of the threshold."""
        if not self.goal.top:
            try:
                self._survey([_ceiling(each, self.chunks.number) for each in self.min_counts])
            except TooManyPatterns:
                raise self.goal.too_many(self.goal.max_found) from None

    def count(self, sets: Name | Sql, *, only: int | None = None) -> Table:
        """The rows of `sets`, which have `ranks`, counted in every chunk or in one."""
        numbered = self.work.table("frequent/passes.numbered", sets=sets)
        batches = range(0, max(numbered.row_count, 1), self.most)
        counts = self.work.store(self._count_batch(numbered, first, only) for first in batches)
        counted = self.work.table(
            "frequent/passes.counted", sets=numbered, counts=counts, passes=self.made
        )
        self.work.release(numbered, counts)
        return counted

    def frequent(self, counted: Name | Sql) -> Sql:
        return subquery("frequent/passes.frequent", counted=counted, limits=self.limits)

    def histogram(self, counted: Name | Sql, limits: Table) -> Histogram:
        if not self.goal.top:
            return []
        return self.work.run("frequent/passes.histogram", counted=counted, limits=limits)

    def review(self, counted: Name | Sql) -> list[Level]:
        """Raise the thresholds under `top`, and stop if too many of these sets are frequent."""
        collector = TopK(self.min_counts, self.goal.top)
        if collector.add(self.histogram(counted, self.limits)):
            self._set_thresholds(collector.min_counts)
        rows = self.work.run("frequent/passes.levels", counted=counted, limits=self.limits)
        levels = [
            Level(size, found, formed, pruned, passes=made)
            for size, found, formed, pruned, made in rows
        ]
        self.goal.check({level.size: level.frequent for level in levels})
        return levels

    def border(self, frequent: Name | Sql, known: Name | Sql) -> Table:
        """The negative border: the sets, not `known` yet, whose subsets are all frequent.

        Past the most that a run may find, the rest of it must wait.
        """
        return self.work.table(
            "frequent/border",
            frequent=frequent,
            known=known,
            max_size=self.goal.max_size,
            most=self.goal.max_found + 1,
        )

    def complete(self, *parts: Name | Sql) -> Sql:
        """Count the border until none of it is frequent. The pairs must be settled already."""
        while True:
            counted = union(*parts)
            self.review(counted)
            candidates = self.border(self.frequent(counted), counted)
            if not candidates.row_count:
                return counted
            parts = (*parts, self.count(candidates))

    def _survey(self, min_counts: list[int], top: int | None = None) -> list[int]:
        bounds = self._bounds.at(min_counts)
        task = partial(Chunk.survey, bounds=bounds, most=self.goal.max_found, top=top)
        (thresholds,) = self._read(task, "Surveying", only=0)
        return thresholds

    def _count_batch(self, sets: Table, first: int, only: int | None) -> Any:
        table = self.work.arrow("frequent/passes.batch", sets=sets, first=first, rows=self.most)
        counts = np.zeros(len(table), np.int64)
        if len(table):
            task = partial(Chunk.count, sets=table["ranks"].combine_chunks())
            for part in self._read(task, "Counting candidates in", only):
                counts += part
        return arrays.frame(id=np.arange(first, first + len(table)), count=counts)

    def _read(self, task: Callable[[Chunk], T], doing: str, only: int | None = None) -> Iterator[T]:
        self.work.observer.stage(f"{doing} chunks, pass {int(self.made) + 1}")
        for result in self.chunks.map(task, only):
            self._chunks_read += 1
            yield result


def union(*counted: Name | Sql) -> Sql:
    return subquery("engine/tables.union", relations=counted)


def _floor(min_count: int, chunks: int) -> int:
    """What a chunk is mined at. A set under this in every chunk cannot reach `min_count`.

    It is up to three standard deviations under a chunk's share, so that nearly every frequent set
    shows in every chunk, and need not be counted again.
    """
    share = -(-min_count // chunks)
    is_exact = chunks == 1 or share < 16
    return share if is_exact else math.ceil(max(share * 0.7, share - 3 * math.sqrt(share)))


def _ceiling(min_count: int, chunks: int) -> int:
    """A set with this count in one random chunk is frequent beyond reasonable doubt."""
    share = -(-min_count // chunks)
    return min(min_count, math.ceil(share + 5 * math.sqrt(share) + 5))
