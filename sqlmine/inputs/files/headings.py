"""Telling a table's or a list's headings and row numbers from its items."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlmine.inputs.files.layout import (
    LIST_HEADING,
    SEPARATORS,
    Layout,
    Row,
    is_list_header,
    recurs,
)
from sqlmine.inputs.files.textfile import TextFile

_NO_CHANCE = 20  # This many baskets of codes do not start with 1, 2, 3 and so on by chance.
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_MOST_TITLES = 5
_TITLE_SIGNS = re.compile(
    r"\b(report|export(ed)?|generated|printed|sales|orders|transactions|baskets|data(set)?)\b"
    r"|\d[-./]\d\d?[-./]\d\d|: ",
    re.IGNORECASE,
)


def item_columns(columns: Sequence[str]) -> list[str]:
    """Those whose names say that they hold the items: Item 1, Item 2 and so on, or Items."""
    numbered = [c for c in columns if re.fullmatch(r"(item|product)[ _.]?\d+", c, re.IGNORECASE)]
    if len(numbered) > 1:
        return numbered
    named = [column for column in columns if LIST_HEADING.fullmatch(column)]
    return named if len(named) == 1 else []


def is_list_table(layout: Layout) -> bool:
    """Whether a header names the columns of items, and others beside them."""
    first, *below = _filled_rows(layout) or [[]]
    fits = all(len(row) <= len(first) for row in below) and not recurs([first], below)
    return fits and 0 < len(item_columns(first)) < sum(map(bool, first))


def without_titles(layout: Layout, file: TextFile, notes: list[str]) -> Layout:
    """A ragged file's layout, less first rows that read as titles and are never met again."""
    for _ in range(_MOST_TITLES):
        first, *below = _filled_rows(layout) or [[]]
        cells, later = list(filter(None, first)), below[_MOST_TITLES:] or below[-2:]
        if len(below) < 2 or all(sum(map(bool, row)) < 2 for row in below):
            break
        text = layout.separator.join(cells)
        over_codes = all(cell.isdecimal() for row in later for cell in row if cell)
        words = [cell for cell in cells if re.search(r"[^\W\d]{3}", cell)]
        is_title = 2 * len(words) >= len(cells) if over_codes else _TITLE_SIGNS.search(text)
        is_lone = bool(words) and (over_codes or len(cells) == 1)
        if not is_lone or recurs([words], below) or file.lines_with(words[0], 2) > 1:
            break
        if not is_title:
            notes.append(
                f'The first row of {file.title}, "{text:.60}", is read as a basket, though no '
                "other row holds it. If it is a title, put an empty row below it."
            )
            break
        notes.append(f'Left out a title of {file.title}: "{text:.60}".')
        layout = replace(layout, start=layout.rows.index(below[0], layout.start))
        layout = replace(layout, start=layout.start + is_list_header(below))
    return layout


def without_numbering(layout: Layout, title: str, notes: list[str]) -> Layout:
    """A ragged file's layout, less a first column that numbers the rows or counts their items."""
    rows = _filled_rows(layout)
    if layout.separator == " " or len(rows) < 2:
        return layout
    may_be_header = not rows[0][0].isdecimal() and not recurs(rows[:1], rows[1:])
    if _is_numbered(rows[may_be_header:]):
        notes.append(f"Left out the first cell of each row of {title}: it counts rows or items.")
        start = layout.rows.index(rows[1], layout.start) if may_be_header else layout.start
        return replace(layout, start=start, is_numbered=True)
    is_full = all(rows[0]) and len(rows[0]) >= max(2, *map(len, rows))
    has_columns = any(all(mark in row[0] for row in rows) for mark in SEPARATORS)
    if may_be_header and (is_full or has_columns):
        notes.append(
            f'The first row of {title}, which starts with "{rows[0][0]}", is read as items. If it '
            "is a header, delete it, or give the column of lists as `item`."
        )
    return layout


def note_numbers_in_header(layout: Layout, title: str, notes: list[str]) -> None:
    """A table without a header would lose its first row."""
    header, *below = _filled_rows(layout) or [[]]
    numbered = next((at for at, cell in enumerate(header) if cell != str(at)), None)
    for at, cell in enumerate(header):
        cells = [row[at] for row in below if len(row) > at and row[at]]
        is_position = numbered is None or numbered > at + 1
        if cells and not is_position and all(map(_NUMBER.fullmatch, [cell, *cells])):
            notes.append(
                f'The first row of {title} is read as its header, though "{cell}" is a number like '
                "those below it. If that row is data, add a row of column names above it."
            )
            return


def _filled_rows(layout: Layout) -> list[Row]:
    return [row for row in layout.rows[layout.start :] if any(row)]


def _is_numbered(rows: list[Row]) -> bool:
    if len(rows) < 2 or not all(re.fullmatch(r"\d{1,18}", row[0]) for row in rows):
        return False
    numbers = [int(row[0]) for row in rows]
    items = [[cell for cell in row[1:] if cell] for row in rows]
    runs = numbers == list(range(numbers[0], numbers[0] + len(rows)))
    are_words = any(items) and not any(cell.isdecimal() for row in items for cell in row)
    return (runs or numbers == list(map(len, items))) and (are_words or len(rows) >= _NO_CHANCE)
