"""A text file's rows in Python: to see how it is laid out, and to tidy one that DuckDB refuses."""

import csv
import gzip
import io
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from sqlmine.engine.failures import writing
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.lakes.copies import Copy

_HEAD_CHARACTERS = 1 << 17
_LONGEST_LINE = 2_000_000  # DuckDB's limit.


@dataclass(frozen=True)
class File:
    path: Path
    title: str  # What messages call it. The path may be that of a copy.
    encoding: str | None = None
    separator: str | None = None  # If it is known.
    copy: Copy | None = None  # Of a Parquet file on S3, whose columns are not at `path` yet.

    @property
    def suffix(self) -> str:
        return Path(self.title.lower().removesuffix(".gz")).suffix[1:]

    @property
    def is_gzipped(self) -> bool:
        with self.path.open("rb") as stream:
            return stream.read(2) == b"\x1f\x8b"

    @contextmanager
    def open_bytes(self) -> Iterator[Any]:
        try:
            with gzip.open(self.path) if self.is_gzipped else self.path.open("rb") as stream:
                yield stream
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"Cannot read {self.title}: {error}") from None

    @contextmanager
    def open(self, newline: str | None = None) -> Iterator[IO[str]]:
        try:
            with (
                self.open_bytes() as stream,
                io.TextIOWrapper(stream, self.encoding or "utf-8", newline=newline) as text,
            ):
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
        except UnicodeError:
            raise InputError(
                f"{self.title} is not {self.encoding or 'UTF-8'} text. Give its `encoding`: "
                "Excel's CSV is often cp1252, and its Unicode text is utf-16."
            ) from None
        except LookupError:
            raise InputError(
                f'`encoding` "{self.encoding}" is unknown. Try cp1252 or utf-16.'
            ) from None

    def head(self, skip: int) -> list[str]:
        """The first `skip` lines, and enough of those below to show how the file is laid out."""
        with self.open() as text:
            every = self.lines(text)
            lines, size = list(islice(every, skip)), 0
            for line in every:
                lines.append(line)
                if (size := size + len(line)) > _HEAD_CHARACTERS:
                    break
        return lines

    def rows(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        """Each row's line number and cells."""
        mark = re.escape(separator)
        padded = re.compile(rf'(?<![^ {mark}])("(?:[^"]|"")*+")(?: +(?={mark}|\r|$))?')
        line = 1
        with self.open(newline="") as text:  # As for DuckDB, a quoted cell keeps its line ends.
            lines = (padded.sub(r"\1", each) if '" ' in each else each for each in self.lines(text))
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    yield line, cells
                    line = reader.line_num + 1
            except csv.Error:
                raise InputError(
                    f"Line {line:,} of {self.title} opens a quote that does not close at the end "
                    f"of its cell, or has a cell of over {csv.field_size_limit():,} characters. "
                    'Correct it, and write a quote inside a quoted cell as "".'
                ) from None

    def lines(self, text: IO[str]) -> Iterator[str]:
        """The lines of the opened file, refusing any that DuckDB could not read."""
        for number, line in enumerate(iter(partial(text.readline, _LONGEST_LINE), ""), 1):
            if len(line) == _LONGEST_LINE:
                raise InputError(
                    f"Line {number:,} of {self.title} has {_LONGEST_LINE:,} characters or more, "
                    "which is the limit. Give a row per basket and item, or a Parquet file."
                )
            if "\0" in line:
                raise InputError(
                    f"Line {number:,} of {self.title} holds a NUL character, which is no text. "
                    "Remove it or, if the file is Excel's Unicode text, give `encoding` utf-16."
                )
            yield line


@contextmanager
def scratch_file(work: Workspace) -> Iterator[Path]:
    """A path to write here, which then lasts as long as the run."""
    with writing(tempfile.tempdir or "a temporary file", "TMPDIR"):
        yield Path(work.cleanup.enter_context(tempfile.TemporaryDirectory())) / "rows.csv"
