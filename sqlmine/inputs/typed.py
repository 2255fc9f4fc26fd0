"""Columns and the user's SQL in the types that they mean, where a file gives only text."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlmine.engine.parsing import found_in, parse_condition
from sqlmine.engine.quoting import Name, Sql, name, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.dates import read_dates, read_serials
from sqlmine.inputs.numerals import read_numbers
from sqlmine.inputs.table import ColumnValueError, Source, Typed, is_number, is_textual

if TYPE_CHECKING:
    from sqlglot import exp


def number(work: Workspace, source: Source, column: Name, *, signs_only: bool = False) -> Sql:
    """A column as doubles. Any other value in it is an error."""
    values = quote(column)
    if is_textual(source.types[str(column)]):
        values = read_numbers(work, source, column, signs_only=signs_only).sql
    return Sql(f"{values}::double")


def amount(work: Workspace, source: Source, text: str, *, exact: bool) -> Typed:
    """`value`: a column, or arithmetic on columns. Unless `exact`, it is read as doubles."""
    if column := source.find(text):
        value = source.typed(column)
        if is_textual(value.type):
            value = read_numbers(work, source, name(column))
    else:
        value = computed(work, source, text, "value")
        if not is_number(value.type):
            raise InputError(f"`value` must give numbers, but {text} is of type {value.type}.")
    if exact and is_number(value.type) and value.type != "FLOAT":
        return value
    return Typed(Sql(f"{value.sql}::double"), "DOUBLE")


def time(work: Workspace, source: Source, column: Name, date_format: str | None) -> Typed:
    """A column that says when. Text becomes dates, times or timestamps, or else plain numbers."""
    as_it_is = source.typed(str(column))
    if re.match("DATE|TIME", as_it_is.type) or not (date_format or is_textual(as_it_is.type)):
        return as_it_is
    try:
        return read_dates(work, source, column, date_format)
    except ColumnValueError:
        if not date_format:
            with suppress(ColumnValueError):
                return read_numbers(work, source, column)
        raise


def computed(work: Workspace, source: Source, text: str, option: str) -> Typed:
    """An expression on a row, which an option gives in place of a column."""
    sql = _with_types(work, source, text, f"`{option}`")
    with work.blame(
        f"`{option}` is no column of {source.title}, nor an expression on them: {text}\n"
    ):
        work.run("inputs/rows.try_condition", rows=source.relation, test=Sql(f"({sql} is null)"))
        values = subquery("inputs/rows.select", source=source.relation, values={name("value"): sql})
        return Typed(sql, work.columns(values)["value"])


def condition(work: Workspace, source: Source, text: str) -> Sql:
    """`where`, checked against the source."""
    checked = _with_types(work, source, text, "`where`")
    with work.blame(f"`where` is not a condition on {source.title}: {text}\n"):
        work.run("inputs/rows.try_condition", rows=source.relation, test=checked)
    return checked


def _with_types(work: Workspace, source: Source, text: str, what: str) -> Sql:
    """The user's SQL. In a text file or SQLite, text used as a number or a date becomes one."""
    from sqlglot import exp

    checked = parse_condition(text, what)
    if not (source.is_text or source.has_loose_types):
        return checked
    uses = [use for use in found_in(text, exp.Column) if not use.find_ancestor(exp.Select)]
    for use in sorted(uses, key=lambda use: -use.this.meta.get("start", 0)):
        column = source.find(use.name)
        if not column or use.table or not is_textual(source.types[column]):
            continue
        if typed := _as_used(work, source, name(column), use):
            place = use.this.meta
            text = text[: place["start"]] + str(typed) + text[place["end"] + 1 :]
    return parse_condition(text, what)


def _as_used(work: Workspace, source: Source, column: Name, use: "exp.Column") -> Sql | None:
    """The column in the type that this use of it calls for, or None to leave it text."""
    from sqlglot import exp

    orderings = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
    equalities = (exp.EQ, exp.NEQ, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ)
    sums = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Neg, exp.Abs, exp.Round)
    calendar = (exp.Year, exp.Quarter, exp.Month, exp.Day, exp.DayOfWeek, exp.Hour, exp.Extract)

    def is_date(side: exp.Expr) -> bool:
        if isinstance(side, exp.Cast):
            return side.to.is_type(*exp.DataType.TEMPORAL_TYPES)
        return side.is_string and bool(re.fullmatch(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?", side.name))

    parent = use.parent
    while isinstance(parent, exp.Paren | exp.Coalesce):
        parent = parent.parent
    sides = list(parent.iter_expressions()) if isinstance(parent, orderings + equalities) else []
    if isinstance(parent, sums) or any(side.is_number for side in sides):
        return number(work, source, column)
    if isinstance(parent, calendar) or any(map(is_date, sides)):
        return _dates(work, source, column)
    if isinstance(parent, orderings):
        with suppress(ColumnValueError):
            return number(work, source, column)
        with suppress(ColumnValueError):
            return _dates(work, source, column)
    return None


def _dates(work: Workspace, source: Source, column: Name) -> Sql:
    try:
        return read_dates(work, source, column, source.date_format).sql
    except ColumnValueError:
        if serials := read_serials(work, source, column):
            return serials.sql
        raise
