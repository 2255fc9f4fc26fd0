"""The kind of attribute that a column's values make it."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.options.attributes import Given
from sqlmine.profiling.counts import Rows, count_values

YES = ("true", "t", "yes", "y", "x", "✓", "✔")
NO = ("false", "f", "no", "n", "?", "-")
FEW_VALUES = 10
_NO_VALUES = (0, 0, None, None, True, None, None)  # The survey of an empty column.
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
    batch: Table  # slot, value, count, weight: the distinct values of this attribute and others.
    slot: int
    count: int  # The rows that have a value.
    distinct: int
    low: float | None  # The least and greatest value, as numbers.
    high: float | None
    is_whole: bool

    @property
    def counts(self) -> Sql:
        """Its own rows of `batch`."""
        return subquery("profiling/counts.of_slot", counts=self.batch, slot=self.slot)

    @property
    def is_measured(self) -> bool:
        return self.kind in ("interval", "ratio")

    @property
    def is_continuous(self) -> bool:
        return self.is_measured and not self.is_whole and self.scale != "DATE"

    @property
    def is_identifier(self) -> bool:
        """Whether it names rows or things, and says nothing about them."""
        distinct = self.distinct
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
    rows: Rows,
    columns: dict[str, Sql],
    column_type: str,
    given: Given | None,
    weight: Sql | None,
) -> list[Attribute]:
    """Count the values of columns of one type, and infer each one's kind or check the `given` one.

    `columns` has the SQL of each one's values, by name.
    """
    order = given if isinstance(given, tuple) else None
    scale = "text" if order else _scale_of(column_type)
    is_enum = column_type.startswith("ENUM") and column_type.endswith(")")
    if is_enum and given in (None, "ordinal"):
        order = tuple(work.value("profiling/attribute.enum_order", type=column_type))
    values = [
        render("profiling/attribute.value", value=sql, type=column_type, scale=scale)
        for sql in columns.values()
    ]
    batch = count_values(work, rows, values, weight, is_text=scale == "text")
    terms = {"scale": scale, "order": order, "flags": YES + NO, "given": given}
    surveys = {
        row[0]: row[1:] for row in work.run("profiling/attribute.survey", counts=batch, **terms)
    }
    attributes = []
    for slot, (column, value) in enumerate(zip(columns, values, strict=True)):
        count, distinct, low, high, is_whole, *strays = surveys.get(slot, _NO_VALUES)
        is_whole = is_whole and scale not in ("TIME", "TIMESTAMP")
        kind = "ordinal" if order else str(given or _infer(scale, distinct, low, high, is_whole))
        attribute = Attribute(
            column, value, scale, kind, given is not None, order, batch, slot,
            count, distinct, low, high, is_whole,
        )  # fmt: skip
        if fault := _fault(attribute, column_type, *strays):
            raise InputError(f'In `kinds`, the column "{column}" {fault}.')
        attributes.append(attribute)
    return attributes


def _fault(
    attribute: Attribute, column_type: str, unplaced: str | None, no_flag: str | None
) -> str | None:
    """Why its kind does not fit. Its order lacks `unplaced`, and `no_flag` is not yes or no."""
    kind, scale = attribute.kind, attribute.scale
    if unplaced is not None:
        return f'leaves out its value "{unplaced}". Add that to the order'
    if kind == "ordinal" and scale == "text" and not attribute.order:
        return f"needs its values in order, such as {attribute.name}=low<medium<high"
    if attribute.is_measured and scale in ("text", "BOOLEAN"):
        return f"is {kind}, but it holds {column_type}, not numbers or dates. Choose another"
    if kind == "symmetric_binary" and attribute.distinct > 2:
        return f"is binary, but it has {attribute.distinct:,} values. Choose nominal"
    if kind == "asymmetric_binary" and no_flag is not None:
        return (
            f'is {kind}, but "{no_flag}" says neither yes nor no, as 1 and 0 do. '
            "Choose symmetric_binary or nominal"
        )
    return None


def _infer(scale: str, distinct: int, low: float | None, high: float | None, whole: bool) -> str:
    if scale == "text":
        return "symmetric_binary" if distinct == 2 else "nominal"
    if scale == "BOOLEAN" or (scale == "number" and whole and (low, high) == (0, 1)):
        return "asymmetric_binary"
    return "ratio" if scale == "number" and (low or 0) >= 0 else "interval"
