"""Getting DuckDB to read a text file as text, with nothing left for it to guess.

It reads a regular file where it lies. Any other is copied first, row by row, which either tidies
it or finds the line at fault.
"""

import csv
import glob
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.files.layout import FOOTER_ROWS, Layout, is_words
from sqlmine.inputs.files.textfile import scratch_file
from sqlmine.inputs.table import Source
from sqlmine.options.inputs import RowOptions
from sqlmine.options.warehouse import WarehouseOptions

_AS_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class _Scan:
    """How DuckDB reads some files."""

    separator: str | None  # None in the copy of a ragged file, whose lines are JSON lists.
    columns: tuple[str, ...]  # Empty in a ragged file.
    skip_columns: int
    skip: int = 0  # Rows.
    is_gzipped: bool = False

    def over(self, *paths: Path) -> Sql:
        template = "inputs/files/text.cells" if self.columns else "inputs/files/text.ragged"
        return subquery(template, scan=self, paths=[glob.escape(str(path)) for path in paths])


def scan_files(work: Workspace, layouts: list[Layout], title: str, types: dict[str, str]) -> Source:
    """The rows of data in these files, in order."""
    footers: list[int] = []
    scans = [_scan(work, layout, footers) for layout in layouts]
    runs = itertools.groupby(scans, key=lambda each: each[0])
    parts = [scan.over(*(path for _, path in run)) for scan, run in runs]
    rows = subquery("inputs/files/text.union", parts=parts)
    find_line, separator = partial(_place, layouts), layouts[0].separator
    source = Source(title, rows, types, is_text=True, separator=separator, find_line=find_line)
    above = sum(layout.top for layout in layouts)
    return source.skipping(rows, {"above the data": above, "of totals": len(footers)})


def _place(layouts: list[Layout], position: int) -> str:
    """The line of the row that `scan_files` gives at this position, from 1."""
    places = (
        (line, layout.file.title)
        for layout in layouts
        for line, cells in layout.data()
        if len(layout.columns) < 2 or len(cells) > 1 or "".join(cells).strip()
    )
    line, title = next(itertools.islice(places, position - 1, None))
    return f"Line {line:,} of {title}"


def _scan(work: Workspace, layout: Layout, footers: list[int]) -> tuple[_Scan, Path]:
    file, columns = layout.file, layout.columns
    scan = _Scan(layout.separator, columns, layout.options.skip_columns or 0)
    in_place = replace(scan, skip=layout.start, is_gzipped=file.is_gzipped)
    # DuckDB takes a quote after two spaces for part of the value.
    is_odd = file.encoding or any('  "' in line for line in file.head(layout.top))
    if not is_odd and (layout.hints.hasty or _is_regular(work, in_place, file.path)):
        return in_place, file.path
    return replace(scan, separator="," if columns else None), _copy(work, layout, footers)


def _is_regular(work: Workspace, scan: _Scan, path: Path) -> bool:
    """Whether DuckDB can read the file where it lies.

    It is tried on a connection of its own, since a failure would abort the run's transaction.
    """
    trial = Workspace(WarehouseOptions(db=work.connection.cursor()))
    try:
        with trial.connection, trial, trial.blame(""):
            trial.run("inputs/files/text.read_through", rows=scan.over(path))
    except InputError:
        return False
    return True


def _copy(work: Workspace, layout: Layout, footers: list[int]) -> Path:
    with (
        scratch_file(work) as path,
        path.open("w", encoding="utf-8", errors="surrogatepass", newline="") as out,
    ):
        if layout.columns:
            csv.writer(out).writerows(_even_rows(layout, footers))
        else:
            out.writelines(f"{_AS_JSON(cells)}\n" for _, cells in layout.data())
    return path


def _even_rows(layout: Layout, footers: list[int]) -> Iterator[list[str]]:
    """The rows, each as wide as the table. The lines of a skipped footer are added to `footers`."""
    rows, width = layout.data(), len(layout.columns)
    for line, cells in rows:
        if len(cells) == width:
            yield cells
        elif not "".join(cells).strip():
            yield [""] * width if len(cells) > 1 else []
        elif layout.hints.padded if len(cells) < width else not "".join(cells[width:]).strip():
            yield (cells + [""] * width)[:width]
        else:
            filled = ((at, row) for at, row in rows if "".join(row).strip())
            rest = dict([(line, cells), *itertools.islice(filled, FOOTER_ROWS)])
            is_short = len(rest) <= FOOTER_ROWS and max(map(len, rest.values())) < width
            fix = (
                "Correct it: a value that holds the separator needs quotes. If each row is a "
                "basket, give `shape` lists and no columns."
            )
            if is_short and is_words(cells[0]) and isinstance(layout.options, RowOptions):
                if layout.options.totals == "skip":
                    footers += rest
                    return
                fix = "If it starts a footer, give `totals` skip. If it is data, complete it."
            raise InputError(
                f"Line {line:,} of {layout.file.title} has {counted(len(cells), 'cell')}, but the "
                f"table has {width}. {fix}"
            )
