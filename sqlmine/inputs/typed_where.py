"""Typing a text file's columns by how `where` uses them."""

import re
from contextlib import suppress

from sqlglot import exp

from sqlmine.engine.parsing import found_in
from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.dates import read_dates, read_serials
from sqlmine.inputs.table import ColumnValueError, Source
from sqlmine.inputs.typed import number

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_EQUALITIES = (exp.EQ, exp.NEQ, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Neg, exp.Abs, exp.Round)
_CALENDAR = (exp.Year, exp.Quarter, exp.Month, exp.Day, exp.DayOfWeek, exp.Hour, exp.Extract)


def with_types(work: Workspace, source: Source, text: str) -> str:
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
