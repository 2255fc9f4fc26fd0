"""Times and durations as whole numbers of ticks, so that every comparison is exact."""

import math
from dataclasses import dataclass
from fractions import Fraction

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.options.sequences import DURATIONS, SequenceOptions, seconds
from sqlmine.sequential.model import TimeLimits
from sqlmine.sequential.times import Time

LONGEST = 2**61  # Ticks. Sums of a few of these fit 64 bits.
_DAY = 86_400  # Seconds.
_FLOAT_RANGE = (1e-9, 1e20)  # In which 18 decimal places hold a float's digits, or most of them.


@dataclass(frozen=True)
class Clock:
    reading: Sql  # The column `time` as a whole number.
    ticks: int  # To each unit of that. More than 1 only where `step` falls between two.
    limits: TimeLimits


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
