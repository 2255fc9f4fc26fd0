"""A text file's rows that are not data: its header again, its totals and its footer.

Arithmetic decides what is a total. A word such as "Total" on a row that arithmetic leaves in doubt
only stops the run, so that the user can decide.
"""

import re
from collections import Counter
from dataclasses import replace

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files.layout import FOOTER_ROWS, is_words
from sqlmine.inputs.roles import ROW_NUMBER, Roles, names
from sqlmine.inputs.stored import Rows, Survey
from sqlmine.inputs.table import Source
from sqlmine.options.inputs import RowOptions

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
    work: Workspace, rows: Rows, whole: Rows, roles: Roles, found: Survey, options: RowOptions
) -> Rows | None:
    """The rows of data, with every column and ROW_NUMBER. None if all the rows are data.

    `rows` are the stored columns of `whole`. Only if they show a sign is the file read again.
    """
    footer, has_signs = [], found.may_repeat_header
    if options.totals != "keep":
        (table,) = rows.scratch
        columns = [roles.keys[0], str(roles.item)] if roles.has_lines else list(rows.source.types)
        above = max(table.row_count - _LAST_ROWS, 0)
        values = {"above": above, "most": _LAST_ROWS, "is_ragged": rows.source.is_ragged}
        last = work.run("inputs/rows/queries.tail", rows=table, columns=names(columns), **values)
        tail = {row: cells or [None] for row, (cells,) in enumerate(last, above + 1)}
        footer = _footer(work, rows.source, columns, tail)
        has_signs = has_signs or _may_hold_totals(work, rows.source, columns, tail, roles, found)
    return _data(work, whole, roles, options, footer) if has_signs or footer else None


def _footer(
    work: Workspace, stored: Source, columns: list[str], tail: dict[int, Cells]
) -> list[int]:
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
    values = {"rows": stored.relation, "column": names(columns)[0], "is_list": is_ragged}
    run, footer = list[int](), list[int]()
    for row, (first, *others) in reversed(ending.items()):
        if row in empty:
            continue
        if not first or (any(others) and row not in marked):
            break
        if work.value("inputs/totals/queries.uses", text=first, **values) > 1:
            break
        run.append(row)
        if row in marked or (row - 1 in empty and is_words(first)):
            footer = run.copy()
    return footer


def _may_hold_totals(
    work: Workspace,
    stored: Source,
    columns: list[str],
    tail: dict[int, Cells],
    roles: Roles,
    found: Survey,
) -> bool:
    if found.says_total or len(stored.types) < 2:
        return found.says_total
    filled = [row for row in tail.values() if (row[0] if roles.has_lines else any(row))]
    if len(filled) < 2:
        return False
    *above, last = filled
    if not roles.has_lines:
        label, *figures = last
        is_heading = not label or label.endswith("otal") or not re.search(r"\d", label)
        return is_heading and all(re.search(r"\d", cell) for cell in figures if cell)
    key, item = names(columns)
    keys = [str(row[0]) for row in (last, *above)]
    if re.search(r"(?i)total|count$|ergebnis", keys[0]):
        return True
    if all(re.fullmatch(r"[0-9]{1,30}", each) for each in keys) and int(keys[0]) >= sum(
        map(int, keys[1:])
    ):
        return True  # Even the keys may have been added up.
    if not found.itemless_count:
        return False
    if last[1] is None or roles.amounts:
        return True
    return stored.types[columns[0]] == "VARCHAR" and bool(
        work.value("inputs/totals/queries.has_odd_key", rows=stored.relation, key=key, item=item)
    )


def _data(
    work: Workspace, whole: Rows, roles: Roles, options: RowOptions, footer: list[int]
) -> Rows | None:
    source = whole.source
    values: dict[str, object] = {"columns": names(source.types), "row_number": ROW_NUMBER}
    rows = work.table("inputs/rows/queries.columns_of", source=source.relation, **values)
    headings = {column: source.headings.get(column, column) or None for column in source.types}
    is_ragged = source.is_ragged
    values = {"headings": headings, "row_number": ROW_NUMBER, "is_ragged": is_ragged}
    cells = subquery("inputs/totals/queries.cells", rows=rows, **values)
    has_figures = options.totals != "keep" and not is_ragged
    verdicts = _verdicts(work, cells, list(headings), roles) if has_figures else None
    skipped = work.table(
        "inputs/totals/queries.skipped", cells=cells, verdicts=verdicts, footer=footer
    )
    headers, totals, doubt, its_cells = work.row(
        "inputs/totals/queries.summary", skipped=skipped, cells=cells
    )
    if doubt and not options.totals:
        shown = ", ".join(cell or "" for cell in its_cells)
        raise InputError(
            f'{source.place(doubt)}, "{shown:.80}", may be a total or a footnote, or it may be '
            "data. Give `totals` skip or `totals` keep."
        )
    if not skipped.row_count:
        work.release(rows)
        return None
    counts = {"repeating the header": headers, "of totals": totals}
    data = subquery("inputs/totals/queries.data", rows=rows, skipped=skipped, row_number=ROW_NUMBER)
    others = dict(Counter(whole.skipped) + Counter(counts))
    return Rows(replace(source, relation=data, whole_twins={}), others, (ROW_NUMBER,))


def _verdicts(work: Workspace, cells: Sql, columns: list[str], roles: Roles) -> Table | None:
    kind, key, item = "row", None, None
    if roles.has_lines:
        kind, key, item = (
            "line",
            columns.index(roles.keys[0]) + 1,
            columns.index(str(roles.item)) + 1,
        )
    candidates = work.table(f"inputs/totals/{kind}_candidates", cells=cells, key=key, item=item)
    if not candidates.row_count:
        return None
    sums = subquery("inputs/totals/sums", cells=cells, candidates=candidates, key=key)
    values = {"candidates": candidates, "sums": sums, "item": item, "last_heading": columns[-1]}
    return work.table(f"inputs/totals/{kind}_verdicts", **values)
