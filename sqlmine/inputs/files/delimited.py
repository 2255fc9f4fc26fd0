"""Text files as a source: a table under a header, or a basket to a row."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sqlmine.engine.quoting import Sql, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files.doubts import check_ragged, check_table
from sqlmine.inputs.files.layout import Layout, is_ragged, ragged_layout, table_layout
from sqlmine.inputs.files.scans import place_in, scan_files
from sqlmine.inputs.files.textfile import TextFile
from sqlmine.inputs.table import Hints, Source, fold
from sqlmine.options.source import SourceOptions

_WIDE = 50  # Columns.


def open_delimited(
    work: Workspace,
    files: Sequence[TextFile],
    title: str,
    options: SourceOptions,
    named: Sequence[str],
    hints: Hints,
) -> Source:
    skip = options.skip_rows or 0
    heads = [(file, head) for file in files if "".join((head := file.head(skip))[skip:]).strip()]
    if not heads:
        if skip:
            raise InputError(f"{title} has nothing below row {skip:,}. Check `skip_rows`.")
        raise InputError(f"{title} is empty. Check how it was exported.")
    if hints.ragged or (hints.ragged is None and not options.header_rows):
        layouts = [ragged_layout(*each, options, hints) for each in heads]
        if hints.ragged or is_ragged(layouts[0]):
            for layout in layouts:
                check_ragged(layout, options, hints)
            rows, _ = scan_files(work, layouts, hints)
            return _source(title, rows, {"items": "VARCHAR[]"}, layouts)
    named = () if hints.is_look_up else named
    layouts = [table_layout(*each, options, named, hints) for each in heads]
    for layout in layouts:
        check_table(layout, options, named, hints)
    return _open_table(work, layouts, title, named, hints)


def _open_table(
    work: Workspace, layouts: list[Layout], title: str, named: Sequence[str], hints: Hints
) -> Source:
    first, spelling = layouts[0], _spellings(layouts, named)
    if not spelling:
        raise InputError(f"{title} has no column after `skip_columns`. Give fewer.")
    layouts = [
        replace(layout, columns=tuple(spelling.get(fold(each), each) for each in layout.columns))
        for layout in layouts
    ]
    wanted = set(map(fold, hints.integers))
    integers = {
        column: name(f"sqlmine whole {column}")
        for at, column in enumerate(first.columns)
        if fold(column) in wanted and at >= first.skip_columns and _is_whole(first, at)
    }
    # A test for each of a thousand columns takes DuckDB seconds, but lets it skip those not used.
    as_one_list = len(spelling) > _WIDE and len(named) < 2
    values = {"columns": spelling.values(), "integers": integers, "as_one_list": as_one_list}
    cells, footer_count = scan_files(work, layouts, hints)
    rows = subquery("inputs/files/text.cleaned", cells=cells, **values)
    source = _source(title, rows, dict.fromkeys(spelling.values(), "VARCHAR"), layouts)
    headings = dict(zip(first.columns, first.headings, strict=True))
    skipped = source.skipped | ({"of totals": footer_count} if footer_count else {})
    return replace(source, headings=headings, as_integers=integers, skipped=skipped)


def _source(title: str, rows: Sql, types: dict[str, str], layouts: list[Layout]) -> Source:
    above = sum(layout.top for layout in layouts)
    return Source(
        title,
        rows,
        types,
        is_text=True,
        separator=layouts[0].separator,
        skipped={"above the data": above} if above else {},
        find_line=partial(place_in, layouts),
    )


def _is_whole(layout: Layout, column: int) -> bool:
    """Whether the column starts with whole numbers, each in its shortest spelling."""
    cells = (row[column] for row in layout.sample if len(row) > column)
    return all(re.fullmatch(r"0|[1-9][0-9]{0,8}|", cell) for cell in cells)


def _spellings(layouts: list[Layout], named: Sequence[str]) -> dict[str, str]:
    """Every file's columns, each as the first file to have it spells it."""
    spelling: dict[str, str] = {}
    for layout in layouts:
        for column in layout.columns[layout.skip_columns :]:
            spelling.setdefault(fold(column), column)
    for layout in layouts:
        lacking = spelling.keys() - map(fold, layout.columns)
        for column in named or spelling.values():
            if fold(column) in lacking:
                raise InputError(
                    f'{layout.file.title} has no column "{column}", as other files that match do. '
                    "Narrow the pattern."
                )
    return spelling
