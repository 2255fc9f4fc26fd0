"""Rows in a scratch table, and a first look at those of a text file."""

from dataclasses import dataclass, replace

from sqlmine.engine.quoting import Name, Sql, Table, name, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.roles import ROW_NUMBER, Roles, names
from sqlmine.inputs.table import Source


@dataclass(frozen=True)
class Rows:
    source: Source  # With only the rows that are left, and perhaps only the columns in use.
    skipped: dict[str, int]  # The other rows, by reason.
    added: tuple[Name, ...] = ()  # The columns that are not the source's, such as ROW_NUMBER.
    scratch: tuple[Table, ...] = ()
    count: int = 0  # Known after `meeting_where`.

    @property
    def row_number(self) -> Sql:
        """A row's place in the opened source, as `Source.place` takes it."""
        return quote(ROW_NUMBER) if ROW_NUMBER in self.added else Sql("row_number() over ()")


@dataclass(frozen=True)
class Survey:
    is_empty: Sql  # Conditions on a row.
    has_no_key: Sql
    empty_count: int
    keyless_count: int  # Of the rows that are not empty.
    itemless_count: int  # Of the rows that have a key.
    may_repeat_header: bool
    says_total: bool  # A key or a first cell is a word such as Total.


def store(work: Workspace, rows: Rows, roles: Roles, *, numbered: bool) -> Rows:
    """The columns in use, in a table. Where a key or an item has a twin, only that is stored."""
    source = rows.source
    columns = roles.columns(source) if roles.keys else list(source.types)
    twins = {k: v for k, v in source.whole_twins.items() if not roles.needs_text(k)}
    values = [Sql(f"{quote(twins.get(c, name(c)))} as {quote(name(c))}") for c in columns]
    adds_numbers = numbered and ROW_NUMBER not in rows.added
    table = work.table(
        "inputs/rows/queries.columns_of",
        source=source.relation,
        columns=[*values, *rows.added],
        row_number=adds_numbers and ROW_NUMBER,
    )
    types = {column: "INTEGER" if column in twins else source.types[column] for column in columns}
    stored = replace(source, relation=table, types=types, is_table=True, whole_twins=twins)
    return Rows(stored, rows.skipped, rows.added + (ROW_NUMBER,) * adds_numbers, (table,))


def survey(work: Workspace, source: Source, roles: Roles) -> Survey:
    """One scan of a text file's stored rows."""
    label, is_empty = roles.keys[0] if roles.has_lines else next(iter(source.types)), Sql("false")
    if not roles.has_lines:  # A line with no key is skipped for that, whatever else it holds.
        is_empty = render("inputs/rows/queries.all_null", columns=names(source.types))
    has_no_key = render("inputs/rows/queries.any_null", columns=names(roles.keys))
    figures = work.row(
        "inputs/rows/survey",
        rows=source.relation,
        is_empty=is_empty,
        has_no_key=has_no_key,
        item=roles.has_lines and name(str(roles.item)),
        label=len(source.types) > 1 and source.types[label] == "VARCHAR" and name(label),
        heading=source.headings.get(label) or label,
    )
    return Survey(is_empty, has_no_key, *figures)
