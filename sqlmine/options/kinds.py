"""The kinds of value that an option takes. Each accepts a Python value or its typed spelling."""

import math
import numbers
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from sqlmine.options.places import NOT_FILES, SCHEME, checked_source, refuse_address

if TYPE_CHECKING:
    from adbc_driver_manager.dbapi import Connection as AdbcConnection
    from duckdb import DuckDBPyConnection

Database: TypeAlias = "str | os.PathLike[str] | DuckDBPyConnection | AdbcConnection"
_FINEST = 10**27
_NUMBER = "float | str | Fraction | Decimal"


@dataclass(frozen=True)
class Kind:
    """A type of option value, as each interface shows it and as `parse` checks it."""

    metavar: str  # What stands for the value in --help and the manual. Empty for a bare flag.
    wanted: str  # Completes "it must be ...".
    parse: Callable[[Any], Any]  # Returns the clean value, or raises ValueError or TypeError.
    hint: str = "str"  # The Python type that editors show. docs/stub.py imports the names in it.
    repeats: bool = False  # Whether its flag may be given several times.
    choices: tuple[str, ...] = ()


def exact(value: Any) -> Fraction:
    """A number as it was written: the float 0.07 is seven hundredths, exactly."""
    spelling = str(value).strip()
    if isinstance(value, bool) or re.search(r"e[+-]?[\d_]{4}", spelling, re.IGNORECASE):
        raise ValueError
    try:
        return Fraction(spelling.removesuffix("%")) / (100 if spelling.endswith("%") else 1)
    except ZeroDivisionError:
        raise ValueError from None


def share(*, zero: bool) -> Kind:
    def parse(value: Any) -> Fraction:
        number = exact(value)
        if not 0 <= number <= 1 or (number == 0 and not zero):
            raise ValueError
        # So that a count times the denominator fits 128 bits. No two counts differ by less.
        if number.denominator > _FINEST:
            return Fraction(math.ceil(number * _FINEST), _FINEST)
        return number

    low = "from 0 to" if zero else "above 0 and at most"
    return Kind("FRACTION", f"a fraction {low} 1, such as 0.05 or 5%", parse, _NUMBER)


def whole(least: int = 1) -> Kind:
    def parse(value: Any) -> int:
        number = exact(value)
        if number.denominator != 1 or not least <= number <= 10**18:
            raise ValueError
        return int(number)

    return Kind("N", f"a whole number from {least} to 10^18", parse, "int")


def choice(*words: str) -> Kind:
    def parse(value: Any) -> str:
        word = _text(value).lower()
        if word not in words:
            raise ValueError
        return word

    hint = f"Literal{list(words)}"
    return Kind("|".join(words), f"one of {', '.join(words)}", parse, hint, choices=words)


def text(metavar: str, wanted: str) -> Kind:
    return Kind(metavar, wanted, _text)


def path(wanted: str) -> Kind:
    return Kind("PATH", wanted, _path, "str | PathLike[str]")


def several(kind: Kind) -> Kind:
    """A list option: one value, or a list of them. On the command line its flag repeats."""

    def parse(value: Any) -> tuple[Any, ...]:
        is_many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
        values = list(value) if is_many else [value]
        if not values:
            raise ValueError
        return tuple(dict.fromkeys(kind.parse(each) for each in values))

    hint = f"{kind.hint} | Iterable[{kind.hint}]"
    return Kind(kind.metavar, f"{kind.wanted}, or a list of them", parse, hint, repeats=True)


def _text(value: Any) -> str:
    spelling = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(spelling, str) or not spelling.strip() or "\0" in spelling:
        raise ValueError
    spelling.encode()  # A lone surrogate is a UnicodeError, which is a ValueError.
    return spelling


def _path(value: Any) -> str:
    """One that the system can look up, whether or not anything is there."""
    spelling = _text(value)
    refuse_address(spelling)
    try:
        Path(spelling).expanduser().resolve().exists()
    except (OSError, RuntimeError):  # Too long, a loop of links, or ~ and an unknown user.
        raise ValueError from None
    return spelling


def _column(value: Any) -> str:
    # A frame built from rows has the columns 0, 1, 2.
    return str(value) if isinstance(value, numbers.Integral) else _text(value)


def _item(value: Any) -> str:
    """An item of any type is named by the text that DuckDB makes of it, with times in UTC."""
    if value is None or isinstance(value, list | tuple | set | dict):
        raise ValueError
    if isinstance(value, str) and SCHEME.match(value) and "@" in value:  # It would be logged.
        refuse_address(value)
    if isinstance(value, bytes):
        return re.sub(rb"[^ -~]|['\"\\]", lambda byte: b"\\x%02X" % ord(byte[0]), value).decode()
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    spelling, kind = str(value), type(value).__name__  # By name, so that numpy's count too.
    spelling.encode()
    if isinstance(value, datetime | time) or kind == "datetime64":
        return re.sub(r"\.0*$|(\.\d*?)0+$", r"\1", spelling.replace("T", " "))
    return spelling.lower() if kind == "bool" else spelling


def _database(value: Any) -> Any:
    if isinstance(value, str) and (SCHEME.match(value) or value.startswith(NOT_FILES)):
        return _text(value)
    is_open = hasattr(value, "execute") and hasattr(value, "register")
    return value if is_open or hasattr(type(value), "adbc_get_info") else _path(value)


def _ratio(value: Any) -> Fraction:
    number = exact(value)
    if not 0 <= number <= 10**6:
        raise ValueError
    return number if number.denominator <= 10**17 else Fraction(math.ceil(number * 10**17), 10**17)


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError
    return value


def byte_count(value: Any) -> int:
    """2GB or 1.5 GiB, in bytes."""
    found = re.fullmatch(
        r"(\d+(?:\.\d*)?)\s*(?:([kmgtp])(i?)b?|b|bytes|)", str(value).strip().lower()
    )
    if not found:
        raise ValueError
    power = "kmgtp".index(found[2]) + 1 if found[2] else 0
    return int(Fraction(found[1]) * (1024 if found[3] else 1000) ** power)


def _size(value: Any) -> int:
    if not 1 <= (size := byte_count(value)) <= 10**18:
        raise ValueError
    return size


COLUMN = Kind("COLUMN", "a column name", _column, "str | int")
DATABASE = Kind(
    "PATH", "a path, an address, or an open DuckDB or ADBC connection", _database, "Database"
)
ITEM = Kind("ITEM", "an item", _item, "Hashable")
RATIO = Kind("NUMBER", "a number from 0 to a million", _ratio, _NUMBER)
SIZE = Kind("SIZE", "a size such as 2GB or 500MiB", _size, "int | str")
SWITCH = Kind("", "true or false", _switch, "bool")
SOURCE = Kind("SOURCE", "a source", checked_source, "object")
CONDITION = text("CONDITION", "a SQL condition")
COLUMNS = several(COLUMN)
ITEMS = several(ITEM)
