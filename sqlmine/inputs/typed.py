"""Numbers and dates out of a text file, whose columns are all text."""

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlmine.engine.parsing import parse_condition
from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.table import Source

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_EQUALITIES = (exp.EQ, exp.NEQ, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Neg, exp.Abs, exp.Round)


def number(work: Workspace, source: Source, column: Name) -> Sql:
    """A column as numbers. Any other value in it is an error."""
    if source.types[column.parts[0]] != "VARCHAR":
        return _as(column, "number")
    stray, *_ = _strays(work, source, column)
    if stray is not None:
        raise InputError(
            f'The column "{column}" of {source.title} must hold numbers, but holds "{stray}". '
            "Correct that value."
        )
    return _as(column, "number")


def condition(work: Workspace, source: Source, text: str) -> Sql:
    """`where`, checked. In a text file, a column compared as a number or a date becomes one."""
    checked = parse_condition(text, "`where`")
    if source.is_text:
        checked = parse_condition(_with_types(work, source, text), "`where`")
    with work.blame(f"`where` is not a condition on {source.title}: {text}\n"):
        work.run("inputs/try_condition", source=source.relation, condition=checked)
    return checked


def _with_types(work: Workspace, source: Source, text: str) -> str:
    try:
        tree = sqlglot.parse_one(text, read="duckdb")
    except SqlglotError:
        return text  # DuckDB will say what is wrong with it.
    uses = [use for use in tree.find_all(exp.Column) if not use.find_ancestor(exp.Select)]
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
    if not isinstance(parent, _ORDERINGS + _EQUALITIES):
        return None
    if any(each.is_number for each in parent.iter_expressions()):
        return number(work, source, column)
    if isinstance(parent, _EQUALITIES):
        return None
    not_number, not_time, date_like = _strays(work, source, column)
    if not_number is None:
        return _as(column, "number")
    if not_time is None:
        return _as(column, "time")
    if date_like:
        raise InputError(
            f'`where` compares "{column}", which holds dates such as "{not_time}". Say how they '
            f"are written: strptime({column}, '%d/%m/%Y')."
        )
    return None


def _strays(work: Workspace, source: Source, column: Name) -> tuple[str | None, str | None, bool]:
    with work.blame(f"Cannot read {source.title}."):
        not_number, not_time, date_like = work.row(
            "inputs/strays", source=source.relation, column=column
        )
    return not_number, not_time, date_like


def _as(column: Name, kind: str) -> Sql:
    return render("inputs/cast", column=column, kind=kind)
