"""Local copies of objects on S3, so that the readers of local files read them.

A Parquet file's copy starts as its footer alone. The columns in use are then fetched into their
own places, and the others stay holes, which DuckDB never reads.
"""

import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from sqlmine.engine.failures import writing
from sqlmine.errors import WarehouseError, needing_threads
from sqlmine.inputs.lakes import s3

T = TypeVar("T")
U = TypeVar("U")
_MAGIC = b"PAR1"  # A Parquet file starts with this, and ends with its footer's length and this.
_TAIL = 1 << 16  # Bytes. Fewer are not worth a request.
_PIECE = 1 << 22
_REQUESTS = 8  # At once.


class Copy:
    """The copy of one object. It has the object's end until it is given to `fill`."""

    def __init__(self, address: str, folder: Path) -> None:
        self.address = address
        # Only folders such as year=2024 mean something to a reader.
        self.path = folder.joinpath(*(p for p in address.split("/")[:-1] if "=" in p), "copy")
        self._object = self._open()
        self._version, size = self._object.metadata().get("ETag"), self._object.size()
        with writing(tempfile.gettempdir(), "TMPDIR"):
            self.path.parent.mkdir(parents=True)
            self.path.write_bytes(_MAGIC[:size])
        self._end = max(size - _TAIL, 0)  # Of the bytes that are yet to come.
        tail = self.fetch(self._end, size)
        footer = size - 8 - int.from_bytes(tail[-8:-4], "little")
        self.is_parquet = tail.endswith(_MAGIC) and footer > 0
        if self.is_parquet and footer < self._end:
            self.fetch(footer, self._end)
            self._end = footer

    def _open(self) -> Any:
        with s3.explained(f"read {self.address}"):
            return s3.client().open_input_file(self.address.removeprefix(s3.SCHEME))

    def fetch(self, start: int, end: int) -> bytes:
        with s3.explained(f"read {self.address}"):
            data: bytes = self._object.read_at(end - start, start)
        with writing(tempfile.gettempdir(), "TMPDIR"), self.path.open("r+b") as file:
            file.seek(start)
            file.write(data)
        return data

    def pieces(self, unused: Collection[str]) -> Iterator[tuple[int, int]]:
        """The ranges of bytes to fetch."""
        start = 0
        for end, resume in [*sorted(self._holes(unused)), (self._end, self._end)]:
            end = min(end, self._end)
            yield from ((at, min(at + _PIECE, end)) for at in range(start, end, _PIECE))
            start = resume

    def _holes(self, unused: Collection[str]) -> Iterator[tuple[int, int]]:
        import pyarrow.parquet

        def is_unused(chunk: Any) -> bool:
            return chunk.num_values > 0 and chunk.path_in_schema.partition(".")[0] in unused

        with suppress(OSError, ValueError):  # DuckDB will say what is wrong with the footer.
            footer = pyarrow.parquet.read_metadata(self.path) if unused and self._end else None
            for group in map(footer.row_group, range(footer.num_row_groups)) if footer else ():
                chunks = sorted(map(group.column, range(group.num_columns)), key=_start)
                for run in (list(run) for skips, run in groupby(chunks, is_unused) if skips):
                    start, end = _start(run[0]), _start(run[-1]) + run[-1].total_compressed_size
                    if end - start >= _TAIL:
                        yield start, end

    def check_unchanged(self) -> None:
        if self._end and self._open().metadata().get("ETag") != self._version:
            raise WarehouseError(f"{self.address} was replaced while it was being read. Retry.")


def _start(chunk: Any) -> int:
    return int(chunk.dictionary_page_offset or chunk.data_page_offset)


def copy_all(addresses: Sequence[str], folder: Path) -> list[Copy]:
    """Whole copies, but for the Parquet files, which wait for `fill`."""
    copies = _each(lambda n: Copy(addresses[n], folder / str(n)), range(len(addresses)))
    fill([each for each in copies if not each.is_parquet])
    return copies


def fill(copies: Sequence[Copy], types: Collection[str] = (), used: Collection[str] = ()) -> None:
    """Fetch the rest of the objects, less those of the columns in `types` that are not `used`."""
    # A file tells a column "a.b" from the field b of a column "a" only by its schema.
    unused = set(types) - {column.partition(".")[0] for column in used} - set(used)
    pieces = [(each, *piece) for each in copies for piece in each.pieces(unused)]
    _each(lambda piece: len(Copy.fetch(*piece)), pieces)
    _each(Copy.check_unchanged, copies)


@needing_threads()
def _each(action: Callable[[T], U], values: Iterable[T]) -> list[U]:
    with ThreadPoolExecutor(_REQUESTS, "sqlmine") as pool:
        return list(pool.map(action, values))
