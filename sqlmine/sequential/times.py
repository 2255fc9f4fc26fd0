"""The column that says when."""

import re
from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs import typed
from sqlmine.inputs.table import FLOATS, WHOLE_NUMBERS, Source, is_number, is_textual
from sqlmine.options.sequences import DURATIONS, SequenceOptions, is_zero

_MOMENT = re.compile(r"DATE|INTERVAL|TIME[A-Z_ ]*")


@dataclass(frozen=True)
class Time:
    sql: Sql | None  # Of a row. None for a position in its list.
    type: str = "BIGINT"
    title: str = "the time, a position,"  # What messages call it.

    @property
    def is_number(self) -> bool:
        return is_number(self.type)

    @property
    def is_float(self) -> bool:
        return self.type in FLOATS

    @property
    def needs_digits(self) -> bool:
        """Whether it becomes a whole number only by way of its text, which is slow."""
        return self.is_number and self.type not in WHOLE_NUMBERS

    @property
    def can_be_infinite(self) -> bool:
        return self.is_float or self.type.startswith(("DATE", "TIMESTAMP"))


def read_time(
    work: Workspace, source: Source, columns: tuple[str, ...], date_format: str | None
) -> Time:
    """From one column, or from a date and a time of day."""
    first, *others = (source.column(column, "time") for column in columns)
    time = _one_column(work, source, first, date_format)
    if not others:
        return time
    clock = _one_column(work, source, others[0], None)
    day, clock = (clock, time) if time.type == "TIME" else (time, clock)
    if not day.type.startswith(("DATE", "TIMESTAMP")) or clock.type not in ("TIME", "INTERVAL"):
        raise InputError(
            f"Two `time` columns must be a date and a time of day, but {day.title} is of type "
            f"{day.type}, and {clock.title} of type {clock.type}. Give one, or correct them."
        )
    both = render("sequential/times.day_and_clock", day=day.sql, clock=clock.sql)
    return Time(both, "TIMESTAMP", day.title)


def _one_column(work: Workspace, source: Source, column: Name, date_format: str | None) -> Time:
    sql, kind = typed.time(work, source, column, date_format)
    if is_textual(source.types[str(column)]) and kind != "BIGINT":
        # Text can hold nanoseconds, which a double or a timestamp would merge.
        values = {"column": column, "time": sql, "type": kind}
        with work.blame(f"Cannot read {source.title}."):
            if work.value("sequential/times.has_fine_digits", source=source.relation, **values):
                sql = render("sequential/times.fine_time", **values)
                kind = kind if kind == "DOUBLE" else "TIMESTAMP_NS"
    title = f'`time` "{column}"'
    if not is_number(kind) and not _MOMENT.fullmatch(kind):
        raise InputError(f"{title} is of type {kind}. Give a `time` of numbers or dates.")
    return Time(sql, kind, title)


def check_finite(work: Workspace, lines: Sql, time: Time) -> None:
    if time.can_be_infinite and (
        stray := work.value("sequential/times.infinite_time", lines=lines, time=time)
    ):
        raise InputError(
            f'{time.title} holds "{stray}", which is no time. Correct that value, or leave it '
            "out with `where`."
        )


def check_durations(time: Time, options: SequenceOptions) -> None:
    for option in DURATIONS:
        duration = getattr(options, option)
        if is_zero(duration) or isinstance(duration, str) != time.is_number:
            continue
        if time.is_number:
            raise InputError(
                f'`{option}` "{duration}" is a length of time, but {time.title} is a number. '
                "Give a plain number, in the same unit."
            )
        raise InputError(
            f"`{option}` {float(duration):g} has no unit, but {time.title} is of type {time.type}. "
            f'Give one, such as "{float(duration):g} days".'
        )
