"""A text file's rows in Python: to see how it is laid out, and to tidy one that DuckDB refuses."""

import csv
import gzip
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO

from sqlmine.engine.failures import writing
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError

_HEAD_CHARACTERS = 1 << 17


@dataclass(frozen=True)
class TextFile:
    path: Path
    title: str
    encoding: str | None = None
    separator: str | None = None  # If it is known.

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        opener = gzip.open if self.is_gzipped else open
        try:
            with opener(self.path, "rt", encoding=self.encoding or "utf-8") as text:
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
        except UnicodeError:
            raise self._wrong_encoding() from None
        except LookupError:
            raise InputError(
                f'`encoding` "{self.encoding}" is unknown. Try cp1252 or utf-16.'
            ) from None
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"Cannot read {self.title}: {error}") from None

    @property
    def is_gzipped(self) -> bool:
        return self.path.suffix.lower() == ".gz"

    @cached_property
    def head(self) -> list[str]:
        """The first lines."""
        with self.open() as text:
            lines = text.readlines(_HEAD_CHARACTERS)
        if any("\0" in line for line in lines):
            raise self._wrong_encoding()
        return lines

    def lines_with(self, text: str, most: int) -> int:
        """How many lines hold this text, up to `most`."""
        with self.open() as lines:
            return len(list(islice((line for line in lines if text in line), most)))

    def rows(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        """Each row's line number and cells."""
        mark = re.escape(separator)
        padded = re.compile(rf'(?<![^ {mark}])("(?:[^"]|"")*+")(?: +(?={mark}|$))?')
        line = 1
        with self.open() as text:
            lines = (padded.sub(r"\1", each) if '" ' in each else each for each in text)
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    yield line, cells
                    line = reader.line_num + 1
            except csv.Error:
                raise InputError(
                    f"Line {line:,} of {self.title} opens a quote that does not close at the end "
                    'of its cell. Close it, and write a quote inside a quoted cell as "".'
                ) from None

    def _wrong_encoding(self) -> InputError:
        return InputError(
            f"{self.title} is not {self.encoding or 'UTF-8'} text. Give its `encoding`: Excel's "
            "CSV is often cp1252, and its Unicode text is utf-16."
        )


@contextmanager
def scratch_file(work: Workspace) -> Iterator[Path]:
    """A path to write here, which then lasts as long as the run."""
    with writing(tempfile.tempdir or "a temporary file", "TMPDIR"):
        yield Path(work.cleanup.enter_context(tempfile.TemporaryDirectory())) / "rows.csv"
