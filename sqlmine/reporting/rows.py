"""A table's first rows, for a notebook, and for a reader of the report without JavaScript."""

from dataclasses import dataclass
from typing import Any

from sqlmine.catalog.display import formatted
from sqlmine.catalog.schema import declared, sort_keys
from sqlmine.catalog.stored import Stored, StoredTable
from sqlmine.engine.templates import declarations

Row = dict[str, Any]


@dataclass(frozen=True)
class FirstRows:
    table: StoredTable
    rows: list[Row]
    total: int

    @property
    def columns(self) -> list[str]:
        """The declared columns and any totals, or all of a table that lacks some of those."""
        entry, present = declared(self.table.kind), self.table.types
        if "shown" not in entry or not set(entry["shown"]) <= present.keys():
            return list(present)
        totals = [column for each in declarations("frequent/totals").values() for column in each]
        others = [c for c in (*entry.get("also_shown", ()), *totals) if c in self.numbers]
        return [*self.table.segments, *entry["shown"], *others]

    @property
    def numbers(self) -> list[str]:
        return numbers(self.table)

    def cell(self, row: Row, column: str) -> str:
        is_null_segment = row[column] is None and column in self.table.segments
        return "(none)" if is_null_segment else formatted(column, row[column])


def first_rows(stored: Stored, kind: str, limit: int) -> FirstRows:
    table = stored.tables[kind]
    found = stored.work.run(
        "reporting/rows.first",
        table=table.name,
        columns=table.types,
        numbers=numbers(table),
        segments=table.segments,
        order=order_of(table),
        limit=limit,
    )
    rows = [dict(zip(table.types, row, strict=True)) for row in found]
    return FirstRows(table, rows, stored.work.count(table.name))


def stored_shortlist(stored: Stored, kind: str) -> StoredTable | None:
    """A table's shortlist, unless it is of an earlier run: one with `columns` writes none."""
    shortlist = stored.tables.get(f"top_{kind}")
    return shortlist if shortlist and shortlist.run_id == stored.tables[kind].run_id else None


def order_of(table: StoredTable) -> list[tuple[str, bool]]:
    """The columns that a table is sorted by, and whether each descends."""
    entry = declared(table.kind)
    groups = [(column, False) for column in table.segments if entry.get("grouped")]
    return groups + sort_keys(entry.get("order", ["-count", "label"]), table.types)


def numbers(table: StoredTable) -> list[str]:
    """The counts and measures. Items and segments are names, whatever their type."""
    return [
        column
        for column, kind in table.types.items()
        if kind.partition("(")[0].endswith(("INT", "INTEGER", "DOUBLE", "FLOAT", "DECIMAL"))
        and not kind.endswith("]")
        and column not in ("item", "related_item", *table.segments)
    ]
