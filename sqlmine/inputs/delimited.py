"""Reading text files as text, with nothing left for DuckDB to guess.

DuckDB reads a regular file where it lies. Any other is copied first, row by row, which either
tidies it or finds the line at fault.
"""

import csv
import glob
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlmine.engine.quoting import Sql, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.headings import is_list_table, note_numbers_in_header, without_numbering
from sqlmine.inputs.layout import Layout, is_ragged, list_layout, table_layout
from sqlmine.inputs.table import Hints, Source, fold
from sqlmine.inputs.textfile import TextFile, scratch_file
from sqlmine.options.warehouse import WarehouseOptions

# In the copy of a ragged file: between two items, and for a line break inside one.
_BETWEEN, _BREAK = "\x1f", "\x1e"


@dataclass(frozen=True)
class Scan:
    """How DuckDB reads some files."""

    separator: str
    skip: int
    columns: tuple[str, ...]  # None in a ragged file.
    is_gzipped: bool = False
    is_copy: bool = False
    is_numbered: bool = False

    def over(self, *paths: Path) -> Sql:
        template = "inputs/files/cells" if self.columns else "inputs/files/ragged"
        return subquery(template, scan=self, paths=[glob.escape(str(path)) for path in paths])


def open_delimited(
    work: Workspace, files: Sequence[TextFile], title: str, named: Sequence[str], hints: Hints
) -> Source:
    heads = [(file, head) for file in files if "".join(head := file.head()).strip()]
    if not heads:
        raise InputError(f"{title} is empty. Check how it was exported.")
    ragged = hints.ragged
    if ragged is None:
        ragged = _is_dat(heads[0][0]) or is_ragged(_list_layout(*heads[0], hints))
    if ragged and not is_list_table(_list_layout(*heads[0], hints)):
        layouts = [
            without_numbering(_list_layout(file, head, hints), file.title, work.notes)
            for file, head in heads
        ]
    else:
        ragged = False
        layouts = [table_layout(head, file.separator, named) for file, head in heads]
        if not set(map(fold, named)).intersection(map(fold, layouts[0].columns)):
            note_numbers_in_header(layouts[0], title, work.notes)
    spelling = {} if ragged else _spellings([file for file, _ in heads], layouts, named)
    scans: dict[Scan, list[Path]] = {}
    for (file, head), layout in zip(heads, layouts, strict=True):
        columns = () if ragged else tuple(spelling[fold(each)] for each in layout.columns)
        scan = Scan(layout.separator, layout.start, columns, file.is_gzipped)
        path = file.path
        # DuckDB takes a quote after two spaces for part of the value.
        is_odd = file.encoding or any('  "' in line for line in head)
        if is_odd or not ((hints.hasty and columns) or _is_regular(scan, path)):
            scan, path = _copy(work, file, scan, hints.padded)
        scans.setdefault(replace(scan, is_numbered=layout.is_numbered), []).append(path)
    parts = [scan.over(*paths) for scan, paths in scans.items()]
    source = Source(title, parts[0], {}, is_text=True, separator=layouts[0].separator)
    if above := sum(layout.start for layout in layouts):
        source.skipped["above the data"] = above
    if ragged:
        relation = subquery("inputs/files/union", parts=parts)
        return replace(source, relation=relation, types={"items": "VARCHAR[]"})
    wanted = set(map(fold, hints.hasty))
    whole = [c for c in layouts[0].columns if fold(c) in wanted and layouts[0].is_whole(c)]
    twins = {column: name(f"sqlmine whole {column}") for column in whole}
    cells = subquery("inputs/files/union", parts=parts)
    relation = subquery("inputs/files/clean", cells=cells, columns=spelling.values(), twins=twins)
    types = dict.fromkeys(spelling.values(), "VARCHAR")
    headings = dict(zip(layouts[0].columns, layouts[0].rows[layouts[0].start], strict=True))
    return replace(source, relation=relation, types=types, headings=headings, whole_twins=twins)


def _is_dat(file: TextFile) -> bool:
    return bool(re.search(r"\.dat(\.gz)?$", file.path.name, re.IGNORECASE))


def _list_layout(file: TextFile, head: list[str], hints: Hints) -> Layout:
    spaced = _is_dat(file) or ".txt" in map(str.lower, file.path.suffixes)
    return list_layout(head, file.separator or hints.separator, spaced=spaced)


def _spellings(
    files: list[TextFile], layouts: list[Layout], named: Sequence[str]
) -> dict[str, str]:
    """Every file's columns, each as the first file to have it spells it."""
    spelling: dict[str, str] = {}
    for layout in layouts:
        for column in layout.columns:
            spelling.setdefault(fold(column), column)
    for file, layout in zip(files, layouts, strict=True):
        lacking = spelling.keys() - map(fold, layout.columns)
        for column in named or spelling.values():
            if fold(column) in lacking:
                raise InputError(
                    f'{file.title} has no column "{column}", as other files that match do. '
                    "Narrow the pattern."
                )
    return spelling


def _is_regular(scan: Scan, path: Path) -> bool:
    """Tried on a connection of its own, since a failure would abort the run's transaction."""
    trial = Workspace(WarehouseOptions())
    try:
        with trial.connection, trial, trial.blame(""):
            trial.run("inputs/files/read_through", rows=scan.over(path))
    except InputError:
        return False
    return True


def _copy(work: Workspace, file: TextFile, scan: Scan, padded: bool) -> tuple[Scan, Path]:
    rows = itertools.islice(file.rows(scan.separator), scan.skip, None)
    with scratch_file(work) as path, path.open("w", encoding="utf-8", newline="") as out:
        if scan.columns:
            csv.writer(out).writerows(_even_rows(rows, len(scan.columns), file.title, padded))
            return Scan(",", 0, scan.columns), path
        out.writelines(_BETWEEN.join(cells).replace("\n", _BREAK) + "\n" for _, cells in rows)
    return Scan(_BETWEEN, 0, (), is_copy=True), path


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
