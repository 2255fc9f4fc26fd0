"""Numbers and dates out of a text file, whose columns are all text."""

import re
from contextlib import suppress

from sqlmine.engine.parsing import parse_condition
from sqlmine.engine.quoting import Name, Sql, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.dates import read_dates
from sqlmine.inputs.numerals import read_numbers
from sqlmine.inputs.table import ColumnValueError, Reading, Source, is_textual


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
        from sqlmine.inputs.typed_where import with_types  # It loads sqlglot.

        checked = parse_condition(with_types(work, source, text), "`where`")
    with work.blame(f"`where` is not a condition on {source.title}: {text}\n"):
        work.run("inputs/try_condition", source=source.relation, condition=checked)
    return checked
