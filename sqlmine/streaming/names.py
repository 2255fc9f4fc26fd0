"""What batches that are named in text mean: which names are one batch, and their order."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.dates import read_dates
from sqlmine.inputs.table import ColumnValueError, Source

_WHOLE = re.compile(r"\s*([-+]?[0-9]{1,100})(\.0+)?\s*")
_ISO = re.compile(r"\d{4}-\d\d-\d\d( |$)")


@dataclass(frozen=True)
class Meanings:
    keys: dict[str, Any]  # By name: a whole number, a time in seconds, or else the name itself.
    is_time: bool = False
    doubt: InputError | None = None  # They are dates, but none shows which number is the day.


@dataclass(frozen=True)
class Names:
    """The reader of the names in a source's batch `column`."""

    work: Workspace
    source: Source
    column: Name

    def respell(self, given: list[str], known: list[str], *, strict: bool) -> dict[str, str]:
        """The stream's name for each of the source's: the first that it knew the batch by.

        `strict` refuses a new name that may or may not be another spelling of a batch.
        """
        written = {each: each for each in given} | self._by_format(given)
        names = list(dict.fromkeys([*known, *sorted(written.values())]))
        meanings = self.meanings(names)
        first = {meanings.keys[each]: each for each in reversed(names)}
        if strict and len(names) > len(known):
            self._check_distinct(meanings, list(first.values()))
        return {each: first[meanings.keys[text]] for each, text in written.items()}

    def meanings(self, names: Collection[str]) -> Meanings:
        written = {each: each for each in names}
        written |= self._by_format([each for each in names if not _ISO.match(each)])
        found = self._read({text for text in written.values() if re.search("[0-9]", text)})
        keys = {each: found.keys.get(text, text) for each, text in written.items()}
        return replace(found, keys=keys)

    def _check_distinct(self, meanings: Meanings, names: list[str]) -> None:
        dated = [each for each in names if re.search("[0-9]", each)]
        if meanings.doubt and len({_layout(each) for each in dated}) > 1:
            raise meanings.doubt
        alike: dict[object, str] = {}
        for each in names:
            tokens = re.findall(r"[0-9]{1,100}|[^\W\d]+", each.casefold())
            loose = tuple(int(token) if token.isdecimal() else token for token in tokens)
            if len(loose) > 1 and (other := alike.setdefault(loose, each)) != each:
                raise InputError(
                    f'The batches "{other}" and "{each}" of "{self.column}" may be one. If they '
                    "are dates, give `date_format`. Otherwise `forget` one, or write them alike, "
                    "or further apart, in a SELECT."
                )

    def _relation(self, names: Collection[str]) -> Sql:
        return subquery("streaming/names.as_rows", names=list(names), column=self.column)

    def _by_format(self, names: list[str]) -> dict[str, str]:
        """Those that `date_format` reads, as ISO dates. The next file may have another format."""
        if not self.source.date_format or not names:
            return {}
        rows, format = self._relation(names), self.source.date_format
        with self.work.blame(f"Cannot read the dates of {self.source.title}."):
            found = self.work.run(
                "streaming/names.iso", names=rows, column=self.column, format=format
            )
        return dict(found)

    def _read(self, names: set[str]) -> Meanings:
        """These as whole numbers or as dates, if they all are."""
        whole = {each: int(found[1]) for each in names if (found := _WHOLE.fullmatch(each))}
        if len(whole) == len(names):
            return Meanings(whole)
        relation = self._relation(sorted(names))
        source = replace(self.source, relation=relation, types={str(self.column): "VARCHAR"})
        try:
            dates = read_dates(self.work, source, self.column, None).sql
        except InputError as error:
            return Meanings(whole, doubt=None if isinstance(error, ColumnValueError) else error)
        rows = self.work.run(
            "streaming/names.times", names=relation, column=self.column, value=dates
        )
        return Meanings(dict(rows), is_time=True)


def _layout(date: str) -> tuple[bool, ...]:
    """Which of a date's fields are one or two digits."""
    return tuple(len(field) < 3 for field in re.findall(r"\d+|[^\W\d]+", date))
