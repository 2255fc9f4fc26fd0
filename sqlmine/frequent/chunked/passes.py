"""The steps that SON, sampling and DIC are made of. Each reads the chunks once.

They pass tables of counted sets: slots (ascending), count (NULL if it was ruled out uncounted),
and the passes made by then.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.fpgrowth.chunk import Chunk
from sqlmine.frequent.fpgrowth.layout import NONE, Numbers
from sqlmine.frequent.model import Goal

T = TypeVar("T")
_BYTES_PER_SET = 200  # With its items, in the copies that are made on its way.
_LEAST_SETS = 200_000


class Chunks(Protocol):
    """The baskets, dealt at random into chunks of about one size."""

    number: int

    def map(self, task: Callable[[Chunk], T], only: int | None = None) -> Iterator[T]:
        """The task's result for each chunk, or for one, in any order. Both can be pickled."""


class Passes:
    def __init__(self, work: Workspace, chunks: Chunks, goal: Goal) -> None:
        self.work, self.chunks, self.goal = work, chunks, goal
        self.slots = goal.vocabulary.row_count
        self.most = (
            max(work.budget.spare // _BYTES_PER_SET, _LEAST_SETS) + self.slots
        )  # Sets at a time.
        self.limits = work.table("frequent/chunked/limits", goal=goal, chunks=chunks.number)
        self._chunks_read = 0

    @property
    def made(self) -> float:
        return self._chunks_read / self.chunks.number

    def _limit(self, column: str) -> Numbers:
        """A column of chunked/limits.sql, by slot."""
        table = self.work.arrow("frequent/chunked/limit", limits=self.limits, column=Sql(column))
        return np.concatenate([np.empty(0, np.uint32), *(each for (each,) in arrays.chunks(table))])

    def mine(self, max_size: int, *, only: int | None = None, rarest: range | None = None) -> Table:
        """Slots and count: each chunk's sets that reach its floor, with their `rarest` slots here.

        More than memory holds, in any chunk, raises TooManyPatterns.
        """
        least = self._limit("floor")
        if rarest:
            least[: rarest.start] = least[rarest.stop :] = NONE
        limits: dict[str, Any] = {"least": least, "reach": self._limit("reach"), "most": self.most}
        task = partial(Chunk.mine, min_count=1, max_size=max_size, **limits)
        return self.work.store(self._read(task, "Mining", only))

    def survey(self, column: str, top: int | None = None) -> int:
        """Search one chunk at the thresholds of this column, for the one that `top` leads to."""
        limits: dict[str, Any] = {"least": self._limit(column), "reach": self._limit("reach")}
        limits |= {"max_size": self.goal.max_size, "most": self.goal.max_found}
        (threshold,) = self._read(partial(Chunk.threshold, top=top, **limits), "Surveying", only=0)
        return threshold

    def count(self, sets: Name | Sql, *, only: int | None = None) -> Table:
        """The rows of `sets`, which have `slots`, counted in every chunk or in one."""
        numbered = self.step("numbered", sets=sets)
        batches = range(0, max(numbered.row_count, 1), self.most)
        counts = self.work.store(self._count_batch(numbered, first, only) for first in batches)
        counted = self.step("counted", sets=numbered, counts=counts)
        self.work.release(numbered, counts)
        return counted

    def _count_batch(self, sets: Table, first: int, only: int | None) -> Any:
        values = {"sets": sets, "first": first, "end": first + self.most}
        batch = self.work.arrow("frequent/chunked/batch", **values)["slots"].combine_chunks()
        counts = np.zeros(len(batch), np.int64)
        if len(batch):
            for part in self._read(
                partial(Chunk.count, sets=batch), "Counting candidates in", only
            ):
                counts += part
        ids = np.arange(first, first + len(batch))
        return arrays.frame(id=ids, count=counts)

    def _read(self, task: Callable[[Chunk], T], doing: str, only: int | None = None) -> Iterator[T]:
        self.work.observer.stage(f"{doing} chunks, pass {int(self.made) + 1}")
        for result in self.chunks.map(task, only):
            self._chunks_read += 1
            yield result

    def frequent(self, counted: Name | Sql) -> Sql:
        return self.query("frequent", counted=counted)

    def check(self, counted: Name | Sql) -> None:
        """Stop if too many of these are frequent."""
        rows = self.work.run("frequent/chunked/levels", counted=counted, limits=self.limits)
        self.goal.check({size: frequent for size, frequent, *_ in rows})

    def step(self, template: str, **values: object) -> Table:
        return self.work.table(f"frequent/chunked/{template}", **self._names(), **values)

    def query(self, template: str, **values: object) -> Sql:
        return subquery(f"frequent/chunked/{template}", **self._names(), **values)

    def _names(self) -> dict[str, object]:
        return {
            "limits": self.limits,
            "chunks": self.chunks.number,
            "passes": self.made,
            "max_size": self.goal.max_size,
        }


Method = Callable[[Passes], Name | Sql]  # Counted sets that include every frequent one.
