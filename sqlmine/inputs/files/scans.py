"""Getting DuckDB to read a text file as text, with nothing left for it to guess.

It reads a regular file where it lies. Any other is copied first, row by row, which either tidies
it or finds the line at fault.
"""

import csv
import glob
import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.files.layout import Layout
from sqlmine.inputs.files.textfile import TextFile, scratch_file
from sqlmine.inputs.table import Hints
from sqlmine.options.warehouse import WarehouseOptions

_AS_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class _Scan:
    """How DuckDB reads some files."""

    separator: str | None  # None in the copy of a ragged file, whose lines are JSON lists.
    columns: tuple[str, ...]  # Empty in a ragged file.
    is_numbered: bool
    skip: int = 0
    is_gzipped: bool = False

    def over(self, *paths: Path) -> Sql:
        template = "inputs/files/cells" if self.columns else "inputs/files/ragged"
        return subquery(template, scan=self, paths=[glob.escape(str(path)) for path in paths])


def scan_files(
    work: Workspace, files: Sequence[tuple[TextFile, Layout, tuple[str, ...]]], hints: Hints
) -> Sql:
    """The rows of these files, each given with its layout and, unless it is ragged, its columns."""
    scans: dict[_Scan, list[Path]] = {}
    for file, layout, columns in files:
        scan = _Scan(layout.separator, columns, layout.is_numbered, layout.start, file.is_gzipped)
        path = file.path
        # DuckDB takes a quote after two spaces for part of the value.
        is_odd = file.encoding or any('  "' in line for line in file.head)
        if is_odd or not ((hints.hasty and columns) or _is_regular(scan, path)):
            path = _copy(work, file, layout, len(columns), hints.padded)
            scan = replace(scan, separator="," if columns else None, skip=0, is_gzipped=False)
        scans.setdefault(scan, []).append(path)
    parts = [scan.over(*paths) for scan, paths in scans.items()]
    return subquery("inputs/files/union", parts=parts)


def _is_regular(scan: _Scan, path: Path) -> bool:
    """Tried on a connection of its own, since a failure would abort the run's transaction."""
    trial = Workspace(WarehouseOptions())
    try:
        with trial.connection, trial, trial.blame(""):
            trial.run("inputs/files/read_through", rows=scan.over(path))
    except InputError:
        return False
    return True


def _copy(work: Workspace, file: TextFile, layout: Layout, width: int, padded: bool) -> Path:
    rows = itertools.islice(file.rows(layout.separator), layout.start, None)
    with (
        scratch_file(work) as path,
        path.open("w", encoding="utf-8", errors="surrogatepass", newline="") as out,
    ):
        if width:
            csv.writer(out).writerows(_even_rows(rows, width, file.title, padded))
        else:
            out.writelines(f"{_AS_JSON(cells)}\n" for _, cells in rows)
    return path


def _even_rows(
    rows: Iterator[tuple[int, list[str]]], width: int, title: str, padded: bool
) -> Iterator[list[str]]:
    for line, cells in rows:
        if len(cells) == width:
            yield cells
        elif not "".join(cells).strip():
            yield [""] * width if cells else []
        elif padded if len(cells) < width else not "".join(cells[width:]).strip():
            yield (cells + [""] * width)[:width]
        else:
            raise InputError(
                f"Line {line:,} of {title} has {counted(len(cells), 'cell')}, but the header has "
                f"{width}. Correct it: a value that holds the separator needs quotes. If each row "
                "is a basket, give `shape` lists and no columns."
            )
