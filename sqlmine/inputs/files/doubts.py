"""Refusing a text file that can be read two ways. Nothing here ever leaves a row or a cell out."""

import re
from collections import Counter
from itertools import islice, takewhile

from sqlmine.errors import InputError
from sqlmine.inputs.files.layout import SEPARATORS, Layout, Row, filled, is_remark
from sqlmine.inputs.table import fold

_NO_CHANCE = 20  # Rows: this many do not count up, or leave only the first one odd, by chance.
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_CODES = re.compile(r"[-\d\s.]*")
_TITLE_SIGNS = re.compile(
    r"\b(report|export(ed)?|generated|printed|sales|orders|transactions|baskets|data(set)?"
    r"|items|products|values)\b|\d[-./]\d\d?[-./]\d\d|: |^[#%@`]",
    re.IGNORECASE,
)
_MARKS = {"\t": "tab", " ": "space"}
_LOOK_UP_FIX = "A look-up starts with one row of column names that are no value of it. Correct it."


def _refusal(layout: Layout, row: int, doubt: str, fix: str) -> InputError:
    line, _ = next(islice(layout.file.rows(layout.separator), row, None))
    text = layout.separator.join(layout.rows[row]).rstrip(layout.separator)
    fix = _LOOK_UP_FIX if layout.hints.is_look_up else fix
    return InputError(f'Line {line:,} of {layout.file.title}, "{text:.60}", {doubt}. {fix}')


def check_table(layout: Layout) -> None:
    """Refuse a title or a header that may be data, and data that may be more of the header."""
    options, hints = layout.options, layout.hints
    if options.skip_rows is None:
        _check_above_header(layout)
    if options.header_rows is not None or not layout.sample:
        return
    header, wanted = layout.rows[layout.top], set(map(fold, hints.named))
    columns = _columns([row for row in layout.sample if row != header], len(layout.columns))
    give = f"Give `skip_rows` {layout.top}, and" if layout.top else "Give"
    if not layout.is_named and _may_be_data(header, columns):
        fix = (
            f"{give} `header_rows` 1 if it names the columns, or `header_rows` 0 if there is no "
            "header: the columns are then column_1, column_2 and so on."
        )
        if hints.ragged is None:
            fix += " If each row is a basket, give `shape` lists."
        raise _refusal(layout, layout.top, "may be the header or a row like those below it", fix)
    second = layout.rows[layout.start]
    keys = [cell for name, cell in zip(header, second, strict=False) if fold(name) in wanted]
    if any(second) and second != header and _may_be_heading(header, columns, keys):
        fix = f"{give} `header_rows` 2 if it is, or `header_rows` 1 if it is data."
        raise _refusal(layout, layout.start, "may be a second row of the header", fix)


def _check_above_header(layout: Layout) -> None:
    """Refuse data above the header, where sorting the file's lines may have put it."""
    if not 0 < layout.top < layout.start:
        return
    *others, above, header = layout.rows[: layout.top + 1]
    others = [row for row in [*others, *layout.sample] if filled(row) >= filled(header)]
    if filled(above) >= filled(header) and _may_be_data(above, _columns(others, len(header))):
        fix = f"If it is data, move the header to the top. If not, give `skip_rows` {layout.top}."
        raise _refusal(layout, layout.top - 1, "is above the header, but is like its rows", fix)


def _columns(rows: list[Row], width: int) -> list[list[str]]:
    return [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]


def _may_be_data(header: Row, columns: list[list[str]]) -> bool:
    """Whether a heading is like the cells below it, and none is a word above numbers."""
    if header == [str(at) for at in range(len(header))]:  # A data frame's unnamed columns.
        return False
    is_alike = False
    for heading, cells in zip(header, columns, strict=False):
        if heading and _are_numbers(cells):
            if not _NUMBER.fullmatch(heading):
                return False
            is_alike |= not set(cells) <= {"", "0", "1"} or heading in ("0", "1")
        is_alike |= bool(heading) and heading in cells
    return is_alike


def _may_be_heading(header: Row, columns: list[list[str]], keys: Row) -> bool:
    """Whether the first row has units above numbers, or names the columns that have no name.

    `keys` holds its cells in the columns that the options name.
    """
    row = [cells[0] for cells in columns]
    if any(map(_NUMBER.fullmatch, row)):
        return False
    units = sum(bool(first) and _are_numbers(rest) for first, *rest in columns)
    if units > max(1, len(keys)) or 0 < units == filled(row) < sum(map(any, columns)):
        return True
    unnamed = [row[at] for at in range(1, len(row)) if not header[at] and any(columns[at])]
    return bool(unnamed) and all(unnamed) and not any(keys)


def _are_numbers(cells: list[str]) -> bool:
    return any(cells) and all(map(_NUMBER.fullmatch, filter(None, cells)))


