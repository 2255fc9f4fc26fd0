"""Numbers and dates out of a text file, whose columns are all text."""

import re
from contextlib import suppress

from sqlmine.engine.parsing import parse_condition
from sqlmine.engine.quoting import Name, Sql, quote
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.dates import read_dates
from sqlmine.inputs.numerals import read_numbers
from sqlmine.inputs.table import ColumnValueError, Reading, Source, is_number, is_textual


def number(work: Workspace, source: Source, column: Name, *, signs_only: bool = False) -> Sql:
    """A column as doubles. Any other value in it is an error."""
    values = quote(column)
    if is_textual(source.types[column.parts[0]]):
        values = read_numbers(work, source, column, signs_only=signs_only).sql
    return render("inputs/typed/cast", column=values, type="double")


def amount(work: Workspace, source: Source, text: str, *, exact: bool) -> Reading:
    """`value`: a column, or arithmetic on columns. Unless `exact`, it is read as doubles."""
    if column := source.find(text):
        reading = Reading(quote(source.column(column, "value")), source.types[column])
        if is_textual(reading.type):
            reading = read_numbers(work, source, source.column(column, "value"))
    else:
        reading = computed(work, source, text, "value")
        if not is_number(reading.type):
            raise InputError(f"`value` must give numbers, but {text} is of type {reading.type}.")
    if exact and is_number(reading.type) and reading.type != "FLOAT":
        return reading
    return Reading(render("inputs/typed/cast", column=reading.sql, type="double"), "DOUBLE")


def computed(work: Workspace, source: Source, text: str, option: str) -> Reading:
    """An expression on a row. A text file's columns take the types that it uses them as."""
    sql = _typed_sql(work, source, text, f"`{option}`")
    with work.blame(
        f"`{option}` is no column of {source.title}, nor an expression on them: {text}\n"
    ):
        work.run("inputs/try_condition", source=source.relation, condition=Sql(f"({sql} is null)"))
        return Reading(sql, type_of(work, source, sql))


def type_of(work: Workspace, source: Source, value: Sql) -> str:
    """The type of some SQL on a row of the source."""
    values = subquery("inputs/rows/queries.columns_of", source=source.relation, columns=[value])
    return next(iter(work.columns(values).values()))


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
    checked = _typed_sql(work, source, text, "`where`")
    with work.blame(f"`where` is not a condition on {source.title}: {text}\n"):
        work.run("inputs/try_condition", source=source.relation, condition=checked)
    return checked


def _typed_sql(work: Workspace, source: Source, text: str, what: str) -> Sql:
    checked = parse_condition(text, what)
    if not source.is_text:
        return checked
    from sqlmine.inputs.typed_where import with_types  # It loads sqlglot.

    return parse_condition(with_types(work, source, text), what)
