"""What the first lines of a text file show: its separator, its title rows and its header."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from sqlmine.inputs.table import fold

Row = list[str]
SEPARATORS = "\t;|,"  # On a tie the first wins: commas are the likeliest to be part of a value.
LIST_HEADING = re.compile(r"items|products|baskets|transactions", re.IGNORECASE)
_ROWS_SEEN = 200
_MOST_EMPTY = 20  # Columns at the right.
_TITLE_WITHIN = 12  # Rows.


@dataclass(frozen=True)
class Layout:
    separator: str
    rows: list[Row]  # The first rows of the file.
    start: int  # The rows above the header, or above the first basket.
    is_numbered: bool = False  # The first cell of each basket is no item.

    @cached_property
    def columns(self) -> list[str]:
        """The header's cells, with a number for one that is blank or repeats."""
        header, *_ = rows = self.rows[self.start :]
        used = max((at for row in rows for at, cell in enumerate(row, 1) if cell), default=1)
        if len(header) > used + _MOST_EMPTY:  # A spreadsheet may save 16,384 of them.
            header = header[:used]
        names: dict[str, str] = {}
        for position, cell in enumerate(header, 1):
            column = unicodedata.normalize("NFC", cell) or f"column_{position}"
            while fold(column) in names:
                column = f"{column}_{position}"
            names[fold(column)] = column
        return list(names.values())

    def is_whole(self, column: str) -> bool:
        """Whether the column starts with whole numbers, each in its shortest spelling."""
        at = self.columns.index(column)
        cells = (row[at] for row in self.rows[self.start + 1 :] if len(row) > at)
        return all(re.fullmatch(r"0|[1-9][0-9]{0,8}|", cell) for cell in cells)


def table_layout(lines: list[str], separator: str | None, named: Sequence[str]) -> Layout:
    """The header is the first row with the most of the named columns, or the first full one."""
    declared = _declared(lines)
    split = [(each, _rows(lines, each)) for each in separator or declared or SEPARATORS]
    split.sort(key=lambda each: -_regularity(each[1]))
    wanted = set(map(fold, named))
    found, layout = max(
        (
            (len(wanted.intersection(map(fold, row))), Layout(each, rows, number))
            for each, rows in split
            for number, row in enumerate(rows)
        ),
        key=lambda each: each[0],
    )
    return layout if found else Layout(*split[0], _first_full_row(split[0][1], bool(declared)))


def list_layout(lines: list[str], separator: str | None, *, spaced: bool) -> Layout:
    """A basket to a row. `spaced` files have spaces between their items, failing anything else."""
    declared = _declared(lines)
    bare = [re.sub(r'"[^"]*"', "", line).strip() for line in lines]
    usual = max(SEPARATORS, key=lambda each: sum(each in line for line in bare))
    with_usual, with_space = (sum(each in line for line in bare) for each in (usual, " "))
    only_codes = all(re.fullmatch(r"[\d\s]*", line) for line in bare[len(bare) > 2 :])  # A title?
    # A comma in the odd item does not make it the separator.
    if with_space and (only_codes or (spaced and with_usual <= with_space // 4)):
        usual = " "
    separator = separator or declared or usual
    rows = _rows(lines, separator)
    start = _after_titles(rows, bool(declared))
    return Layout(separator, rows, start + is_list_header(rows[start:]))


def is_ragged(layout: Layout) -> bool:
    """Whether the rows can only be baskets: uneven, without gaps, and under no header."""
    rows = [row for row in layout.rows[layout.start :] if any(row)]
    widths = {_filled(row) for row in rows}
    if len(widths) < 2 or not all(all(row[: _filled(row)]) for row in rows):
        return False
    return _regularity(rows) < 0.8 or recurs(rows[:1], rows[1:])


def _declared(lines: list[str]) -> str | None:
    """The separator in Excel's first line."""
    found = re.fullmatch(r'"?sep=(.)"?\1*\n?', "".join(lines[:1]), re.IGNORECASE)
    return found[1] if found else None


def _rows(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    seen = 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # Not this separator, or a fault that gets reported with its line.
        for row in reader:
            rows.append([cell.strip() for cell in row])
            if (seen := seen + _is_content(rows[-1])) == _ROWS_SEEN:
                break
    return rows or [[""]]


def _regularity(rows: list[Row]) -> float:
    """The share of rows that have the most usual number of cells, if that is more than one."""
    widths = Counter(len(row) for row in rows if any(row))
    width, count = max(widths.items(), key=lambda each: (each[1], each[0]), default=(0, 0))
    return count / widths.total() if width > 1 else 0


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def recurs(rows: list[Row], below: list[Row]) -> bool:
    cells = {cell for row in rows for cell in row if cell}
    return any(not cells.isdisjoint(row) for row in below)


def _is_content(row: Row) -> bool:
    """Neither empty nor a remark, such as "# Exported: Monday"."""
    return any(row) and not (row[0].startswith("# ") and (":" in row[0] or _filled(row) == 1))


def _after_titles(rows: list[Row], declared: bool) -> int:
    """Titles are a few short rows that an empty row sets off, with nothing that is met again."""
    start = next((n for n, row in enumerate(rows) if n >= declared and _is_content(row)), 0)
    gaps = [n for n in range(start, min(len(rows), _TITLE_WITHIN)) if not any(rows[n])]
    for gap in reversed(gaps):
        above, below = rows[start:gap], [row for row in rows[gap:] if any(row)]
        is_short = max(map(_filled, above), default=0) <= 2 and len(above) < len(below)
        if is_short and not recurs(above, below):
            widest = max(map(_filled, below))
            if _filled(rows[start]) < widest:
                return rows.index(below[0], gap)
    return start


def _first_full_row(rows: list[Row], declared: bool) -> int:
    """The header names every column that holds data, but for a data frame's index."""
    start = _after_titles(rows, declared)
    used = {at for row in rows[start:] for at, cell in enumerate(row) if cell}
    usual = Counter(len(row) for row in rows[start:] if any(row)).most_common(1)
    used = {at for at in used if at < usual[0][0]}
    for number, row in enumerate(rows[start : start + _TITLE_WITHIN], start):
        if used - {0} <= {at for at, cell in enumerate(row) if cell} and any(row):
            # A row of data, under a header that leaves some columns unnamed?
            has_numbers = any(re.fullmatch(r"[-\d.,/]+", cell) for cell in row)
            is_data = has_numbers or recurs([row], rows[number + 1 :])
            wide = [n for n in range(start, number) if 2 * _filled(rows[n]) >= len(used)]
            return wide[0] if is_data and wide else number
    return start


def is_list_header(rows: list[Row]) -> bool:
    """Items, or Item 1, Item 2 and so on, or the 0, 1, 2 that a data frame writes over words."""
    if rows and LIST_HEADING.fullmatch("".join(rows[0])):
        return True
    if len(rows) < 2 or len(rows[0]) < max(2, *map(len, rows)) or recurs(rows[:1], rows[1:]):
        return False
    pattern = r"(?:(?:item|product|col|column|v)[ _.]?)?(\d{1,9})"
    found = [re.fullmatch(pattern, cell, re.IGNORECASE) for cell in rows[0]]
    numbers = [int(each[1]) for each in found if each]
    counts_up = numbers in (list(range(len(found))), list(range(1, len(found) + 1)))
    return counts_up and not all(
        re.fullmatch(pattern, row[0], re.I) for row in rows[1:] if any(row)
    )
