"""`target` as a number on each row, where yes is 1 and no is 0."""

from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.numerals import read_numbers
from sqlmine.inputs.roles import column_and_value
from sqlmine.inputs.table import ColumnValueError, Source, Typed, is_number, is_textual
from sqlmine.inputs.typed import computed
from sqlmine.profiling.attribute import NO, YES

NO_TARGET = "with no target"  # The skip reason.
_NO = tuple(word for word in NO if word.isalpha())  # A ? or a dash may stand for a missing value.
_SHOWN = 10


def read_target(work: Workspace, rows: Source, text: str) -> Typed:
    """A column, column=value, or an expression. NULL where a row has none."""
    with work.blame(f'Cannot work out `target` "{text}" in {rows.title}.'):
        if column := rows.find(text):
            value = rows.typed(column)
            if is_textual(value.type):
                value = _from_text(work, rows, column)
        elif pair := column_and_value(rows, text):
            value = _equals(work, rows, *pair)
        else:
            value = computed(work, rows, text, "target")
    if value.type != "BOOLEAN" and not is_number(value.type):
        raise InputError(
            f'`target` "{text}" is of type {value.type}, but must give numbers or booleans. '
            "Compare it with something, as in ordered_at >= '2025-01-01'."
        )
    return Typed(render("inputs/target.number", value=value.sql), "DOUBLE")


def target_skips(
    work: Workspace, rows: Source, target: Typed, keys: list[Name], others: dict[str, Sql]
) -> dict[str, Sql]:
    """The skip reason for the lines of a basket that has no target on any line that counts."""
    with work.blame(f"Cannot work out `target` in {rows.title}."):
        is_null = Sql(f"{target.sql} is null")
        if not work.value("inputs/rows.counts", rows=rows.relation, conditions=[is_null]):
            return {}
    values = {"target": target.sql, "keys": keys, "skips": others.values()}
    return {NO_TARGET: render("inputs/target.is_lacking", **values)}


def _from_text(work: Workspace, rows: Source, column: str) -> Typed:
    values = {"column": name(column), "yes": YES, "no": _NO}
    if work.value("inputs/target.only_flags", rows=rows.relation, **values):
        return Typed(render("inputs/target.flag", **values), "BOOLEAN")
    try:
        return read_numbers(work, rows, name(column))
    except ColumnValueError as error:
        if error.odd_one:
            raise InputError(f"{error} If it stands for no value, give it as `missing`.") from None
        found = _values(work, rows, column)
        raise InputError(
            f'`target` "{column}" holds text, so say which value to explain, as in `target` '
            f'"{column}={found[0]}". Its commonest values: {listing(found)}.'
        ) from None


def _equals(work: Workspace, rows: Source, column: str, value: str) -> Typed:
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    is_match: Sql = render(
        "inputs/target.equals",
        column=name(column),
        type=rows.types[column],
        texts=[value, value[1:-1]] if is_quoted else [value],
        by_value=rows.is_text or not is_textual(rows.types[column]),
    )
    if work.value("inputs/target.is_ever", rows=rows.relation, condition=is_match) is False:
        raise InputError(
            f'`target` is no in every row: "{column}" is never "{value}". Its commonest values: '
            f"{listing(_values(work, rows, column))}. If you meant SQL, put it in brackets."
        )
    return Typed(is_match, "BOOLEAN")


def _values(work: Workspace, rows: Source, column: str) -> list[str]:
    found = work.run(
        "inputs/target.commonest", rows=rows.relation, column=name(column), most=_SHOWN
    )
    return [value for (value,) in found]
