"""The baskets of a table, split at random into chunks that wait in a file.

One scan splits them, however the rows are ordered. The file has no name, so not even a kill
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
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import WarehouseError
from sqlmine.frequent.fptree.chunk import Chunk
from sqlmine.frequent.fptree.fetch import BATCH_LINES
from sqlmine.frequent.fptree.layout import Numbers
from sqlmine.frequent.fptree.tree import Batch

T = TypeVar("T")
_IN_MEMORY = 1 << 24  # Bytes. Fewer than this, and than the budget, never reach the disk.


@dataclass
class ChunkFile:
    file: "tempfile.SpooledTemporaryFile[bytes]"
    number: int
    end: int  # No item's rank is as high.
    threads: int
    # For each batch of lines: where each chunk's part of it starts in the file.
    batches: list[NDArray[np.int64]] = field(default_factory=list)

    def add(self, chunks: Numbers, baskets: Numbers, ranks: Numbers) -> None:
        """Write some lines, a chunk after another: its baskets, then its ranks."""
        order = np.argsort(chunks.astype(np.min_scalar_type(self.number)), kind="stable")
        starts = np.cumsum([0, *np.bincount(chunks, minlength=self.number)])
        self.batches.append(self.file.tell() + 8 * starts)
        for places in np.split(order, starts[1:-1]):
            self.file.writelines([baskets[places].data, ranks[places].data])

    def map(self, task: Callable[[Chunk], T], only: int | None = None) -> Iterator[T]:
        for chunk in range(self.number) if only is None else [only]:
            yield task(Chunk(list(self._read(chunk)), self.end, self.threads))

    def _read(self, chunk: int) -> Iterator[Batch]:
        parts = [(int(starts[chunk]), int(starts[chunk + 1])) for starts in self.batches]
        room = np.empty(sum(end - start for start, end in parts) // 4, np.uint32)
        for start, end in parts:
            if length := (end - start) // 8:
                part, room = room[: 2 * length], room[2 * length :]
                self.file.seek(start)
                self.file.readinto(part.data)
                yield part[:length], part[length:]


@contextmanager
def in_chunks(work: Workspace, lines: Table, end: int, number: int) -> Iterator[ChunkFile]:
    """The lines of the items ranked under `end`, in this many chunks."""
    work.observer.stage(f"Splitting the baskets into {number:,} chunks")
    spills = Path(work.value("engine/session.temp_directory") or tempfile.gettempdir()).absolute()
    folder, room = spills if spills.is_dir() else spills.parent, work.budget.spare
    try:
        with tempfile.SpooledTemporaryFile(min(_IN_MEMORY, room), dir=str(folder)) as file:
            chunks = ChunkFile(file, number, end, work.budget.threads)
            rows = min(BATCH_LINES, room)
            values = {"lines": lines, "end": end, "number": number}
            for batch in work.arrow_batches("frequent/passes.chunked", rows, **values):
                chunks.add(*arrays.columns(batch))
            yield chunks
    except OSError as error:
        raise WarehouseError(
            f'Cannot keep the chunks in "{folder}": {error.strerror}. They need up to '
            f"{8 * lines.row_count / 1e6:,.0f} MB. Free that, or raise `memory_limit`."
        ) from None
