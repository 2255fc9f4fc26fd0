"""Options that say what a table's columns are, and how they become items."""

import math
import numbers
import re
from collections.abc import Callable, Mapping
from datetime import date, time
from fractions import Fraction
from typing import Any

from sqlmine.errors import InputError
from sqlmine.options import kinds as values
from sqlmine.options.declare import Group, Options
from sqlmine.options.kinds import Kind

KINDS = ("nominal", "symmetric_binary", "asymmetric_binary", "ordinal", "interval", "ratio")
MOST_BINS = 1000
_MOMENT = re.compile(r"\s*(\d{4}-\d\d-|\d\d:)\d\d")

Given = str | tuple[str, ...]  # A kind, "ignore", or an ordinal's values in order.
Edge = float | str  # A number, or a date or time in ISO form.
Binning = str | tuple[Edge, ...]  # "frequency:N", "width:N", "values", or the edges.


def _per_column(parse: Callable[[Any], Any], *, for_all: bool) -> Callable[[Any], Any]:
    """{column: value}, or a list of "column=value" or of pairs. The column "" stands for all."""

    def entry(given: Any) -> tuple[str, Any]:
        if isinstance(given, list | tuple):
            column, value = given
        else:
            column, _, value = str(given).partition("=") if "=" in str(given) else ("", "", given)
        return "" if for_all and column == "" else values.COLUMN.parse(column), parse(value)

    def entries(given: Any) -> tuple[tuple[str, Any], ...]:
        many = given.items() if isinstance(given, Mapping) else given
        return tuple(map(entry, [many] if isinstance(many, str | numbers.Number) else many))

    return entries


def _kind(value: Any) -> Given:
    if isinstance(value, str) and "<" not in value:
        return str(values.choice(*KINDS, "ignore").parse(value.strip()))
    steps = value.split("<") if isinstance(value, str) else value
    order = tuple(values.ITEM.parse(step).strip() for step in steps)
    if not all(order) or len(set(order)) < max(len(order), 1):
        raise ValueError
    return order


def _binning(value: Any) -> Binning:
    if isinstance(value, str | numbers.Number | date | time):
        text = str(value).strip()
        if found := re.fullmatch(r"(?:(frequency|width):\s*)?(\d+)", text.lower()):
            if not 2 <= int(found[2]) <= MOST_BINS:
                raise ValueError
            return f"{found[1] or 'frequency'}:{int(found[2])}"
        if text.lower() == "values":
            return "values"
        if "," not in text and not _MOMENT.match(text):
            raise ValueError
        value = text.removesuffix(",").split(",")
    edges: list[Any] = [edge for edge in map(_edge, value) if edge not in (-math.inf, math.inf)]
    if edges != sorted(edges) or len(edges) > 2 * MOST_BINS:
        raise ValueError
    return tuple(edges)


def _edge(value: Any) -> Edge:
    if isinstance(value, date | time) or _MOMENT.match(str(value)):
        return str(value).strip()
    if math.isnan(float(value)):
        raise ValueError
    return float(value)


class AttributeOptions(Options):
    """What the columns of an ordinary table are."""

    kinds: tuple[tuple[str, Given], ...] | None = Group.ATTRIBUTES.option(
        Kind(
            "COLUMN=KIND",
            f"COLUMN=KIND, where KIND is {', '.join(KINDS)}, ignore, or an order such as S<M<L",
            _per_column(_kind, for_all=False),
            "str | Iterable[str] | Mapping[Any, Any]",
            repeats=True,
        ),
        "Say what kind a column is, as in zip=nominal. The kinds are nominal, symmetric_binary, "
        "asymmetric_binary, ordinal, interval and ratio; ignore leaves the column out. For an "
        "ordinal, give its values in order: size=S<M<L. In Python, a dict. Default: inferred.",
    )
    missing: tuple[str, ...] | None = Group.ATTRIBUTES.option(
        values.several(Kind("TEXT", "a text such as NA", values.ITEM.parse, "Hashable")),
        "Text that stands for a missing attribute, such as NA or ?. Default: only an empty cell.",
    )


class BinOptions(AttributeOptions):
    """How numbers and dates become items."""

    bins: tuple[tuple[str, Binning], ...] | None = Group.ATTRIBUTES.option(
        Kind(
            "[COLUMN=]BINS",
            f"[COLUMN=]BINS, where BINS is a number from 2 to {MOST_BINS}, width:N, values, or "
            "rising edges such as 18,30,65",
            _per_column(_binning, for_all=True),
            "int | str | Iterable[str] | Mapping[Any, Any]",
            repeats=True,
        ),
        "How to cut numbers and dates into ranges: 5 for five ranges with equally many rows, "
        "width:5 for five of equal width, edges such as 18,30,65, or values to cut nothing. Write "
        "age=5 for one column alone. In Python, also a dict. Default: 4.",
    )


class StatisticOptions(AttributeOptions):
    """How the means are taken."""

    weight: str | None = Group.ATTRIBUTES.option(
        values.COLUMN, "A column of weights for the weighted mean."
    )
    trim: Fraction = Group.ATTRIBUTES.option(
        values.share(zero=True),
        "The share of the values that the trimmed mean drops at each end.",
        default=Fraction(1, 10),
    )

    def check(self) -> None:
        super().check()
        if self.trim >= Fraction(1, 2):
            raise InputError("`trim` must be under 0.5, or it would drop every value.")
