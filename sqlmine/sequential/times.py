"""The column that says when, and its times as whole ticks, so that every comparison is exact."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs import typed
from sqlmine.inputs.table import FLOATS, WHOLE_NUMBERS, Source, is_number, is_textual
from sqlmine.options.sequences import DURATIONS, SequenceOptions, is_zero, seconds
from sqlmine.sequential.model import TimeLimits

LONGEST = 2**61  # Ticks. Sums of a few of these fit 64 bits.
_DAY = 86_400  # Seconds.
_FLOAT_RANGE = (1e-9, 1e20)  # In which 18 decimal places hold a float's digits, or most of them.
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


@dataclass(frozen=True)
class Clock:
    reading: Sql  # The column `time` as a whole number.
    ticks: int  # To each unit of that. More than 1 only where `step` falls between two.
    limits: TimeLimits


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
    if (time.is_float or time.type.startswith(("DATE", "TIMESTAMP"))) and (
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


def too_fine(time: Time) -> InputError:
    return InputError(
        f"{time.title} has too many steps from first to last to count in 64 bits. "
        "Round it, or give a shorter `max_span` or a longer `step`."
    )


def set_clock(work: Workspace, lines: Name | Sql, time: Time, options: SequenceOptions) -> Clock:
    lengths = {
        option: seconds(duration) if isinstance(duration, str) else duration
        for option in DURATIONS
        if (duration := getattr(options, option)) is not None
    }
    lengths.setdefault("step", Fraction(1 if time.is_number else _DAY))
    if time.needs_digits:
        digits = _digits(work, lines, time, lengths["max_span"] if options.counts_windows else 0)
    else:
        digits = 0 if time.is_number else 9 if time.type.endswith("_NS") else 6
    ticks = (lengths["step"] * 10**digits).denominator if options.counts_windows else 1
    if ticks >= LONGEST:
        raise too_fine(time)
    exact = {option: length * 10**digits * ticks for option, length in lengths.items()}
    whole = {option: min(math.floor(length), LONGEST) for option, length in exact.items()}
    limits = TimeLimits(
        min_gap=min(math.ceil(exact.get("min_gap", 0)), LONGEST),
        max_gap=whole.get("max_gap"),
        max_span=whole.get("max_span"),
        window=whole.get("window", 0),
        step=whole["step"],
        contiguous=bool(options.contiguous),
        counting=options.counting,
        unit=10**digits * ticks * (1 if time.is_number else _DAY),
    )
    return Clock(render("sequential/times.reading", time=time, digits=digits), ticks, limits)


def _digits(work: Workspace, lines: Name | Sql, time: Time, span: Fraction | int) -> int:
    """The decimal places in use. A float's last few are noise, and go if they do not fit."""
    values = {"lines": lines, "is_float": time.is_float}
    digits, extent, magnitude = work.row("sequential/times.decimal_places", **values)
    if time.is_float and magnitude and not _FLOAT_RANGE[0] <= magnitude < _FLOAT_RANGE[1]:
        raise InputError(
            f"{time.title} reaches {magnitude:g}, but a limit needs floats that reach between "
            f"{_FLOAT_RANGE[0]:g} and {_FLOAT_RANGE[1]:g}. Change its unit in a SELECT."
        )
    while time.is_float and digits and (extent + span) * 10**digits >= LONGEST / 2:
        digits -= 1
    return int(digits)
