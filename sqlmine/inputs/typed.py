"""Numbers and dates out of a text file, whose columns are all text."""

import re
from contextlib import suppress

from sqlglot import exp

from sqlmine.engine.parsing import found_in, parse_condition
from sqlmine.engine.quoting import Name, Sql, name, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.dates import read_dates, read_serials
from sqlmine.inputs.numerals import read_numbers
from sqlmine.inputs.table import ColumnValueError, Reading, Source, is_textual

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_EQUALITIES = (exp.EQ, exp.NEQ, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Neg, exp.Abs, exp.Round)
_CALENDAR = (exp.Year, exp.Quarter, exp.Month, exp.Day, exp.DayOfWeek, exp.Hour, exp.Extract)


def number(work: Workspace, source: Source, column: Name, *, signs_only: bool = False) -> Sql:
    """A column as doubles. Any other value in it is an error."""
    values = quote(column)
    if is_textual(source.types[column.parts[0]]):
        values = read_numbers(work, source, column, signs_only=signs_only).sql
    return render("inputs/typed/cast", column=values, type="double")


def time(work: Workspace, source: Source, column: Name, date_format: str | None) -> Sql:
    """A column that says when. Text becomes dates, times or timestamps, or else plain numbers."""
    if not is_textual(source.types[column.parts[0]]) and not date_format:
        return quote(column)
    if re.match("DATE|TIME", source.types[column.parts[0]]):
        return quote(column)
    return read_ordered(work, source, column, date_format).sql


def read_ordered(work: Workspace, source: Source, column: Name, date_format: str | None) -> Reading:
    """Text as dates or, failing that, as numbers."""
    try:
        return read_dates(work, source, column, date_format)
    except ColumnValueError:
        if not date_format:
            with suppress(ColumnValueError):
                return read_numbers(work, source, column)
        raise


def condition(work: Workspace, source: Source, text: str) -> Sql:
    """`where`, checked. In a text file, a column compared as a number or a date becomes one."""
    checked = parse_condition(text, "`where`")
    if source.is_text:
        checked = parse_condition(_with_types(work, source, text), "`where`")
    with work.blame(f"`where` is not a condition on {source.title}: {text}\n"):
        work.run("inputs/try_condition", source=source.relation, condition=checked)
    return checked


def _with_types(work: Workspace, source: Source, text: str) -> str:
    uses = [use for use in found_in(text, exp.Column) if not use.find_ancestor(exp.Select)]
    for use in sorted(uses, key=lambda use: -use.this.meta.get("start", 0)):
        column = source.find(use.name)
        typed = column and not use.table and _typed(work, source, name(column), use)
        if typed:
            place = use.this.meta
            text = text[: place["start"]] + str(typed) + text[place["end"] + 1 :]
    return text


def _typed(work: Workspace, source: Source, column: Name, use: exp.Column) -> Sql | None:
    """The column in the type that this use of it calls for, or None to leave it text."""
    parent = use.parent
    while isinstance(parent, exp.Paren | exp.Coalesce):
        parent = parent.parent
    if isinstance(parent, _ARITHMETIC):
        return number(work, source, column)
    if isinstance(parent, _CALENDAR):
        return _dates(work, source, column)
    if not isinstance(parent, _ORDERINGS + _EQUALITIES):
        return None
    sides = list(parent.iter_expressions())
    if any(side.is_number for side in sides):
        return number(work, source, column)
    if any(_is_date(side) for side in sides):
        return _dates(work, source, column)
    if isinstance(parent, _ORDERINGS):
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


def _is_date(side: exp.Expr) -> bool:
    if isinstance(side, exp.Cast):
        return side.to.is_type(*exp.DataType.TEMPORAL_TYPES)
    return side.is_string and bool(re.fullmatch(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?", side.name))
