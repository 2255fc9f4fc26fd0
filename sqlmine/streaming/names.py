"""What the names of batches mean. Two spellings of one date or number are one batch."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.dates import read_dates
from sqlmine.inputs.numerals import read_numbers
from sqlmine.inputs.table import ColumnValueError, Source

_WHOLE = re.compile(r"\s*([-+]?[0-9]{1,100})(\.0+)?\s*")
_MARKED = re.compile(r"\s*([0-9]{1,100})(?:(?:\.|,(?!\d{3}))([0-9]{1,100}))?\s*")
_NUMBERED = re.compile(r"\D*[0-9]{1,100}(\W+[a-z]?[0-9]{1,100})*")
_DATE_LIKE = re.compile(r"\d\d?\W+\d\d?\W+\d|(19|20)\d{6}|[a-z]{3}\W.*\d{4}", re.IGNORECASE)
_ISO = re.compile(r"\d{4}-\d\d-\d\d( |$)")


@dataclass(frozen=True)
class Meanings:
    keys: dict[str, Any]  # By name. They are equal for the names of one batch.
    kind: str  # "dates" or "numbers", whose keys sort; or "words".
    doubt: InputError | None = None  # Why their order cannot be told.
    may_repeat: bool = False  # The same doubt leaves open whether two of them are one.


@dataclass(frozen=True)
class Names:
    """The reader of the names in a source's batch `column`."""

    work: Workspace
    source: Source
    column: Name

    def respell(self, given: Iterable[str], known: list[str], *, strict: bool) -> dict[str, str]:
        """The stream's name for each of the source's: the first that it knew the batch by."""
        given = list(given)
        written = {each: each for each in given} | self._by_format(given)
        names = [*known, *sorted(written.values())]
        meanings = self.meanings(names)
        if strict and meanings.doubt and meanings.may_repeat:
            raise meanings.doubt
        first = {meanings.keys[each]: each for each in reversed(names)}
        return {each: first[meanings.keys[text]] for each, text in written.items()}

    def meanings(self, names: Collection[str]) -> Meanings:
        written = {each: each for each in names}
        written |= self._by_format([each for each in names if not _ISO.match(each)])
        found = self._read(sorted(set(written.values())))
        return replace(found, keys={each: found.keys[text] for each, text in written.items()})

    def relation(self, names: Collection[str]) -> Sql:
        return subquery("streaming/named", names=list(names), column=self.column)

    def _by_format(self, names: list[str]) -> dict[str, str]:
        """Those that `date_format` reads, as ISO dates. The next file may have another format."""
        if not self.source.date_format or not names:
            return {}
        values = {"names": self.relation(names), "column": self.column}
        with self.work.blame(f"Cannot read the dates of {self.source.title}."):
            return dict(self.work.run("streaming/iso", format=self.source.date_format, **values))

    def _read(self, names: list[str]) -> Meanings:
        plain = {each: _plain(each) for each in names}
        if all(isinstance(key, int) for key in plain.values()):
            return Meanings(plain, "numbers")
        marked = {each: found.groups("0") for each in names if (found := _MARKED.fullmatch(each))}
        if len(marked) == len(names):
            return self._decimals_or_periods(marked)
        dates = [each for each in names if _DATE_LIKE.search(each)]
        try:
            with suppress(ColumnValueError):
                return Meanings(self._values(names, "dates"), "dates")
            with suppress(ColumnValueError):
                return Meanings(self._values(names, "numbers"), "numbers")
            if 0 < len(dates) < len(names):  # Beside a batch such as "unknown".
                with suppress(ColumnValueError):
                    plain |= {k: ("date", v) for k, v in self._values(dates, "dates").items()}
        except InputError as error:
            return Meanings(plain, "words", error, len(set(map(_layout, dates))) > 1)
        return Meanings(plain, "words")

    def _values(self, names: list[str], kind: str) -> dict[str, Any]:
        types = {str(self.column): "VARCHAR"}
        source = replace(self.source, relation=self.relation(names), types=types)
        reading = (
            read_dates(self.work, source, self.column, None)
            if kind == "dates"
            else read_numbers(self.work, source, self.column)
        )
        values = {"names": source.relation, "column": self.column, "is_time": kind == "dates"}
        rows = self.work.run("streaming/values", value=reading.sql, **values)
        found: dict[str, Any] = dict(rows)
        if None in found.values():
            raise ColumnValueError("A name is blank.")
        return found

    def _decimals_or_periods(self, marked: Mapping[str, tuple[str, ...]]) -> Meanings:
        """2024.10 follows 2024.9 as a month, and comes before it as a decimal."""
        decimals = {each: Fraction(f"{whole}.{part}") for each, (whole, part) in marked.items()}
        periods = {each: (int(whole), int(part)) for each, (whole, part) in marked.items()}
        if _ranks(decimals) == _ranks(periods):
            return Meanings(decimals, "numbers")
        parts = {part for _, part in marked.values()}
        has_years = all(1900 <= year < 2300 for year, _ in periods.values())
        # Decimals have one width, or else no 0 at the end.
        if "10" in parts and ("9" in parts or has_years):
            return Meanings(periods, "numbers")
        short, *_, long = sorted(marked, key=lambda each: len(marked[each][1]))
        doubt = InputError(
            f'The batches of "{self.column}", such as "{short}" and "{long}", may be decimals or '
            "numbered periods. Make them numbers or dates in a SELECT, or write the same number "
            "of digits after the mark."
        )
        may_repeat = any(len(set(keys.values())) < len(keys) for keys in (decimals, periods))
        return Meanings({each: each for each in marked}, "words", doubt, may_repeat)


def _plain(name: str) -> Any:
    """A key that ignores the padding of numbers, and case and spaces in the words around them."""
    if whole := _WHOLE.fullmatch(name):
        return int(whole[1])
    text = re.sub(r"[ t]00:00(:00)?$", "", name.strip().casefold())
    if not _NUMBERED.fullmatch(text) or re.fullmatch(r"\D*\d+[.,]\d+", text):
        return name
    tokens = re.findall(r"[0-9]+|[^\s0-9]+", text)
    return tuple(int(each) if each.isdecimal() else each for each in tokens)


def _layout(date: str) -> tuple[str, ...]:
    """Which of a date's fields are a year, a word or a short number."""
    fields = re.findall(r"\d+|[^\W\d]+", date)[:3]
    return tuple(
        "word" if not each.isdecimal() else "year" if len(each) > 2 else "short" for each in fields
    )


def _ranks(keys: Mapping[str, Any]) -> dict[str, int]:
    places = {key: place for place, key in enumerate(sorted(set(keys.values())))}
    return {each: places[key] for each, key in keys.items()}
