"""A text file's rows that are not data: its header again, its totals and its footer.

Arithmetic decides what is a total. A word such as "Total" on a row that arithmetic leaves in doubt
only stops the run, so that the user can decide.
"""

import re
from dataclasses import replace

from sqlmine.engine.quoting import Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files.layout import FOOTER_ROWS, is_words
from sqlmine.inputs.roles import Roles
from sqlmine.inputs.table import ROW_NUMBER, Source, names

_LAST_ROWS = 50
_FOOTER_SIGNS = re.compile(
    r"^(grand )?(total|count|sum)\W*(\d|(rows|records|lines|orders|baskets)\b)"
    r"|^\W*\d[\d,.]* (rows?|records?|baskets|orders|transactions)\b"
    r"|^(report )?(printed|generated|exported|created)( (by|on|at|from|with)\b|:| \d)"
    r"|^(source:|page \d+ of \d|end of (report|file)|# )",
    re.IGNORECASE,
)

Cells = list[str | None]


def without_totals(
    work: Workspace, rows: Source, file: Source, roles: Roles, totals: str | None
) -> Source | None:
    """The file's rows of data, with every column and ROW_NUMBER. None if all its rows are data.

    `rows` are its stored columns. Only if they show a sign of other rows is the file read again.
    `totals` is the option.
    """
    columns = [roles.keys[0], str(roles.item)] if roles.has_lines else list(rows.types)
    first, footer = columns[0], []
    has_signs, says_total, lacks_items = work.row(
        "inputs/totals/skipped.signs",
        rows=rows.relation,
        label=len(rows.types) > 1 and rows.types[first] == "VARCHAR" and name(first),
        heading=rows.headings.get(first) or first,
        keys=names(roles.keys),
        item=roles.has_lines and name(columns[1]),
    )
    if totals != "keep" and rows.stored:
        above = max(rows.stored.row_count - _LAST_ROWS, 0)
        last = work.run("inputs/totals/skipped.tail", rows=rows, columns=columns, above=above)
        tail = {row: cells or [None] for row, (cells,) in enumerate(last, above + 1)}
        footer = _footer(work, rows, first, tail)
        has_signs = (
            has_signs or says_total or _may_hold_totals(work, rows, tail, roles, lacks_items)
        )
    return _data(work, file, roles, totals, footer) if has_signs or footer else None


def _footer(work: Workspace, stored: Source, column: str, tail: dict[int, Cells]) -> list[int]:
    """The last rows, from one that reads as a footnote, or is a lone cell below an empty row.

    A row whose first cell is in another row too is data.
    """
    is_ragged = stored.is_ragged
    ending = dict(list(tail.items())[-FOOTER_ROWS:])
    empty = {row for row, cells in ending.items() if not any(cells) and (is_ragged or cells[1:])}
    marked = {
        row
        for row, cells in ending.items()
        if _FOOTER_SIGNS.search(" ".join(filter(None, cells if is_ragged else cells[:1])))
    }
    if not empty and not marked:
        return []
    values = {"rows": stored.relation, "column": name(column), "is_list": is_ragged}
    run, footer = list[int](), list[int]()
    for row, (first, *others) in reversed(ending.items()):
        if row in empty:
            continue
        if not first or (any(others) and row not in marked):
            break
        if work.value("inputs/totals/skipped.uses", text=first, **values) > 1:
            break
        run.append(row)
        if row in marked or (row - 1 in empty and is_words(first)):
            footer = run.copy()
    return footer


def _may_hold_totals(
    work: Workspace, stored: Source, tail: dict[int, Cells], roles: Roles, lacks_items: bool
) -> bool:
    """Whether the last row looks like a total or, where some row `lacks_items`, that one may be."""
    filled = [row for row in tail.values() if (row[0] if roles.has_lines else any(row))]
    if len(filled) < 2 or len(stored.types) < 2:
        return False
    *above, last = filled
    if not roles.has_lines:
        label, *figures = last
        is_heading = not label or label.endswith("otal") or not re.search(r"\d", label)
        return is_heading and all(re.search(r"\d", cell) for cell in figures if cell)
    key, item = names([roles.keys[0], str(roles.item)])
    keys = [str(row[0]) for row in (last, *above)]
    if re.search(r"(?i)total|count$|ergebnis", keys[0]):
        return True
    are_numbers = all(re.fullmatch(r"[0-9]{1,30}", each) for each in keys)
    if are_numbers and int(keys[0]) >= sum(map(int, keys[1:])):
        return True  # Even the keys may have been added up.
    if not lacks_items:
        return False
    if last[1] is None or roles.amounts:
        return True
    return stored.types[roles.keys[0]] == "VARCHAR" and bool(
        work.value("inputs/totals/skipped.has_odd_key", rows=stored.relation, key=key, item=item)
    )


def _data(
    work: Workspace, source: Source, roles: Roles, totals: str | None, footer: list[int]
) -> Source | None:
    """Read the whole file, and judge each row. `footer` has the rows that end it, in doubt."""
    values = {column: column for column in names(source.types)} | {ROW_NUMBER: source.row_number}
    rows = work.table("inputs/rows.select", source=source.relation, values=values)
    source = replace(source, relation=rows, added=(ROW_NUMBER,), as_integers={})
    headings = {column: source.headings.get(column, column) or None for column in source.types}
    cells = subquery("inputs/totals/skipped.cells", rows=source, headings=headings)
    has_figures = totals != "keep" and not source.is_ragged
    verdicts = _verdicts(work, cells, list(headings), roles) if has_figures else None
    skipped = work.table(
        "inputs/totals/skipped.skipped", cells=cells, verdicts=verdicts, footer=footer
    )
    header_count, total_count, doubt, its_cells = work.row(
        "inputs/totals/skipped.summary", skipped=skipped, cells=cells
    )
    if doubt and not totals:
        shown = ", ".join(cell or "" for cell in its_cells)
        raise InputError(
            f'{source.place(doubt)}, "{shown:.80}", may be a total or a footnote, or it may be '
            "data. Give `totals` skip or `totals` keep."
        )
    if not skipped.row_count:
        work.release(rows)
        return None
    data = subquery("inputs/totals/skipped.data", rows=source, skipped=skipped)
    return source.skipping(data, {"repeating the header": header_count, "of totals": total_count})


def _verdicts(work: Workspace, cells: Sql, columns: list[str], roles: Roles) -> Table | None:
    """For each row that looks like a total: whether it is one, and whether it may be."""
    if roles.has_lines:
        key, item = columns.index(roles.keys[0]) + 1, columns.index(str(roles.item)) + 1
        found = work.table("inputs/totals/lines.candidates", cells=cells, key=key, item=item)
    else:
        key, found = None, work.table("inputs/totals/rows.candidates", cells=cells)
    if not found.row_count:
        return None
    sums = subquery("inputs/totals/sums", cells=cells, candidates=found, key=key)
    if roles.has_lines:
        return work.table("inputs/totals/lines.verdicts", candidates=found, sums=sums, item=item)
    heading = columns[-1]
    return work.table(
        "inputs/totals/rows.verdicts", candidates=found, sums=sums, last_heading=heading
    )
