"""From an opened source to its rows of data, for every verb.

A text file loses its empty rows, repeated headers and totals. In any source, the fields that are
only on an order's first line go on all of its lines. Columns are typed only after this.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from sqlmine.engine.quoting import Name, Sql, name, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.orders import refuse_blank_keys, with_whole_orders
from sqlmine.inputs.roles import ROW_NUMBER, Roles, names
from sqlmine.inputs.stored import Rows, store, survey
from sqlmine.inputs.table import Source, is_textual
from sqlmine.inputs.totals import without_totals
from sqlmine.inputs.typed import condition
from sqlmine.options.inputs import ItemOptions, RowOptions

NOT_MEETING_WHERE = "not meeting where"
_FAILS_WHERE = name("sqlmine fails where")


@dataclass(frozen=True)
class Items:
    """The items of one row."""

    sql: Sql  # One item, or a list without NULLs.
    type: str = "VARCHAR"
    resolved: dict[str, Any] = field(default_factory=dict)


def data_rows(
    work: Workspace,
    source: Source,
    roles: Roles,
    options: RowOptions,
    *,
    numbered: bool = False,
    is_query: bool = False,
) -> Rows:
    """`numbered` asks for a text file's row numbers. One that `is_query` is dear to run again."""
    whole = Rows(source, source.skipped)
    with work.blame(f"Cannot read {source.title}."):
        if source.is_text:
            return _of_text(work, whole, roles, options, numbered)
        rows = whole
        if is_query and roles.keys and roles.shared:
            rows = store(work, whole, Roles(), numbered=False)
        if isinstance(options, ItemOptions):
            filled = with_whole_orders(work, rows, rows, roles, options)
            rows = store(work, filled, roles, numbered=False) if filled else rows
    if rows is whole or not isinstance(source.relation, Name):
        return rows
    # `where` may call a table by its name.
    alias = Sql(f"{quote(rows.source.relation)} as {quote(name(source.relation.parts[-1]))}")
    return replace(rows, source=replace(rows.source, relation=alias))


def _of_text(
    work: Workspace, whole: Rows, roles: Roles, options: RowOptions, numbered: bool
) -> Rows:
    """Most files are read once, for the columns in use. One that seems irregular is read again."""
    rows = store(work, whole, roles, numbered=numbered)
    found = survey(work, rows.source, roles)
    if data := without_totals(work, rows, whole, roles, found, options):
        whole, rows = data, store(work, data, roles, numbered=True)
        found = survey(work, rows.source, roles)
    if isinstance(options, ItemOptions):
        keyless_before = found.keyless_count
        if filled := with_whole_orders(work, rows, whole, roles, options):
            rows = store(work, filled, roles, numbered=numbered)
            found = survey(work, rows.source, roles)
        # Once lines have the keys of their own orders, those that still have none are guests'.
        are_guests = options.order_key and found.keyless_count < keyless_before
        if found.keyless_count and not options.blank_keys and not are_guests:
            refuse_blank_keys(work, rows, roles)
    blank = {
        "with every cell empty": found.empty_count,
        f"with no {roles.unit}": found.keyless_count,
    }
    if not any(blank.values()):
        return rows
    is_blank = found.has_no_key if roles.keys else found.is_empty
    kept = subquery("inputs/rows/queries.without", rows=rows.source.relation, condition=is_blank)
    skipped = dict(Counter(rows.skipped) + Counter(blank))
    return replace(rows, source=replace(rows.source, relation=kept), skipped=skipped)


def meeting_where(
    work: Workspace,
    rows: Rows,
    where: str | None,
    missing: tuple[str, ...] | None,
    *,
    numbered: bool,
) -> Rows:
    """Whole rows, counted and cheap to scan many times. If `numbered`, they have ROW_NUMBER."""
    source, scratch = rows.source, rows.scratch
    relation, fails = source.relation, Sql("false")
    with work.blame(f"Cannot read {source.title}."):
        if where or missing or not source.is_table or (numbered and ROW_NUMBER not in rows.added):
            relation = work.table(
                "inputs/rows/whole_rows",
                source=relation,
                columns=names(source.types),
                texts=names(column for column, kind in source.types.items() if is_textual(kind)),
                where=where and condition(work, source, where),
                missing=missing,
                row_number=numbered and rows.row_number,
                numbered_as=ROW_NUMBER,
                is_skipped=_FAILS_WHERE,
            )
            work.release(*scratch)
            scratch, fails = (relation,), quote(_FAILS_WHERE)
        count, failing = work.row("inputs/rows/queries.counts", rows=relation, condition=fails)
    if failing:
        relation = subquery("inputs/rows/queries.without", rows=relation, condition=fails)
    skipped = rows.skipped | ({NOT_MEETING_WHERE: failing} if failing else {})
    kept = replace(source, relation=relation, is_table=True)
    return Rows(kept, skipped, (ROW_NUMBER,) * numbered, scratch, count - failing)
