"""Text files as a source: a table under a header, or a basket to a row."""

import re
from dataclasses import replace

from sqlmine.engine.quoting import name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files.doubts import check_ragged, check_table
from sqlmine.inputs.files.layout import Layout, is_ragged, ragged_layout, table_layout
from sqlmine.inputs.files.scans import scan_files
from sqlmine.inputs.files.textfile import File
from sqlmine.inputs.table import Hints, Source, fold
from sqlmine.options.source import SourceOptions


def open_delimited(
    work: Workspace, files: list[File], title: str, options: SourceOptions, hints: Hints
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
                check_ragged(layout)
            return scan_files(work, layouts, title, {"items": "VARCHAR[]"})
    hints = replace(hints, named=()) if hints.is_look_up else hints
    layouts = [table_layout(*each, options, hints) for each in heads]
    for layout in layouts:
        check_table(layout)
    return _open_table(work, layouts, title)


def _open_table(work: Workspace, layouts: list[Layout], title: str) -> Source:
    spelling = _spellings(layouts)
    if not spelling:
        raise InputError(f"{title} has no column after `skip_columns`. Give fewer.")
    layouts = [
        replace(layout, columns=tuple(spelling.get(fold(each), each) for each in layout.columns))
        for layout in layouts
    ]
    first = layouts[0]
    integers = {c: name(f"sqlmine whole {c}") for c in first.columns if _seems_whole(first, c)}
    cells = scan_files(work, layouts, title, dict.fromkeys(spelling.values(), "VARCHAR"))
    return replace(
        cells,
        relation=subquery("inputs/files/text.cleaned", source=cells, integers=integers),
        headings=dict(zip(first.columns, first.headings, strict=True)),
        as_integers=integers,
    )


def _seems_whole(layout: Layout, column: str) -> bool:
    """Whether a hasty reading finds whole numbers in the first cells, each in its shortest form."""
    at = layout.columns.index(column)
    cells = (row[at] for row in layout.sample if len(row) > at)
    return layout.hints.hasty and all(re.fullmatch(r"0|[1-9][0-9]{0,8}|", cell) for cell in cells)


def _spellings(layouts: list[Layout]) -> dict[str, str]:
    """Every file's columns, each as the first file to have it spells it."""
    spelling: dict[str, str] = {}
    for layout in layouts:
        for column in layout.columns[layout.options.skip_columns :]:
            spelling.setdefault(fold(column), column)
    for layout in layouts:
        lacking = spelling.keys() - map(fold, layout.columns)
        for column in layout.hints.named or spelling.values():
            if fold(column) in lacking:
                raise InputError(
                    f'{layout.file.title} has no column "{column}", as other files that match do. '
                    "Give a narrower pattern, as in f/*.csv."
                )
    return spelling
