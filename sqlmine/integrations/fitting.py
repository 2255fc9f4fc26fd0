"""Bringing a table in another database into line with the result that is to fill it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from sqlmine.catalog.holdings import LISTED, Holdings, Record
from sqlmine.catalog.schema import leading_columns, writable_columns
from sqlmine.catalog.stored import StoredTable
from sqlmine.databases.database import Refusal
from sqlmine.databases.store import Column, Store
from sqlmine.engine.quoting import Name
from sqlmine.errors import InputError, listing


@dataclass(frozen=True)
class Fit:
    """The columns that sqlmine has made in a table, if there is one, and those that it wants."""

    present: Mapping[str, Column] | None
    wanted: Mapping[str, Column]

    def changes(self) -> list[tuple[str, Column | None, Column | None]]:
        """Each column to add, alter or drop, in that order, as it is and as it should be."""
        present = self.present or {}
        pairs = ((c, present.get(c), self.wanted.get(c)) for c in {**self.wanted, **present})
        return [(c, old, new) for c, old, new in pairs if not (old and new and old[0] == new[0])]

    def apply(self, store: Store, table: Name, comment: str) -> list[str]:
        """Create or alter the table. Returns the lost columns that stay, as a view reads them."""
        if self.present is None:
            store.create(table, self.wanted, comment)
            return []
        kept = []
        for column, old, new in self.changes():
            values = {"table": table, "column": column, "old": old, "new": new}
            alter = partial(store.run, store.statements.alter, **values)
            if new:
                alter()
            elif not store.attempt(alter, unless="in_use"):
                kept.append(column)
        return kept


@contextmanager
def explaining_changes(fits: Mapping[str, Fit]) -> Iterator[None]:
    """Around writing these tables. A user who may replace their rows may not alter them."""
    try:
        yield
    except Refusal as error:
        changed = [f"{t}.{c}" for t, fit in fits.items() if fit.present for c, *_ in fit.changes()]
        if error.kind != "denied" or not changed:
            raise
        raise Refusal(
            f"The result's columns have changed ({listing(changed, 5)}), so tables must be "
            f"altered. Run this once as their owner, or keep to the last run's options. {error}",
            "altering",
        ) from None


def fit_of(
    holdings: Holdings, table: StoredTable, wanted: Mapping[str, Column], record: Record | None
) -> Fit:
    """Any column of the user's must have nothing to lose."""
    comment, target = holdings.comment(table.title), holdings.table(table.title)
    holdings.check_length(*wanted)
    if comment is None:
        return Fit(None, wanted)
    found = holdings.store.columns(target)
    own = set(record.types) if record else _exported(table, comment, found)
    for column in found.keys() - own:
        if column in wanted:
            raise InputError(
                f'"{column}" of {target} is in the way in {holdings.store.system}: sqlmine did not '
                "add it, and the result now has a column of that name. Rename or drop it."
            )
        if not found[column].is_computed and holdings.has_values(table.title, column):
            raise InputError(
                f'{target} has values in "{column}", which sqlmine did not add, and every row is '
                "to be replaced. Move them to a table of your own, which a view can join to this "
                "one, and drop the column. The tables are as they were."
            )
    return Fit({column: about for column, about in found.items() if column in own}, wanted)


def _exported(table: StoredTable, comment: str, columns: Mapping[str, Column]) -> set[str]:
    """Those of `columns` that an export made, by the table's comment."""
    if listed := LISTED.search(comment):
        return set(json.loads(listed[1]))
    # Before format 3 there was no list, but an export commented on each of its columns.
    names = writable_columns(table.kind)
    names.update(leading_columns(table.kind, columns), table.segments)
    return {
        column
        for column, (_, text, _) in columns.items()
        if text and (column in names or text.startswith(("The segment", "The rule's segment")))
    }
