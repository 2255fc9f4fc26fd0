"""What the sections draw on: a name's tables, and the best rows of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlmine.catalog.display import formatted
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.schema import declared, sort_keys
from sqlmine.catalog.stored import Stored, StoredTable

MOST_ROWS = 2000  # Of one table. A browser draws and searches this many at once.
Row = dict[str, Any]


@dataclass(frozen=True)
class BestRows:
    """The best rows of a table, of `total` in all."""

    table: StoredTable
    rows: list[Row]
    total: int
    order: list[tuple[str, bool]]  # The columns that they are sorted by, and whether each descends.

    def segment(self, row: Row) -> str:
        """Which segment a row is of, such as "store = North"; empty where there are none."""
        return ", ".join(f"{column} = {self.cell(row, column)}" for column in self.table.segments)

    def cell(self, row: Row, column: str) -> str:
        is_null_segment = row[column] is None and column in self.table.segments
        return "(none)" if is_null_segment else formatted(column, row[column])

    @property
    def extent(self) -> str | None:
        """A sentence, if rows were left out."""
        if len(self.rows) == self.total:
            return None
        which = f"{len(self.rows):,} of the {self.total:,} rows"
        measures = [column for column, _ in self.order if column in numbers(self.table)]
        if not measures:
            return f"Showing {which}. {self.table.title} holds them all."
        by = measures[0].replace("_", " ")
        if self.table.segments:
            by += f" within each {' and '.join(self.table.segments)}"
        return f"Showing the best {which}, by {by}. {self.table.title} holds them all."


class Findings:
    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.tables = stored.tables
        self.shown: set[str] = set()  # The kinds of table that a section has dealt with.

    @property
    def title(self) -> str:
        destination = self.stored.destination
        return "Results" if destination.is_temporary else destination.prefix

    @cached_property
    def runs(self) -> list[Run]:
        """The runs that wrote the tables, latest first."""
        runs = {table.run.run_id: table.run for table in self.tables.values() if table.run}
        return sorted(runs.values(), key=lambda run: run.started_at, reverse=True)

    @property
    def run(self) -> Run | None:
        """The run that the page is about."""
        if "rules" in self.tables:
            return self.tables["rules"].run
        return next(iter(self.runs), None)

    def other_run(self, kind: str) -> str | None:
        """A sentence, if a table is not from the run that the page is about."""
        run = self.tables[kind].run
        if not run or run is self.run:
            return None
        return f"From another run: sqlmine {run.verb}, of {began(run)}."

    def best(
        self,
        kind: str,
        limit: int = MOST_ROWS,
        *,
        where: tuple[str, str] | None = None,
        order: Sequence[str] = (),
    ) -> BestRows:
        """`where` is a column, and the value that it must have."""
        table, work = self.tables[kind], self.stored.work
        keys = sort_keys(order or declared(kind).get("order", ["-count", "label"]), table.types)
        found = work.run(
            "reporting/rows.best",
            table=table.name,
            columns=table.types,
            numbers=numbers(table),
            segments=table.segments,
            order=keys,
            where=where,
            limit=limit,
        )
        total = work.value("reporting/rows.count", table=table.name, where=where)
        return BestRows(
            table, [dict(zip(table.types, row, strict=True)) for row in found], total, keys
        )

    @cached_property
    def rules(self) -> BestRows | None:
        return self.best("rules") if "rules" in self.tables else None

    @cached_property
    def shortlist(self) -> BestRows | None:
        """The shortlist, unless it is empty, or an earlier run left it beside newer rules."""
        rules, top = self.tables.get("rules"), self.tables.get("top_rules")
        if not rules or not top or top.run_id != rules.run_id:
            return None
        found = self.best("top_rules")
        return found if found.rows else None

    @cached_property
    def charted(self) -> list[Row]:
        """The shortlist, and then the other best rules."""
        first = self.shortlist.rows if self.shortlist else []
        listed = {row.get("rule_id") for row in first}
        others = self.rules.rows if self.rules else []
        return first + [row for row in others if row.get("rule_id") not in listed]


def began(run: Run) -> str:
    return f"{run.started_at.day} {run.started_at:%B %Y, %H:%M} UTC"


def numbers(table: StoredTable) -> list[str]:
    """The counts and measures. Items and segments are names, whatever their type."""
    return [
        column
        for column, kind in table.types.items()
        if kind.partition("(")[0].endswith(("INT", "INTEGER", "DOUBLE", "FLOAT", "DECIMAL"))
        and not kind.endswith("]")
        and column not in ("item", *table.segments)
    ]


def lacking(table: StoredTable, needed: Iterable[str]) -> str | None:
    """A sentence on the columns that a run with `columns` left out. Items can stand for labels."""
    absent = [c for c in needed if not {c, c.removesuffix("_label")} & table.types.keys()]
    if not absent:
        return None
    return f"{table.title} was written without {', '.join(absent)}. Mine again without `columns`."
