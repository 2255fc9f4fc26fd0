"""SON, with a chunk for each part of the baskets on the executors."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from sqlmine.cluster.executor import SparkExecutor
from sqlmine.cluster.parts import number_of_parts, send
from sqlmine.cluster.session import session_for
from sqlmine.engine import arrays
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.frequent import son
from sqlmine.frequent.fpgrowth.chunk import Chunk
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions

T = TypeVar("T")


class SparkMiner:
    """Baskets that are in DuckDB are first sent to the cluster at `master`."""

    def __init__(self, master: str) -> None:
        self.master = master
        self.reason = ""

    def __call__(
        self, work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions
    ) -> Itemsets:
        executor, slots, reader = baskets.executor, goal.vocabulary.row_count, "Its executors"
        if not isinstance(executor, SparkExecutor):
            executor, reader = self._send(work, baskets.lines, slots, options), "DuckDB"
        chunks = _Chunks(work, executor, baskets.lines, slots)
        self.reason = (
            f"It ran on Spark, in {counted(chunks.number, 'chunk')}. {reader} read the source."
        )
        return son.mine_chunks(work, chunks, goal)

    def _send(
        self, work: Workspace, lines: Table, slots: int, options: MiningOptions
    ) -> SparkExecutor:
        session = session_for(work, self.master)
        work.observer.stage("Sending the baskets to Spark's executors")
        number = number_of_parts(session, lines.row_count, options)
        deal = partial(work.arrow, "cluster/part", lines=lines, slots=slots, number=number)
        parts = send(work, session, ({"lines": deal(part=part)} for part in range(number)))
        return SparkExecutor(parts, {"lines": lines})


class _Chunks:
    def __init__(self, work: Workspace, executor: SparkExecutor, lines: Table, slots: int) -> None:
        self.number = len(executor.parts.numbers)
        self._slots = slots
        self._map = partial(executor.map, work, lines=lines, item_count=slots)

    def map(self, task: Callable[[Chunk], T], only: int | None = None) -> Iterator[T]:
        return self._map(
            partial(_on_chunk, task, self._slots), "frequent/fpgrowth/lines", only=only
        )


def _on_chunk(task: Callable[[Chunk], T], slots: int, lines: Any) -> T:
    return task(Chunk(arrays.chunks(lines), slots, threads=1))