def check_ragged(layout: Layout) -> None:
    """Refuse a file with two likely separators, a likely title, or likely names of rows."""
    options = layout.options
    if not layout.sample:
        return
    if options.skip_rows is None and options.header_rows is None:
        _check_titles(layout)
    if rival := layout.rival:
        row = max(layout.sample, key=lambda row: (rival in "".join(row), filled(row) > 1))
        one, other = (_MARKS.get(mark, f'"{mark}"') for mark in (layout.separator, rival))
        fix = f"Give `separator` {one} or `separator` {other}."
        raise _refusal(layout, layout.number(row), "can be split into items in two ways", fix)
    if not layout.hints.separator and layout.separator != " ":
        _check_brackets(layout)
    if options.skip_columns is None and _are_numbered(layout.sample):
        doubt = "starts with what may be the row's id or its number of items, as do those below"
        fix = "Give `skip_columns` 1 to leave those out, or `skip_columns` 0 if they are items."
        raise _refusal(layout, layout.number(layout.sample[0]), doubt, fix)


def _check_brackets(layout: Layout) -> None:
    """Refuse a separator between brackets: without quotes, Pizza (ham, cheese) is two items."""
    for row in layout.sample:
        opens = (at for at, cell in enumerate(row) if re.search(r"\w \([^()'\"]*$", cell))
        if any(re.match(r"[^(]*\)", "".join(row[at + 1 :])) for at in opens):
            mark = _MARKS.get(layout.separator, f'"{layout.separator}"')
            fix = f"If that is one item, put it in quotes. If not, give `separator` {mark}."
            raise _refusal(layout, layout.number(row), f"has {mark} between brackets", fix)


def _check_titles(layout: Layout) -> None:
    """Refuse first rows that may be a title: remarks, or words that occur in no other row."""
    first, *below = layout.sample
    top = layout.number(first)
    seen = Counter(word for row in layout.sample for word in _words(row))
    over_codes = not any(map(_words, below[len(below) // 2 :]))

    def is_plain_title(row: Row) -> bool:
        return is_remark(row) or (over_codes and bool(_words(row)))

    def is_stranger(row: Row) -> bool:
        return {seen[word] for word in _words(row)} == {1}

    rows = layout.rows[top:-1]
    odd = takewhile(lambda row: not any(row) or is_plain_title(row) or is_stranger(row), rows)
    titles = [
        number
        for number, row in enumerate(odd, top)
        if any(map(any, layout.rows[number + 1 :]))
        and (not any(row) or is_plain_title(row) or _TITLE_SIGNS.search(" ".join(row)))
    ]
    if not titles and below:
        stands_out = len(below) >= _NO_CHANCE and not any(map(is_stranger, below))
        is_odd = stands_out or _spans_columns(first, below, seen) or _are_numbered(below)
        titles = [top] if (is_stranger(first) and is_odd) or _is_positions(first, below) else []
    if titles and (is_plain_title(first) or not _is_met_again(layout, _words(first), top)):
        skip = titles[-1] + 1
        fix = f"Give `skip_rows` {skip} if the data starts below row {skip}, or else `skip_rows` 0."
        if filled(first) > 1:
            fix += " If it names columns, give the one that holds the items as `item`."
        raise _refusal(layout, top, "may be a title or a header, or else data", fix)


def _spans_columns(row: Row, below: list[Row], seen: Counter[str]) -> bool:
    """Whether the row has a cell for each column of the others, whose own items do recur."""
    if any(all(mark in each[0] for each in (row, *below)) for mark in SEPARATORS):
        return True  # A table, whose own separator is not that of the lists.
    return filled(row) >= max(2, *map(filled, below)) and max(seen.values(), default=0) > 1


def _is_positions(row: Row, below: list[Row]) -> bool:
    """Whether the row is the 0, 1, 2 that a data frame writes above its unnamed columns."""
    is_padded = {len(each) for each in below} == {len(row)} and len(row) > 1
    is_unlike = any("" in each or _words(each) for each in below)
    return is_padded and is_unlike and row == [str(at) for at in range(len(row))]


def _words(row: Row) -> set[str]:
    return {cell for cell in row if not _CODES.fullmatch(cell)}


def _is_met_again(layout: Layout, words: set[str], row: int) -> bool:
    later = islice(layout.file.rows(layout.separator), row + 1, None)
    return bool(words) and not all(words.isdisjoint(map(str.strip, cells)) for _, cells in later)


def _are_numbered(rows: list[Row]) -> bool:
    """Whether the first cells are ids, such as 17 or T17, or count each row's items."""
    firsts = [row[0] for row in rows]
    items = [[cell for cell in row[1:] if cell] for row in rows]
    form, *other_forms = {re.sub(r"\d+", "9", cell) for cell in firsts} or {""}
    if len(rows) < 2 or other_forms or "9" not in form:
        return False
    stand_out = any(items) and all(re.sub(r"\d+", "9", c) != form for row in items for c in row)
    if stand_out and len(set(firsts)) == len(rows):
        return True
    if form != "9" or max(map(len, firsts)) > 18:
        return False
    numbers = list(map(int, firsts))
    runs = numbers == list(range(numbers[0], numbers[0] + len(rows)))
    return (runs or numbers == list(map(len, items))) and (stand_out or len(rows) >= _NO_CHANCE)
