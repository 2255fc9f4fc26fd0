"""An opened source: something that SQL can select from, with named columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlmine.engine.quoting import Name, Sql, Table, name, quote
from sqlmine.errors import InputError, did_you_mean, listing

WHOLE_NUMBERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER")
FLOATS = ("FLOAT", "DOUBLE")
ROW_NUMBER = name("sqlmine row")  # A row's place in the opened source, from 1.


class Typed(NamedTuple):
    """A value of each row, as SQL on that row."""

    sql: Sql
    type: str


@dataclass(frozen=True)
class Hints:
    """What the options say of how a file is laid out."""

    ragged: bool | None = False  # A basket to a row, under no header. None if it may be.
    separator: str | None = None  # Between the items of such a row.
    padded: bool = False  # Under a header, a row may end early.
    named: Sequence[str] = ()  # The columns that the options name.
    # A hasty reading does not check the file first, and stores keys and items as integers if their
    # first cells are such. A later cell of another kind fails it, and the caller must start again.
    hasty: bool = False
    is_look_up: bool = False  # It need not have the named columns, so they tell no header.
    fetches: bool = False  # The caller will ask for the columns that it uses: see `Source.fetch`.


@dataclass(frozen=True)
class Source:
    """Rows to select from. Each step of cleaning them gives a new Source."""

    title: str  # What messages call it.
    relation: Name | Sql
    types: dict[str, str]  # By column name.
    is_table: bool = False  # Stored, so cheap to scan twice and the same both times.
    is_query: bool = False  # A SELECT or a view: slow to run again, and in no order.
    is_filtered: bool = False  # Its own database has applied `where`.
    is_text: bool = False  # From a text file, so every column is text, whatever it means.
    has_loose_types: bool = False  # From SQLite, whose text is often numbers or dates.
    separator: str | None = None  # Between a text file's cells.
    decimal: str | None = None  # The option, which settles what 1,234 means.
    date_format: str | None = None  # The option.
    skipped: dict[str, int] = field(default_factory=dict)  # Rows that `relation` lacks, by reason.
    headings: dict[str, str] = field(default_factory=dict)  # Before Tea, tea became Tea, tea_2.
    present: str | None = None  # A list column that names the sparse columns that a row has.
    as_integers: dict[str, Name] = field(default_factory=dict)  # See `Hints.hasty`.
    added: tuple[Name, ...] = ()  # Columns that are not the source's own, such as ROW_NUMBER.
    stored: Table | None = None  # The scratch table that `relation` reads.
    find_line: Callable[[int], str] | None = None  # See `place`.
    # Set while the rows are still elsewhere, such as on S3, and `relation` must not be read. It
    # gives the source with just these columns, brought here.
    fetch: "Callable[[Collection[str]], Source] | None" = None

    @property
    def is_ragged(self) -> bool:
        """Whether it is a text file with a list to a row, under no header."""
        return self.is_text and "VARCHAR[]" in self.types.values()

    @property
    def row_number(self) -> Sql:
        """A row's place in the opened source, as `place` takes it."""
        return quote(ROW_NUMBER) if ROW_NUMBER in self.added else Sql("row_number() over ()")

    def skipping(self, kept: Sql, counts: dict[str, int]) -> "Source":
        """The source with only the `kept` rows. `counts` has the others, by skip reason."""
        return replace(self, relation=kept, skipped=dict(Counter(self.skipped) + Counter(counts)))

    def typed(self, column: str) -> Typed:
        return Typed(quote(name(column)), self.types[column])

    def place(self, row: int) -> str:
        """Where a message finds the row at this position, from 1. It may read the file again."""
        return self.find_line(row) if self.find_line else f"Row {row:,} of {self.title}"

    def find(self, column: str) -> str | None:
        """The column's own spelling. Case and surrounding spaces do not matter."""
        if column in self.types:
            return column
        return next((each for each in self.types if fold(each) == fold(column)), None)

    def column(self, column: str | None, option: str) -> Name:
        """The column that an option names."""
        known = f"Its columns: {listing(self.types)}."
        if column is None:
            raise InputError(f"Give `{option}`, the {option} column of {self.title}. {known}")
        found = self.find(column)
        if found is None:
            hint = did_you_mean(column, self.types, option)
            is_computed = any(fold(each) in fold(column) for each in self.types)
            if is_computed and re.search(r"[*/+]|\|\|| - |\w\(", column):
                hint = (
                    f" `{option}` takes no expression: compute it in a SELECT as the source, such "
                    f'as "select *, {column} as computed from ...".'
                )
            raise NoSuchColumn(f'{self.title} has no column "{column}".{hint} {known}', option)
        return name(found)


class NoSuchColumn(InputError):
    """An option names a column that the source lacks."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class ColumnValueError(InputError):
    """A column holds a value that is not of the type wanted."""

    def __init__(self, message: str, odd_one: str | None = None) -> None:
        super().__init__(message)
        self.odd_one = odd_one  # That value, if most of the others are of the type.


def note_once(notes: list[str], note: str) -> None:
    """For the steps that a run may take twice, such as opening a file or typing a column."""
    if note not in notes:
        notes.append(note)


def is_textual(column_type: str) -> bool:
    return column_type == "VARCHAR" or (column_type.startswith("ENUM") and column_type[-1] == ")")


def is_number(column_type: str) -> bool:
    return bool(re.fullmatch(r"U?(\w+INT|INTEGER)|FLOAT|DOUBLE|DECIMAL\(.*\)", column_type))


def is_list(column_type: str) -> bool:
    return column_type.endswith("]")


def element_type(column_type: str) -> str:
    """The type of a list's elements. Any other type is its own."""
    return re.sub(r"\[\d*\]$", "", column_type)


def is_nested(column_type: str) -> bool:
    return bool(re.search(r"^(STRUCT|MAP|UNION|VARIANT)|\]$", column_type))


def names(columns: Iterable[str]) -> list[Name]:
    return [name(column) for column in columns]


def fold(column: str) -> str:
    """What the spellings of one column's name have in common."""
    return unicodedata.normalize("NFC", column).strip().casefold()
