"""Baskets in parts on the executors, and running a function on each part."""

import math
import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import islice
from typing import Any, TypeVar

from sqlmine.cluster.session import explained, how_to_install, released
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.options.mining import MiningOptions
from sqlmine.version import VERSION

T = TypeVar("T")
Tables = dict[str, Any]  # Arrow tables, by name.
TaskRow = tuple[int, Tables | None, Any]  # A part, any `tables` to keep for it, and an `answer`.

FAILED = "The Spark job failed."
_TASK_BYTES = 10**9
_BYTES_PER_LINE = 200
_MOST_LINES = 10_000_000  # A part is one value in a row, and may be sent in one message.
_FEWEST_LINES = 250_000  # Less is not worth a core, and a small part yields many false candidates.
_AT_ONCE = 16  # The parts whose answers the driver holds together.
_SENT_AT_ONCE = 2


def number_of_parts(session: Any, lines: int, options: MiningOptions) -> int:
    """Enough that each fits a task's memory, and that the cores are evenly busy."""
    room = min((options.memory_limit or _TASK_BYTES) // _BYTES_PER_LINE, _MOST_LINES)
    needed = max(1, math.ceil(lines / max(room, 1)))
    if options.chunks:
        return max(options.chunks, needed)
    # A range has a partition for each core. Spark Connect has no other way to ask their number.
    wanted = session.range(max(2, lines // _FEWEST_LINES)).selectExpr("spark_partition_id()")
    with explained(FAILED):
        cores = len(set(wanted.collect()))
    return cores * math.ceil(needed / cores)


@dataclass(frozen=True)
class Parts:
    """Tables that the executors hold, in parts that each have whole baskets."""

    frame: Any  # A row per part: `part`, and its `tables`, pickled.
    numbers: list[int]

    def map(self, task: Callable[[Tables], T], only: int | None = None) -> Iterator[T]:
        """The task's answer for each part, in any order; or for the part at one position."""
        frame = self.frame
        if only is not None:
            frame = frame.where(frame["part"] == self.numbers[only])
        answers = in_tasks(frame.select("tables"), partial(_on_each_part, task))
        return gather(answers, len(self.numbers) if only is None else 1)


def send(work: Workspace, session: Any, parts: Iterable[Tables]) -> Parts:
    """Hand parts to the executors, a few at a time: the driver's Java has little memory."""
    import pyarrow as pa

    rows = (
        session.createDataFrame(pa.table({"part": [number], "tables": [pickle.dumps(tables)]}))
        for number, tables in enumerate(parts)
    )
    sent, count = [], 0
    with explained(FAILED):
        while wave := list(islice(rows, _SENT_AT_ONCE)):
            sent.append(_union(wave).localCheckpoint())
            work.cleanup.callback(released, sent[-1])
            count += len(wave)
        return Parts(_union(sent), list(range(count)))


def _union(frames: list[Any]) -> Any:
    return reduce(lambda one, other: one.union(other), frames)


def _on_each_part(task: Callable[[Tables], Any], batches: Any) -> Iterator[TaskRow]:
    for tables in (each for batch in batches for each in batch["tables"]):
        yield 0, None, task(pickle.loads(tables.as_buffer()))


def in_tasks(frame: Any, work: Callable[[Any], Iterator[TaskRow]]) -> Any:
    """A frame of the rows that `work` makes of each partition's batches.

    The last two columns are pickled. An expected failure becomes a row's `answer`, since Spark
    would try the task again, and then bury the message in a stack trace.
    """
    sent, version = pickle.dumps(work), VERSION

    def run(batches: Iterator[Any]) -> Iterator[Any]:
        # This travels by value, so it must name nothing of sqlmine's before it has checked.
        import pyarrow as pa

        def as_batch(part: int, tables: object, answer: object) -> Any:
            columns = [pa.array([part], pa.int32()), [pickle.dumps(tables)], [pickle.dumps(answer)]]
            return pa.record_batch(columns, ["part", "tables", "answer"])

        try:
            from sqlmine import errors
            from sqlmine.version import VERSION as theirs

            if theirs != version:
                raise ImportError(f"They have sqlmine {theirs}.")
            try:
                yield from (as_batch(*row) for row in pickle.loads(sent)(batches))
            except errors.SqlmineError as error:
                yield as_batch(0, None, error)
        except ImportError as error:
            yield as_batch(0, None, error)
        for _ in batches:  # Spark discards a worker that leaves any unread.
            pass

    return frame.mapInArrow(run, "part int, tables binary, answer binary")


def gather(answers: Any, number: int) -> Iterator[Any]:
    """The `answer` of each row. All the tasks run at once, but the driver fetches a few answers."""
    with explained(FAILED):
        rows = answers.select("answer")
        if number > _AT_ONCE:
            fetched = rows.repartition(math.ceil(number / _AT_ONCE)).toLocalIterator()
        else:
            fetched = rows.collect()
        for (pickled,) in fetched:
            answer = pickle.loads(pickled)
            if isinstance(answer, ImportError):
                raise SqlmineError(f"The executors cannot run sqlmine. {how_to_install()} {answer}")
            if isinstance(answer, SqlmineError):
                raise answer
            yield answer
