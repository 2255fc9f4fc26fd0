"""Options of the `sequences` verb."""

import re
from datetime import timedelta
from fractions import Fraction
from typing import Any

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group, Options
from sqlmine.options.inputs import ItemOptions
from sqlmine.options.mining import PatternOptions, SelectionOptions
from sqlmine.options.warehouse import WarehouseOptions

Duration = Fraction | str  # A number, or text such as "30 days".
DURATIONS = ("min_gap", "max_gap", "max_span", "window", "step")
COUNTINGS = ("cobj", "cwin", "cminwin", "cdist_o", "cdist")

_UNITS = {
    "w|weeks?": Fraction(604_800),
    "d|days?": Fraction(86_400),
    "h|hrs?|hours?": Fraction(3_600),
    "mins?|minutes?": Fraction(60),
    "s|secs?|seconds?": Fraction(1),
    "ms|milliseconds?": Fraction(1, 10**3),
    "us|microseconds?": Fraction(1, 10**6),
    "ns|nanoseconds?": Fraction(1, 10**9),
}
_TERM = re.compile(r"(\d+(?:\.\d*)?|\.\d+)\s*([a-z]+)\s*")


def seconds(text: str) -> Fraction:
    """The length of "30 days" or "1h 30min". Months and years have none."""
    terms = _TERM.findall(text)
    lengths = [
        Fraction(number) * length
        for number, unit in terms
        for spelling, length in _UNITS.items()
        if re.fullmatch(spelling, unit)
    ]
    if not terms or len(lengths) < len(terms) or _TERM.sub("", text):
        raise ValueError
    return sum(lengths, Fraction(0))


def _duration(value: Any) -> Duration:
    if isinstance(value, timedelta):
        nanoseconds = 1000 * value.microseconds + getattr(value, "nanoseconds", 0)  # As pandas has.
        value = f"{value.days} days {value.seconds}.{nanoseconds:09} seconds"
    text = str(value).strip().lower()
    if len(text) > 100 or text.endswith("%"):
        raise ValueError
    if text[-1:].isalpha():
        seconds(text)
        return text
    if not 0 <= (number := kinds.exact(value)) < 10**38:
        raise ValueError
    return number


DURATION = kinds.Kind(
    "DURATION",
    'a number of zero or more, or a length of time such as "30 days" or "10min", '
    "in weeks or a smaller unit",
    _duration,
    "float | str | timedelta",
)


def is_zero(duration: Duration | None) -> bool:
    """Whether it is zero, in any unit, or was not given."""
    return duration is None or not _size(duration)


def _size(duration: Duration) -> Fraction:
    return seconds(duration) if isinstance(duration, str) else duration


class EventOptions(Options):
    """Whose event a row is, and when it happened."""

    object: tuple[str, ...] | None = Group.READ.option(
        kinds.COLUMNS,
        "The column that says whose event a row is, such as the customer. Give several if it takes "
        "several to name one.",
    )
    time: tuple[str, ...] | None = Group.READ.option(
        kinds.COLUMNS,
        "The column that says when an event happened: a number, date or timestamp. Or two columns: "
        "a date and a time of day.",
    )

    def check(self) -> None:
        super().check()
        if len(self.time or ()) > 2:
            raise InputError("`time` takes one column, or two: a date and a time of day.")


class SequenceOptions(
    EventOptions, PatternOptions, SelectionOptions, WarehouseOptions, ItemOptions
):
    shape: str | None = Group.READ.option(
        kinds.choice("lines", "lists", "strings", "spmf", "cspade"),
        "How the source is laid out. lines: a row per event. lists, strings: a sequence per row, "
        "in the column `item` or a line of a file. spmf: SPMF's file format. cspade: that of "
        "cSPADE and arulesSequences. Default: inferred.",
    )
    min_gap: Duration | None = Group.TIME.option(
        DURATION, "The least time from the end of one element to the start of the next."
    )
    max_gap: Duration | None = Group.TIME.option(
        DURATION,
        'The most time from the start of one element to the end of the next, such as "30 days".',
    )
    max_span: Duration | None = Group.TIME.option(
        DURATION, "The most time from a pattern's first event to its last."
    )
    window: Duration | None = Group.TIME.option(
        DURATION, "Events this close in time may form one element. Default: 0."
    )
    contiguous: bool | None = Group.TIME.option(
        kinds.SWITCH,
        "Allow no other event time between one element and the next, as in a substring.",
    )
    counting: str = Group.TIME.option(
        kinds.choice(*COUNTINGS),
        "What to count. cobj: the objects that have the pattern. cwin: sliding windows. cminwin: "
        "minimal windows. cdist_o: all occurrences. cdist: occurrences that share no event.",
        default="cobj",
    )
    step: Duration | None = Group.TIME.option(
        DURATION, "How far apart the windows of cwin and cminwin start. Default: 1, or one day."
    )
    keep: str = Group.THRESHOLDS.option(
        kinds.choice("all", "closed", "maximal"),
        "Which sequences to keep. closed: drop one if a longer sequence that holds it has the "
        "same count. maximal: drop one if any frequent sequence holds it.",
        default="all",
    )
    min_confidence: Fraction = Group.RULES.option(
        kinds.share(zero=True),
        "Keep rules that hold for at least this fraction of their antecedent's objects.",
        default=Fraction(1, 10),
    )

    def check(self) -> None:
        super().check()
        if self.counts_windows and self.max_span is None:
            raise InputError(
                f"`counting` {self.counting} needs `max_span`, the length of a window. Give it."
            )
        if self.step is not None and not self.counts_windows:
            raise InputError("`step` needs `counting` cwin or cminwin. Give one, or leave it out.")
        if self.step is not None and is_zero(self.step):
            raise InputError("`step` must be above zero.")
        least, most = self.min_gap, self.max_gap
        if least and most is not None and type(least) is type(most) and _size(least) > _size(most):
            raise InputError("`min_gap` is above `max_gap`, so nothing can follow. Correct one.")
        if self.contiguous and not is_zero(self.window):
            raise InputError(
                "`contiguous` puts each element at one time, and `window` spreads it over "
                "several. Give only one."
            )
        if self.keep != "all" and self.counting != "cobj":
            raise InputError(f"`keep` {self.keep} needs `counting` cobj, not {self.counting}.")

    @property
    def counts_windows(self) -> bool:
        return self.counting in ("cwin", "cminwin")

    @property
    def measures_time(self) -> bool:
        """Whether more than the order of the times matters."""
        return self.counts_windows or not all(is_zero(getattr(self, each)) for each in DURATIONS)

    @property
    def counts_can_grow(self) -> bool:
        """Whether a pattern may outcount one of its contiguous subsequences."""
        return self.counting not in ("cobj", "cwin")

    @property
    def writes_rules(self) -> bool:
        return self.counting == "cobj" and not self.columns

    @property
    def has_reach(self) -> bool:
        """Whether an element must follow soon, so that a pattern may outcount a subsequence."""
        return self.max_gap is not None or bool(self.contiguous)
