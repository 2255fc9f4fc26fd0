"""Reading a CSV file as text, with nothing left for DuckDB to guess.

The columns that the user named tell which row is the header and what separates the cells.
"""

import csv
import glob
import gzip
import itertools
import re
import shutil
import tempfile
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.table import Source, fold

_SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 1 << 18
_HEADER_WITHIN = 100  # Rows.


@dataclass(frozen=True)
class Header:
    separator: str
    rows_before: int
    cells: list[str]


def open_delimited(
    work: Workspace, file: Path, title: str, encoding: str | None, named: Sequence[str]
) -> Source:
    with _text(file, title, encoding) as text:
        head = text.read(_HEAD_CHARACTERS)
    if "\0" in head:
        raise InputError(
            f"{title} is not UTF-8 text. Give its `encoding`, such as utf-16, or save it as CSV."
        )
    header = _find_header(head, title, named)
    if encoding:
        file = _as_utf8(work, file, title, encoding)
    columns = _column_names(header.cells)
    relation = subquery(
        "inputs/read_delimited", path=glob.escape(str(file)), header=header, columns=columns
    )
    return Source(
        title, relation, dict.fromkeys(columns, "VARCHAR"), is_text=True, separator=header.separator
    )


@contextmanager
def _text(file: Path, title: str, encoding: str | None) -> Iterator[IO[str]]:
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with opener(file, "rt", encoding=encoding or "utf-8", newline="") as text:
            yield text
    except UnicodeError:
        raise InputError(
            f"{title} is not {encoding or 'UTF-8'} text. Give its `encoding`: Excel's CSV is "
            "often cp1252, and its Unicode text is utf-16."
        ) from None
    except LookupError:
        raise InputError(f'`encoding` "{encoding}" is unknown. Try cp1252 or utf-16.') from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {title}: {error}") from None


def _as_utf8(work: Workspace, file: Path, title: str, encoding: str) -> Path:
    copy = Path(work.cleanup.enter_context(tempfile.TemporaryDirectory())) / "utf8.csv"
    with _text(file, title, encoding) as text, copy.open("w", encoding="utf-8", newline="") as out:
        shutil.copyfileobj(text, out)
    return copy


def _find_header(head: str, title: str, named: Sequence[str]) -> Header:
    """The first row that holds the most of the named columns; failing that, the fullest."""
    head = head.removeprefix("\ufeff")
    declared = re.match(r'"?sep=(.)"?\r?\n', head, re.IGNORECASE)
    rows = [
        Header(separator, number, cells)
        for separator in (declared[1] if declared else _SEPARATORS)
        for number, cells in enumerate(_first_rows(head, separator))
        if any(map(str.strip, cells))
    ]
    if not rows:
        raise InputError(f"{title} is empty. It needs at least a header row.")
    wanted = set(map(fold, named))

    def fit(row: Header) -> tuple[int, int, int]:
        found = len(wanted & set(map(fold, row.cells)))
        filled = sum(bool(cell.strip()) for cell in row.cells)
        return found, 0 if found else filled, -row.rows_before

    return max(rows, key=fit)


def _first_rows(head: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", head)
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows.extend(itertools.islice(reader, _HEADER_WITHIN))
    except csv.Error:
        pass  # Not this separator, or a fault that DuckDB will report with its line.
    return rows


def _column_names(cells: list[str]) -> list[str]:
    """The header's cells, with a number for one that is blank or repeats."""
    names: dict[str, str] = {}
    for position, cell in enumerate(cells, 1):
        column = unicodedata.normalize("NFC", cell).strip() or f"column_{position}"
        while fold(column) in names:
            column = f"{column}_{position}"
        names[fold(column)] = column
    return list(names.values())
