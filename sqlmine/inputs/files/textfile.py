"""A text file's rows in Python: to see how it is laid out, and to tidy one that DuckDB refuses."""

import csv
import gzip
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO

from sqlmine.engine.failures import writing
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError

_HEAD_CHARACTERS = 1 << 17
_LONGEST_LINE = 2_000_000  # DuckDB's limit.


@dataclass(frozen=True)
class TextFile:
    path: Path
    title: str
    encoding: str | None = None
    separator: str | None = None  # If it is known.

    @contextmanager
    def open(self, newline: str | None = None) -> Iterator[IO[str]]:
        opener = gzip.open if self.is_gzipped else open
        try:
            with opener(
                self.path, "rt", encoding=self.encoding or "utf-8", newline=newline
            ) as text:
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
        lines, size = [], 0
        with self.open() as text:
            for line in self._lines(text):
                lines.append(line)
                if (size := size + len(line)) > _HEAD_CHARACTERS:
                    break
        if any("\0" in line for line in lines):
            raise self._wrong_encoding()
        return lines

    def lines_with(self, text: str, most: int) -> int:
        """How many lines hold this text, up to `most`."""
        with self.open() as whole:
            return len(list(islice((line for line in self._lines(whole) if text in line), most)))

    def rows(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        """Each row's line number and cells."""
        mark = re.escape(separator)
        padded = re.compile(rf'(?<![^ {mark}])("(?:[^"]|"")*+")(?: +(?={mark}|\r|$))?')
        line = 1
        with self.open(newline="") as text:  # As for DuckDB, a quoted cell keeps its line ends.
            lines = (
                padded.sub(r"\1", each) if '" ' in each else each for each in self._lines(text)
            )
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    yield line, cells
                    line = reader.line_num + 1
            except csv.Error as error:
                if "field limit" in str(error):
                    raise InputError(
                        f"Line {line:,} of {self.title} opens a quote that does not close, or has "
                        f"a cell of over {csv.field_size_limit():,} characters. Correct it."
                    ) from None
                raise InputError(
                    f"Line {line:,} of {self.title} opens a quote that does not close at the end "
                    'of its cell. Close it, and write a quote inside a quoted cell as "".'
                ) from None

    def _lines(self, text: IO[str]) -> Iterator[str]:
        for number, line in enumerate(iter(partial(text.readline, _LONGEST_LINE), ""), 1):
            if len(line) == _LONGEST_LINE:
                raise InputError(
                    f"Line {number:,} of {self.title} has {_LONGEST_LINE:,} characters or more, "
                    "which is the limit. Give a row per basket and item, or a Parquet file."
                )
            yield line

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
