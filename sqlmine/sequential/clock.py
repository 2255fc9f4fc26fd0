"""Times and durations as whole numbers of ticks, so that every comparison is exact."""

import math
from dataclasses import dataclass
from fractions import Fraction

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.table import WHOLE_NUMBERS
from sqlmine.options.sequences import DURATIONS, SequenceOptions, is_zero, seconds
from sqlmine.sequential.model import Limits

LONGEST = 2**61  # Ticks. Sums of a few of these fit 64 bits.
_FLOATS = ("FLOAT", "DOUBLE")
_NUMBERS = ("DECIMAL", "UBIGINT", "HUGEINT", "UHUGEINT", *_FLOATS, *WHOLE_NUMBERS)
_TIMES = ("DATE", "TIME", "INTERVAL")  # TIMESTAMP too.


@dataclass(frozen=True)
class Clock:
    reading: Sql  # The column `time` as a whole number.
    ticks: int  # To each unit of that. More than 1 only where `step` falls between two.
    limits: Limits


def check_durations(time_type: str, title: str, options: SequenceOptions) -> None:
    """`title` is what messages call the time."""
    if not time_type.startswith(_NUMBERS + _TIMES):
        raise InputError(f"{title} is of type {time_type}. Give a `time` of numbers or dates.")
    is_number = time_type.startswith(_NUMBERS)
    for option in DURATIONS:
        duration = getattr(options, option)
        if is_zero(duration) or isinstance(duration, str) != is_number:
            continue
        if is_number:
            raise InputError(
                f'`{option}` "{duration}" is a length of time, but {title} is a number. '
                "Give a plain number, in the same unit."
            )
        raise InputError(
            f"`{option}` {float(duration):g} has no unit, but {title} is of type {time_type}. "
            f'Give one, such as "{float(duration):g} days".'
        )


def set_clock(
    work: Workspace, lines: Name | Sql, time_type: str, options: SequenceOptions
) -> Clock:
    is_number = time_type.startswith(_NUMBERS)
    lengths = {
        option: seconds(duration) if isinstance(duration, str) else duration
        for option in DURATIONS
        if (duration := getattr(options, option)) is not None
    }
    lengths.setdefault("step", Fraction(1 if is_number else 86_400))
    if not is_number:
        digits = 9 if time_type == "TIMESTAMP_NS" else 6
    elif time_type.startswith(("DECIMAL", *_FLOATS)):
        span = lengths["max_span"] if options.counts_windows else Fraction(0)
        digits = _digits(work, lines, time_type, span)
    else:
        digits = 0
    ticks = (lengths["step"] * 10**digits).denominator if options.counts_windows else 1
    exact = {option: length * 10**digits * ticks for option, length in lengths.items()}
    whole = {option: min(math.floor(length), LONGEST) for option, length in exact.items()}
    limits = Limits(
        min_gap=min(math.ceil(exact.get("min_gap", 0)), LONGEST),
        max_gap=whole.get("max_gap"),
        max_span=whole.get("max_span"),
        window=whole.get("window", 0),
        step=whole["step"],
        contiguous=bool(options.contiguous),
        counting=options.counting,
    )
    reading = render(
        "sequential/reading",
        is_number=is_number,
        is_whole=time_type in WHOLE_NUMBERS,
        digits=digits,
    )
    return Clock(reading, ticks, limits)


def _digits(work: Workspace, lines: Name | Sql, time_type: str, span: Fraction) -> int:
    """The decimal places in use. A float's last few are noise, and go if they do not fit."""
    digits, extent = work.row("sequential/decimal_places", lines=lines)
    while time_type in _FLOATS and digits and (extent + span) * 10**digits >= LONGEST / 2:
        digits -= 1
    return int(digits)
