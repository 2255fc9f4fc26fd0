"""From an opened source to its rows of data, for every verb.

A text file loses its empty rows, repeated headers and totals. In any source, the fields that are
only on an order's first line go on all of its lines. Columns are typed only after this.
"""

from dataclasses import replace

from sqlmine.engine.quoting import Name, Sql, name, quote
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.orders import refuse_blank_keys, with_whole_orders
from sqlmine.inputs.roles import Roles
from sqlmine.inputs.table import ROW_NUMBER, Source, is_textual, names
from sqlmine.inputs.target import NO_TARGET, read_target
from sqlmine.inputs.totals import without_totals
from sqlmine.inputs.typed import condition
from sqlmine.options.inputs import ItemOptions, RowOptions

NOT_MEETING_WHERE = "not meeting where"
_FAILS_WHERE = name("sqlmine fails where")


def data_rows(
    work: Workspace, source: Source, roles: Roles, options: RowOptions, *, numbered: bool = False
) -> Source:
    """The source's rows of data. If `numbered`, those of a text file get ROW_NUMBER."""
    with work.blame(f"Cannot read {source.title}."):
        if source.is_text:
            return _of_text(work, source, roles, options, numbered)
        rows = source
        if source.is_query and roles.keys and roles.shared:  # Run it once, not once for each check.
            rows = _store(work, source, Roles())
        if isinstance(options, ItemOptions):
            filled = with_whole_orders(work, rows, rows, roles, options)
            rows = _store(work, filled, roles) if filled else rows
    if rows is source or not isinstance(source.relation, Name):
        return rows
    # `where` may call a table by its name.
    alias = name(source.relation.parts[-1])
    return replace(rows, relation=Sql(f"{quote(rows.relation)} as {quote(alias)}"))


def _of_text(
    work: Workspace, file: Source, roles: Roles, options: RowOptions, numbered: bool
) -> Source:
    """Most files are read once, for the columns in use. One that seems irregular is read again."""
    rows = _store(work, file, roles, numbered=numbered)
    if data := without_totals(work, rows, file, roles, options.totals):
        file, rows = data, _store(work, data, roles)
    is_empty = Sql("false")  # A line with no key is skipped for that, whatever else it holds.
    if not roles.has_lines:
        is_empty = render("inputs/rows.all_null", columns=names(rows.types))
    has_no_key = render("inputs/rows.any_null", columns=names(roles.keys))
    no_key = f"with no {roles.unit}"
    blank = {"with every cell empty": is_empty, no_key: Sql(f"{has_no_key} and not {is_empty}")}
    kept = _without(work, rows, blank)
    if isinstance(options, ItemOptions):
        keyless_before = kept.skipped.get(no_key, 0)
        if filled := with_whole_orders(work, rows, file, roles, options):
            rows = _store(work, filled, roles, numbered=numbered)
            kept = _without(work, rows, blank)
        keyless = kept.skipped.get(no_key, 0)
        # Once lines have the keys of their own orders, those that still have none are guests'.
        are_guests = options.order_key and keyless < keyless_before
        if keyless and not options.blank_keys and not are_guests:
            refuse_blank_keys(work, rows, roles)
    return kept


def _store(work: Workspace, rows: Source, roles: Roles, *, numbered: bool = False) -> Source:
    """The columns in use, in a scratch table: as integers, if they were read as such."""
    columns = roles.columns(rows) if roles.keys else list(rows.types)
    integers = {c: twin for c, twin in rows.as_integers.items() if c in roles.only_numbered()}
    values: dict[Name, Name | Sql] = {name(c): integers.get(c, name(c)) for c in columns}
    for key in roles.keys:
        if rows.is_text and key not in integers and rows.types[key] == "VARCHAR":
            values[name(key)] = render("inputs/rows.plain_digits", key=name(key))
    added = {column: quote(column) for column in rows.added}
    if numbered:
        added[ROW_NUMBER] = rows.row_number
    table = work.table("inputs/rows.select", source=rows.relation, values=values | added)
    types = {column: "INTEGER" if column in integers else rows.types[column] for column in columns}
    stored = replace(rows, relation=table, stored=table, is_table=True, added=tuple(added))
    return replace(stored, types=types, as_integers={})


def meeting_where(
    work: Workspace,
    rows: Source,
    where: str | None,
    missing: tuple[str, ...] | None,
    *,
    numbered: bool,
) -> Source:
    """The rows that meet `where`, with NULL for each `missing` value, and cheap to scan again.

    If `numbered`, they have ROW_NUMBER.
    """
    if rows.is_table and not (where or missing or (numbered and ROW_NUMBER not in rows.added)):
        return rows
    values: dict[Name, Name | Sql] = {
        name(column): render("inputs/rows.unless_missing", column=name(column), missing=missing)
        if missing and is_textual(kind)
        else name(column)
        for column, kind in rows.types.items()
    }
    added = {ROW_NUMBER: rows.row_number} if numbered else {}
    with work.blame(f"Cannot read {rows.title}."):
        fails = Sql(f"{condition(work, rows, where)} is not true" if where else "false")
        values |= added | {_FAILS_WHERE: fails}
        table = work.table("inputs/rows.select", source=rows.relation, values=values)
    work.release(rows.stored)
    rows = replace(rows, relation=table, stored=table, is_table=True, added=tuple(added))
    return _without(work, rows, {NOT_MEETING_WHERE: quote(_FAILS_WHERE)})


def having_target(work: Workspace, rows: Source, text: str) -> Source:
    """The rows that have a target, so that only they decide the attributes' kinds and ranges."""
    target = read_target(work, rows, text)
    with work.blame(f"Cannot work out `target` in {rows.title}."):
        return _without(work, rows, {NO_TARGET: Sql(f"{target.sql} is null")})


def _without(work: Workspace, rows: Source, skips: dict[str, Sql]) -> Source:
    """The rows that have none of these skip reasons. No row may meet two of the conditions."""
    values = {"rows": rows.relation, "conditions": skips.values()}
    counts = dict(zip(skips, work.row("inputs/rows.counts", **values), strict=True))
    kept = subquery("inputs/rows.without", **values)
    return rows.skipping(kept, counts) if any(counts.values()) else rows
