"""An opened source: something that SQL can select from, with named columns."""

import unicodedata
from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.errors import InputError, did_you_mean, listing

WHOLE_NUMBERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER")


@dataclass(frozen=True)
class Source:
    title: str  # What messages call it.
    relation: Name | Sql
    types: dict[str, str]  # By column name.
    is_table: bool = False  # Stored, so cheap to scan twice and the same both times.
    is_text: bool = False  # From a text file, so every column is text, whatever it means.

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
            raise InputError(f'{self.title} has no column "{column}".{hint} {known}')
        return name(found)


def fold(column: str) -> str:
    return unicodedata.normalize("NFC", column).strip().casefold()
