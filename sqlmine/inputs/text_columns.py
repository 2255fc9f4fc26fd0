"""Which text columns of an ordinary table hold booleans, dates or numbers."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from sqlmine.engine.quoting import Name, Sql, name, quote
from sqlmine.engine.workspace import Row, Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.dates import find_layouts, read_dates, read_serials
from sqlmine.inputs.numerals import read_numbers, survey_numbers
from sqlmine.inputs.table import ColumnValueError, Source, Typed, is_textual
from sqlmine.options.attributes import Given

_MEASURED = ("interval", "ratio")
_DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(?<!to[ _-])(date|datetime|timestamp|datum|fecha)|_(at|on)$)(?![a-z])"
    r"|[a-z](?<!To)Date"
)


@dataclass
class _Surveys:
    """What some columns hold. Each survey is made of them all, when the first one needs it."""

    work: Workspace
    source: Source
    columns: list[Name]

    @cached_property
    def only_booleans(self) -> dict[Name, bool | None]:
        values = {"source": self.source.relation, "columns": self.columns}
        rows = self.work.run("inputs/attributes.only_booleans", **values)
        return {self.columns[slot]: answer for slot, answer in rows}

    @cached_property
    def layouts(self) -> dict[Name, list[str]]:
        return find_layouts(self.work, self.source, self.columns)

    @cached_property
    def numbers(self) -> dict[Name, Row]:
        return survey_numbers(self.work, self.source, self.columns)


def typed_columns(
    work: Workspace, source: Source, kinds: dict[str, Given | None]
) -> dict[str, Typed]:
    """A text file's columns in the type that all of their values spell. Other text only on request.

    `kinds` has each column that is wanted, with any kind that was given for it.
    """
    inferred = (None, "ordinal", "asymmetric_binary") if source.is_text else ()
    texts = [
        name(column)
        for column, given in kinds.items()
        if is_textual(source.types[column]) and given in (*_MEASURED, *inferred)
    ]
    surveys = _Surveys(work, source, texts)
    spelled = {str(column): _typed(surveys, column, kinds[str(column)]) for column in texts}
    return {column: spelled.get(column) or source.typed(column) for column in kinds}


def _typed(surveys: _Surveys, column: Name, given: Given | None) -> Typed | None:
    """None if it stays text."""
    work, source, is_measured = surveys.work, surveys.source, given in _MEASURED
    is_boolean = surveys.only_booleans.get(column)
    if is_boolean is None and not is_measured:
        return None
    if is_boolean:
        return Typed(Sql(f"{quote(column)}::boolean"), "BOOLEAN")
    may_be_serial = given in (None, "interval") and _DATE_NAME.search(str(column))
    if may_be_serial and (serials := read_serials(work, source, column)):
        if given is None:
            raise InputError(
                f'The column "{column}" of {source.title} holds numbers that may be a '
                "spreadsheet's dates, where 45292 is 2024-01-01. If they are, give `kinds` "
                f"{column}=interval. If they are amounts, give `kinds` {column}=ratio."
            )
        return serials
    try:
        for date_format in dict.fromkeys([source.date_format, None]):
            with suppress(ColumnValueError):
                return read_dates(work, source, column, date_format, surveys.layouts[column])
    except InputError as doubt:
        raise InputError(f"{doubt} If they are no dates, give `kinds` {column}=nominal.") from None
    try:
        return read_numbers(
            work, source, column, keep_codes=not is_measured, survey=surveys.numbers[column]
        )
    except ColumnValueError as error:
        if is_measured:
            raise
        if error.odd_one:
            work.notes.append(
                f'"{column}" is read as text, since among its numbers it holds "{error.odd_one}". '
                "If that stands for no value, give it as `missing`."
            )
    return None
