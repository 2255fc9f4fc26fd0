"""SON, with a chunk for each part of the baskets on the executors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from sqlmine.cluster.executor import SparkExecutor
from sqlmine.cluster.parts import number_of_parts, send
from sqlmine.cluster.session import session_for
from sqlmine.engine import arrays
from sqlmine.engine.executor import Executor
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.frequent.fptree.chunk import Chunk
from sqlmine.frequent.miners import son
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.frequent.partitioned.answer import answer
from sqlmine.options.mining import PositiveOptions
from sqlmine.plan import Plan

T = TypeVar("T")


@dataclass(frozen=True)
class SparkMiner:
    """Baskets that are in DuckDB are first sent to the cluster."""

    executor: Executor
    options: PositiveOptions

    def __call__(
        self, work: Workspace, lines: Table, goal: Goal, plan: Plan
    ) -> tuple[Itemsets, Plan]:
        executor, items, reader = self.executor, goal.vocabulary.row_count, "Its executors"
        if not isinstance(executor, SparkExecutor):
            executor, reader = self._send(work, lines, items), "DuckDB"
        chunks = _Chunks(work, executor, lines, items + 1)
        reason = f"It ran on Spark, in {counted(chunks.number, 'chunk')}. {reader} read the source."
        return answer(work, chunks, goal, son.find), plan.instead("son", reason)

    def _send(self, work: Workspace, lines: Table, items: int) -> SparkExecutor:
        session = session_for(work, str(self.options.spark))
        work.observer.stage("Sending the baskets to Spark's executors")
        number = number_of_parts(session, lines.row_count, self.options)
        fetch = partial(work.arrow, "cluster/part", lines=lines, slots=items, number=number)
        parts = send(work, session, ({"lines": fetch(part=part)} for part in range(number)))
        return SparkExecutor(parts, {"lines": lines})


class _Chunks:
    def __init__(self, work: Workspace, executor: SparkExecutor, lines: Table, end: int) -> None:
        self.number, self._end = len(executor.parts.numbers), end
        self._map = partial(executor.map, work, lines=lines, end=end)

    def map(self, task: Callable[[Chunk], T], only: int | None = None) -> Iterator[T]:
        return self._map(partial(_on_chunk, task, self._end), "frequent/fetch.lines", only=only)


def _on_chunk(task: Callable[[Chunk], T], end: int, lines: Any) -> T:
    return task(Chunk(arrays.chunks(lines), end, threads=1))
