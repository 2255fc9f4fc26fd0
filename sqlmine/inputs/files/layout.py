"""What the first lines of a text file show: its separator, its header and where its data starts."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest

from sqlmine.inputs.files.textfile import File
from sqlmine.inputs.table import Hints, fold
from sqlmine.options.source import SourceOptions

Row = list[str]
SEPARATORS = "\t;|,"  # On a tie the first wins: commas are the likeliest to be part of a value.
FOOTER_ROWS = 10  # At most.
_ROWS_SEEN = 200
_MOST_EMPTY = 20  # Columns at the right.
_TITLE_WITHIN = 12  # Rows.


@dataclass(frozen=True)
class Layout:
    file: File
    options: SourceOptions
    hints: Hints
    separator: str
    rows: list[Row]  # Its first rows.
    top: int  # The rows above the header.
    start: int  # The rows above the data.
    columns: tuple[str, ...] = ()  # Empty in a ragged file, which has a basket to a row.
    headings: tuple[str, ...] = ()  # The columns' names as they are written.
    rival: str | None = None  # Another separator that a ragged file may have.
    is_named: bool = False  # The options name the header, and only titles are above it.

    @property
    def sample(self) -> list[Row]:
        """The first rows of data."""
        return [row for row in self.rows[self.start :] if any(row)]

    def number(self, row: Row) -> int:
        """The position in the file, from 0, of a row of `sample`."""
        return self.rows.index(row, self.start)

    def data(self) -> Iterator[tuple[int, Row]]:
        """The line number and the cells of every row of data."""
        return islice(self.file.rows(self.separator), self.start, None)


def table_layout(file: File, head: list[str], options: SourceOptions, hints: Hints) -> Layout:
    """The header is the first row with the most of the named columns, or the one below a title."""
    declared, wanted = _declared(head), set(map(fold, hints.named))
    skip = max(options.skip_rows or 0, bool(declared))
    split = {each: _rows(head, each, skip) for each in file.separator or declared or SEPARATORS}
    found, separator, naming_row = max(
        (
            (len(wanted.intersection(map(fold, row))), each, number)
            for each in sorted(split, key=lambda each: -_regularity(split[each][skip:]))
            for number, row in enumerate(split[each][skip:] or [[]], skip)
        ),
        key=lambda each: each[0],
    )
    rows, height = split[separator], 1 if options.header_rows is None else options.header_rows
    first = next((n for n in range(skip, len(rows)) if any(rows[n])), skip)
    if height == 1 and options.skip_rows is None:
        first = _below_titles(rows, first)
    top = naming_row if found and height == 1 else first
    if height:
        headings = _without_padding(_joined(rows[top : top + height], wanted), rows[top:])
    elif hints.padded:
        every = islice(file.rows(separator), top, None)
        headings = [""] * max((len(cells) for _, cells in every), default=1)
    else:
        headings = [""] * _usual_width(rows[top:])
    return Layout(
        *(file, options, hints, separator, rows, top, top + height),
        columns=_distinct(headings),
        headings=tuple(headings),
        is_named=bool(found) and top <= first,
    )


def ragged_layout(file: File, head: list[str], options: SourceOptions, hints: Hints) -> Layout:
    declared = _declared(head)
    start = max(options.skip_rows or 0, bool(declared)) + (options.header_rows or 0)
    known = file.separator or hints.separator or declared
    separator, rival = (known, None) if known else _list_separator(head[start:], file.suffix)
    rows = _rows(head, separator, start)
    return Layout(file, options, hints, separator, rows, start, start, rival=rival)


def is_ragged(layout: Layout) -> bool:
    """Whether the rows can only be baskets: uneven, without gaps, and under no header."""
    rows = layout.sample
    if layout.file.suffix == "dat" or layout.separator == " ":
        return True
    if len(set(map(filled, rows))) < 2 or not all(all(row[: filled(row)]) for row in rows):
        return False
    first = set(filter(None, rows[0]))
    return _regularity(rows) < 0.8 or not all(map(first.isdisjoint, rows[1:]))


def filled(row: Row) -> int:
    return sum(map(bool, row))


def is_remark(row: Row) -> bool:
    """Whether the row is a comment, such as "# Exported on Monday"."""
    return bool(row) and row[0].startswith("# ")


def is_words(cell: str) -> bool:
    """Whether it is a word or a phrase, and not a number or a code such as A12."""
    return any(map(str.isalpha, cell)) and (" " in cell or not any(map(str.isdigit, cell)))


def _list_separator(lines: list[str], suffix: str) -> tuple[str, str | None]:
    """The likeliest separator of a ragged file, and another if that one is as plausible."""
    bare = [re.sub(r'"[^"]*"', "", line).strip() for line in lines]
    count = {mark: sum(mark in line for line in bare) for mark in f"{SEPARATORS} "}
    best, second, *_ = sorted(SEPARATORS, key=lambda mark: -count[mark])
    may_be_spaced = count[" "] > 0 and suffix not in ("csv", "tsv")
    if count[" "] and all(re.fullmatch(r"[\d\s]*", line) for line in bare):
        return " ", None
    if may_be_spaced and not count[best]:  # Words may be one name, as in green tea. Codes are not.
        words = (word for line in bare for word in line.split())
        are_codes = all(len(word) == 1 or re.search(r"\d", word) for word in words)
        return " ", None if are_codes else ","
    if may_be_spaced and count[" "] >= 4 * count[best]:
        return " ", best
    if best == "|" and suffix == "csv" and all(" | " in line for line in bare if best in line):
        return best, ","  # As a shop writes a product and its variant.
    if not count[second] or best == "\t":  # No name holds a tab.
        return best if count[best] else ",", None
    # A name may have a comma before a space or a digit, as in Cheese, mature or Cola 1,5 l.
    between_items = sum(bool(re.search(r",[^\s\d]", line)) for line in bare)
    return best, None if best == "," and between_items >= 2 * count[second] else second


def _declared(lines: list[str]) -> str | None:
    """The separator that a first line such as sep=; declares, as Excel allows."""
    found = re.fullmatch(r'"?sep=(.)"?\1*\n?', "".join(lines[:1]), re.IGNORECASE)
    return found[1] if found else None


def _rows(lines: list[str], separator: str, skip: int) -> list[Row]:
    rows: list[Row] = []
    seen = -skip
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # Not this separator, or a fault that gets reported with its line.
        for row in reader:
            rows.append([cell.strip() for cell in row])
            if (seen := seen + (any(row) and not is_remark(row))) == _ROWS_SEEN:
                break
    return rows


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _regularity(rows: list[Row]) -> float:
    """The share of rows that have the usual number of cells, if that is more than one."""
    rows = [row for row in rows if any(row) and not is_remark(row)]
    width = _usual_width(rows)
    return sum(len(row) == width for row in rows) / len(rows) if width > 1 else 0


def _below_titles(rows: list[Row], first: int) -> int:
    """The first row below any titles: short rows that an empty row sets off, or lone cells."""
    width = max(map(filled, rows[first:]), default=0)
    top = first
    for number, row in enumerate(rows[first : first + _TITLE_WITHIN], first):
        if filled(row) > 2 or filled(rows[first]) == width:
            break
        if not any(row) and max(map(filled, rows[number:])) == width:
            top = number
    for number, row in enumerate(rows[top:], top):
        is_lone = not any(row[1:]) and (len(row) < width or width > 2)
        if any(row) and not is_lone and not (is_remark(row) and filled(row) != width):
            return number
    return first


def _joined(header: list[Row], wanted: set[str]) -> Row:
    """A name for each column: its cell that is `wanted`, or else all its cells in the header."""
    names, above = [], [""] * (len(header) - 1)
    for *groups, own in zip_longest(*header, fillvalue=""):
        # A blank in an upper row goes on with the heading to its left, as a merged cell does.
        above = [new or (own and old) for new, old in zip(groups, above, strict=True)]
        whole = " ".join(filter(None, [*above, own]))
        names.append(next((each for each in (whole, *groups, own) if fold(each) in wanted), whole))
    return names or [""]


def _without_padding(headings: Row, rows: list[Row]) -> Row:
    """The headings without a long run of empty columns: a spreadsheet may save all 16,384."""
    used = max((at for row in rows for at, cell in enumerate(row, 1) if cell), default=1)
    return headings[:used] if len(headings) > used + _MOST_EMPTY else headings


def _distinct(headings: Row) -> tuple[str, ...]:
    """The headings, with the column's number for one that is blank or repeats."""
    names: dict[str, str] = {}
    for position, cell in enumerate(headings, 1):
        column = unicodedata.normalize("NFC", cell) or f"column_{position}"
        while fold(column) in names:
            column = f"{column}_{position}"
        names[fold(column)] = column
    return tuple(names.values())
