"""The baskets of a table, dealt at random into chunks that wait in a file.

One scan deals them, however the rows are ordered. The file has no name, so not even a kill
leaves it behind.
"""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.engine.compile import inlined, kernel, unsigned
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import WarehouseError
from sqlmine.frequent.fpgrowth.chunk import Chunk
from sqlmine.frequent.fpgrowth.layout import Numbers
from sqlmine.frequent.fpgrowth.tree import Lines
from sqlmine.frequent.model import Goal
from sqlmine.inputs.baskets import Baskets

T = TypeVar("T")
_BATCH = 1 << 20  # Lines.
_IN_MEMORY = 1 << 24  # Bytes. Fewer than this never reach the disk.


@dataclass
class Dealt:
    file: "tempfile.SpooledTemporaryFile[bytes]"
    number: int
    slots: int
    threads: int
    batches: list[NDArray[np.int64]] = field(
        default_factory=list
    )  # Where each chunk's part starts.

    def add(self, baskets: Numbers, slots: Numbers) -> None:
        ends, dealt = np.zeros(self.number + 1, np.int64), np.empty(2 * len(slots), np.uint32)
        _count_chunks(baskets, self.number, ends[1:])
        starts = np.cumsum(ends)
        _deal(baskets, slots, self.number, starts, starts.copy(), dealt)
        self.batches.append(self.file.tell() + 8 * starts)
        self.file.write(dealt.data)

    def map(self, task: Callable[[Chunk], T], only: int | None = None) -> Iterator[T]:
        for chunk in range(self.number) if only is None else [only]:
            yield task(Chunk(list(self._read(chunk)), self.slots, self.threads))

    def _read(self, chunk: int) -> Iterator[Lines]:
        parts = [(int(starts[chunk]), int(starts[chunk + 1])) for starts in self.batches]
        room = np.empty(sum(end - start for start, end in parts) // 4, np.uint32)
        for start, end in parts:
            if length := (end - start) // 8:
                part, room = room[: 2 * length], room[2 * length :]
                self.file.seek(start)
                self.file.readinto(part.data)
                yield part[:length], part[length:]


@contextmanager
def deal(work: Workspace, baskets: Baskets, goal: Goal, number: int) -> Iterator[Dealt]:
    work.observer.stage(f"Dealing the baskets into {number:,} chunks")
    spills = Path(work.value("engine/session.temp_directory") or tempfile.gettempdir()).absolute()
    folder, slots = spills if spills.is_dir() else spills.parent, goal.vocabulary.row_count
    try:
        with tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=str(folder)) as file:
            dealt = Dealt(file, number, slots, work.budget.threads)
            values = {"lines": baskets.lines, "item_count": slots}
            for batch in work.arrow_batches("frequent/fpgrowth/lines", _BATCH, **values):
                dealt.add(*arrays.columns(batch))
            yield dealt
    except OSError as error:
        raise WarehouseError(
            f'Cannot keep the chunks in "{folder}": {error.strerror}. They need up to '
            f"{8 * baskets.lines.row_count / 1e6:,.0f} MB. Free that, or raise `memory_limit`."
        ) from None


@inlined
def _chunk_of(basket: int, number: int) -> tuple[int, int]:
    """A basket's chunk, and its number there.

    Each round of `number` baskets gives every chunk one, starting from a scrambled place. So
    chunks are alike, even if the baskets are in order of season or go round the stores in turn.
    """
    turn = unsigned(np.uint32(basket) // np.uint32(number))
    mixed = (turn + unsigned(1)) * unsigned(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> unsigned(32))) * unsigned(0xD6E8FEB86659FD93)
    start = ((mixed >> unsigned(32)) * unsigned(number)) >> unsigned(32)
    place = start + unsigned(basket) - turn * unsigned(number)
    return place - unsigned(number) if place >= unsigned(number) else place, turn


@kernel
def _count_chunks(baskets: Numbers, number: int, counts: NDArray[np.int64]) -> None:
    for basket in baskets:
        counts[_chunk_of(basket, number)[0]] += 1


@kernel
def _deal(
    baskets: Numbers, slots: Numbers, number: int, starts: NDArray[np.int64],
    ends: NDArray[np.int64], dealt: Numbers,
) -> None:  # fmt: skip
    """Give each chunk a run of `dealt`: its lines' baskets, then their slots."""
    for line in range(len(baskets)):
        chunk, turn = _chunk_of(baskets[line], number)
        dealt[unsigned(starts[chunk] + ends[chunk])] = turn
        dealt[unsigned(starts[chunk + unsigned(1)] + ends[chunk])] = slots[line]
        ends[chunk] += 1
