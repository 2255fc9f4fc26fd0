"""A column's values, counted once, and the kind of attribute that they make it."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.options.attributes import Given

YES = ("true", "t", "yes", "y", "x", "✓", "✔")
NO = ("false", "f", "no", "n", "?", "-")
FEW_VALUES = 10
_MANY_ROWS = 100_000
_MOST_BITS = 2**28
_NUMBER_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)")
_KEY_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|key|uuid)|index|tid|column_1|unnamed: 0)|.*[a-z](Id|ID)", re.DOTALL
)


@dataclass(frozen=True)
class Attribute:
    name: str
    value: Sql  # Of a row. NULL if it is missing.
    scale: str  # number, DATE, TIME, TIMESTAMP, BOOLEAN or text.
    kind: str
    is_given: bool  # Whether `kinds` names it.
    order: tuple[str, ...] | None  # An ordinal's values, if they are text.
    counts: Table  # value, count, weight: a row per distinct value.
    count: int  # The rows that have a value.
    low: float | None  # The least and greatest value, as numbers.
    high: float | None
    is_whole: bool

    @property
    def is_measured(self) -> bool:
        return self.kind in ("interval", "ratio")

    @property
    def is_continuous(self) -> bool:
        return self.is_measured and not self.is_whole and self.scale != "DATE"

    @property
    def is_identifier(self) -> bool:
        """Whether it names rows or things, and says nothing about them."""
        distinct = self.counts.row_count
        is_unique = distinct == self.count >= 5
        if self.kind == "nominal":
            return is_unique or distinct > max(0.9 * self.count, 2 * FEW_VALUES)
        if self.scale != "number" or not self.is_whole or self.low is None or self.high is None:
            return False
        if is_key_name(self.name):
            return is_unique or distinct > FEW_VALUES
        return is_unique and self.high - self.low < 1.1 * distinct

    def value_at(self, number: float) -> float | str:
        """The value that a number on this scale stands for: itself, or an ISO date or time."""
        if self.scale in ("number", "BOOLEAN"):
            return number
        seconds = min(max(number, -62_135_596_800), 253_402_300_799)  # The years 1 to 9999.
        moment = datetime(1970, 1, 1) + timedelta(seconds=seconds)
        return str({"DATE": moment.date(), "TIME": moment.time()}.get(self.scale, moment))

    def label(self, number: float) -> str:
        """A statistic as people read it."""
        if self.order:
            return self.order[int(number) - 1]
        if self.scale != "number":
            return spelled(self.value_at(round(number)))
        return spelled(round(number, 2) if abs(number) >= 100 else float(f"{number:.4g}"))


def spelled(value: float | str) -> str:
    return value if isinstance(value, str) else repr(value + 0.0).removesuffix(".0")


def is_key_name(column: str) -> bool:
    return bool(_KEY_NAME.fullmatch(column))


def _scale_of(column_type: str) -> str:
    if _NUMBER_TYPE.fullmatch(column_type) or column_type == "INTERVAL":
        return "number"
    found = re.fullmatch(r"(DATE|TIMESTAMP|TIME|BOOLEAN)[A-Z_ ]*", column_type)
    return found[1] if found else "text"


def examine(
    work: Workspace,
    rows: Name | Sql,
    column: str,
    typed: tuple[Sql, str],
    given: Given | None,
    weight: Sql | None = None,
) -> Attribute:
    """Count a column's values, and infer its kind or check the `given` one.

    `typed` is the SQL of those values, and their type.
    """
    sql, column_type = typed
    order = given if isinstance(given, tuple) else None
    scale = "text" if order else _scale_of(column_type)
    is_enum = column_type.startswith("ENUM") and column_type.endswith(")")
    if is_enum and given in (None, "ordinal"):
        order = tuple(work.value("profiling/attribute.enum_order", type=column_type))
    value = render("profiling/attribute.value", value=sql, type=column_type, scale=scale)
    is_key = column_type in ("INTEGER", "BIGINT") and not order and _is_key(work, rows, value)
    counts = work.table(
        "profiling/attribute.counts", rows=rows, value=value, weight=weight, is_key=is_key
    )
    count, low, high, is_whole, unplaced, no_flag = work.row(
        "profiling/attribute.survey",
        counts=counts,
        scale=scale,
        order=order,
        flags=YES + NO,
        given=given,
    )
    if order:
        kind = "ordinal"
    elif isinstance(given, str):
        kind = given
    else:
        kind = _infer(scale, counts.row_count, low, high, is_whole)
    fault = None
    if unplaced is not None:
        fault = f'leaves out its value "{unplaced}". Add that to the order'
    elif kind == "ordinal" and scale == "text" and not order:
        fault = f"needs its values in order, such as {column}=low<medium<high"
    elif kind in ("interval", "ratio") and scale in ("text", "BOOLEAN"):
        fault = f"is {kind}, but it holds {column_type}, not numbers or dates. Choose another"
    elif kind == "symmetric_binary" and counts.row_count > 2:
        fault = f"is binary, but it has {counts.row_count:,} values. Choose nominal"
    elif kind == "asymmetric_binary" and no_flag is not None:
        fault = (
            f'is {kind}, but "{no_flag}" says neither yes nor no, as 1 and 0 do. '
            "Choose symmetric_binary or nominal"
        )
    if fault:
        raise InputError(f'In `kinds`, the column "{column}" {fault}.')
    return Attribute(
        column, value, scale, kind, given is not None, order, counts, count, low, high, is_whole
    )


def _is_key(work: Workspace, rows: Name | Sql, value: Sql) -> bool:
    """Whether these are many close whole numbers that never repeat, and so need no grouping."""
    count, low, high = work.row("profiling/attribute.range", rows=rows, value=value)
    if count < _MANY_ROWS or not count <= high - low + 1 <= min(8 * count, _MOST_BITS):
        return False
    distinct = work.value(
        "profiling/attribute.distinct_in_range", rows=rows, value=value, low=low, high=high
    )
    return bool(distinct == count)


def _infer(scale: str, distinct: int, low: float | None, high: float | None, whole: bool) -> str:
    if scale == "text":
        return "symmetric_binary" if distinct == 2 else "nominal"
    if scale == "BOOLEAN" or (scale == "number" and whole and (low, high) == (0, 1)):
        return "asymmetric_binary"
    return "ratio" if scale == "number" and (low or 0) >= 0 else "interval"
