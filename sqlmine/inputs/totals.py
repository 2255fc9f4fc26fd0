"""A text file's rows that are not data: its header again, and its totals.

Arithmetic decides what is a total. A word such as "Total" on a row that arithmetic leaves in doubt
only stops the run, so that the user can decide.
"""

import re
from dataclasses import replace

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.roles import ROW_NUMBER, Roles, names
from sqlmine.inputs.stored import Rows, Survey
from sqlmine.options.inputs import RowOptions

_LAST_ROWS = 50


def may_hold_totals(work: Workspace, rows: Rows, roles: Roles, found: Survey) -> bool:
    """A cheap look at the stored columns, for any sign of totals."""
    stored, (table,) = rows.source, rows.scratch
    if found.says_total or len(stored.types) < 2:
        return found.says_total
    columns = [roles.keys[0], str(roles.item)] if roles.has_lines else list(stored.types)
    values = {
        "rows": table,
        "is_skipped": found.has_no_key if roles.has_lines else found.is_empty,
        "most": _LAST_ROWS,
        "above": max(table.row_count - _LAST_ROWS, 0),
    }
    *above, last = work.run("inputs/rows/queries.tail", columns=names(columns), **values) or [()]
    if not above:
        return False
    if not roles.has_lines:
        label, *figures = last
        is_heading = not label or label.endswith("otal") or not re.search(r"\d", label)
        return is_heading and all(re.search(r"\d", cell) for cell in figures if cell)
    key, item = names(columns)
    keys = [row[0] for row in (last, *above)]
    if all(re.fullmatch(r"[0-9]{1,30}", each) for each in keys) and int(keys[0]) >= sum(
        map(int, keys[1:])
    ):
        return True  # Even the keys may have been added up.
    if not found.itemless_count:
        return False
    if last[1] is None or roles.amounts:
        return True
    return stored.types[columns[0]] == "VARCHAR" and bool(
        work.value("inputs/totals/queries.has_odd_key", rows=table, key=key, item=item)
    )


def without_totals(work: Workspace, whole: Rows, roles: Roles, options: RowOptions) -> Rows | None:
    """The rows of data, with every column and ROW_NUMBER. None if all the rows are data."""
    source = whole.source
    values = {"columns": names(source.types), "row_number": ROW_NUMBER}
    rows = work.table("inputs/rows/queries.columns_of", source=source.relation, **values)
    headings = {column: source.headings.get(column, column) or None for column in source.types}
    cells = subquery(
        "inputs/totals/queries.cells", rows=rows, headings=headings, row_number=ROW_NUMBER
    )
    verdicts = None if options.totals == "keep" else _verdicts(work, cells, list(headings), roles)
    skipped = work.table("inputs/totals/queries.skipped", cells=cells, verdicts=verdicts)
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
    others = whole.skipped | {reason: count for reason, count in counts.items() if count}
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
    return work.table(f"inputs/totals/{kind}_verdicts", candidates=candidates, sums=sums, item=item)
