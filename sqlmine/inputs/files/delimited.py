"""Text files as a source: a table under a header, or a basket to a row."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlmine.engine.quoting import Sql, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files.headings import (
    is_list_table,
    note_numbers_in_header,
    without_numbering,
    without_titles,
)
from sqlmine.inputs.files.layout import Layout, is_ragged, list_layout, table_layout
from sqlmine.inputs.files.scans import scan_files
from sqlmine.inputs.files.textfile import TextFile
from sqlmine.inputs.table import Hints, Source, fold

_WIDE = 50  # Columns.


def open_delimited(
    work: Workspace, files: Sequence[TextFile], title: str, named: Sequence[str], hints: Hints
) -> Source:
    files = [file for file in files if "".join(file.head).strip()]
    if not files:
        raise InputError(f"{title} is empty. Check how it was exported.")
    if hints.ragged is not False:
        as_list = _list_layout(files[0], hints)
        if (hints.ragged or _is_dat(files[0]) or is_ragged(as_list)) and not is_list_table(as_list):
            return _open_ragged(work, files, title, hints)
    return _open_table(work, files, title, named, hints)


def _open_ragged(work: Workspace, files: Sequence[TextFile], title: str, hints: Hints) -> Source:
    layouts = []
    for file in files:
        layout = without_titles(_list_layout(file, hints), file, work.notes)
        layouts.append(without_numbering(layout, file.title, work.notes))
    rows = scan_files(work, [(*each, ()) for each in zip(files, layouts, strict=True)], hints)
    return _source(title, rows, {"items": "VARCHAR[]"}, layouts)


def _open_table(
    work: Workspace, files: Sequence[TextFile], title: str, named: Sequence[str], hints: Hints
) -> Source:
    layouts = [table_layout(file.head, file.separator, named) for file in files]
    first, spelling = layouts[0], _spellings(files, layouts, named)
    if set(map(fold, named)).isdisjoint(map(fold, first.columns)):
        note_numbers_in_header(first, title, work.notes)
    columns = [tuple(spelling[fold(each)] for each in layout.columns) for layout in layouts]
    cells = scan_files(work, list(zip(files, layouts, columns, strict=True)), hints)
    wanted = set(map(fold, hints.hasty))
    whole = [
        column for column in first.columns if fold(column) in wanted and first.is_whole(column)
    ]
    twins = {column: name(f"sqlmine whole {column}") for column in whole}
    # A test for each of a thousand columns takes DuckDB seconds, but lets it skip those not used.
    as_one_list = len(spelling) > _WIDE and len(named) < 2
    values = {"columns": spelling.values(), "twins": twins, "as_one_list": as_one_list}
    rows = subquery("inputs/files/clean", cells=cells, **values)
    source = _source(title, rows, dict.fromkeys(spelling.values(), "VARCHAR"), layouts)
    headings = dict(zip(first.columns, first.rows[first.start], strict=False))
    return replace(source, headings=headings, whole_twins=twins)


def _source(title: str, rows: Sql, types: dict[str, str], layouts: list[Layout]) -> Source:
    above = sum(layout.start for layout in layouts)
    skipped = {"above the data": above} if above else {}
    return Source(title, rows, types, is_text=True, separator=layouts[0].separator, skipped=skipped)


def _is_dat(file: TextFile) -> bool:
    return bool(re.search(r"\.dat(\.gz)?$", file.path.name, re.IGNORECASE))


def _list_layout(file: TextFile, hints: Hints) -> Layout:
    spaced = _is_dat(file) or ".txt" in map(str.lower, file.path.suffixes)
    return list_layout(file.head, file.separator or hints.separator, spaced=spaced)


def _spellings(
    files: Sequence[TextFile], layouts: list[Layout], named: Sequence[str]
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
