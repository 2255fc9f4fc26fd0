"""How a Python value enters SQL. A plain string can only ever become a literal."""

import string
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from markupsafe import Markup

# Text that is SQL already. Jinja's macros return this type, so their output passes unquoted.
Sql = Markup
_LOWER_ASCII = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass(frozen=True)
class Name:
    """The name of a column or a table, with any qualifiers first."""

    parts: tuple[str, ...]

    def __str__(self) -> str:
        return ".".join(self.parts)


@dataclass(frozen=True)
class Table(Name):
    """A table that a step has written."""

    row_count: int


def name(*parts: str) -> Name:
    return Name(parts)


def folded(name: str) -> str:
    """A name as DuckDB compares it: "Tea" is "tea", but "Été" is not "été"."""
    return name.translate(_LOWER_ASCII)


def quote(value: Any) -> Sql:
    match value:
        case Markup():
            return value
        case Name():
            return Sql(".".join(map(_identifier, value.parts)))
        case str():
            return Sql(_string(value))
        case None:
            return Sql("null")
        case bool() | int():
            return Sql(str(value).lower())
        case float():
            return Sql(f"'{value!r}'::double")
        case datetime():
            return Sql(f"'{value.isoformat()}'::timestamp")
        case list() | tuple():
            return Sql(f"[{', '.join(map(quote, value))}]")
    # An undefined template variable raises its own error when it is turned into text.
    raise TypeError(f"{value} cannot enter SQL")


def _identifier(part: str) -> str:
    return '"' + part.replace('"', '""') + '"'


def _string(text: str) -> str:
    literal = "'" + text.replace("'", "''") + "'"
    # DuckDB's parser would stop at a NUL.
    return "(" + literal.replace("\0", "' || chr(0) || '") + ")" if "\0" in text else literal


def element(kind: str) -> tuple[str, int]:
    """DuckDB's type VARCHAR[][] is VARCHAR, two lists deep."""
    depth = 0
    while kind.endswith("[]"):
        kind, depth = kind[:-2], depth + 1
    return kind, depth
