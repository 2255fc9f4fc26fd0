"""What a verb returns."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self

import duckdb

from sqlmine.catalog.marks import Mark
from sqlmine.catalog.runlog import Run
from sqlmine.engine.locks import connection_lock
from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, name
from sqlmine.engine.templates import render
from sqlmine.errors import InputError, listing


class Presenter(Protocol):
    """What draws a result."""

    def as_html(self, result: "Result") -> str | None: ...

    def plot(self, result: "Result", chart: str | None) -> Any: ...


class NoSuchTable(InputError, AttributeError):
    """The run did not write that table."""


@dataclass(eq=False, repr=False)
class Result:
    """A finished run. Each table is an attribute holding a DuckDB relation: `result.rules`.

    A table that the run did not write raises an `InputError`. Use a result in a `with` block, or
    call `close`, to release its database.
    """

    run: Run
    """The run's row of sqlmine_runs: its counts, threshold, notes and so on."""
    levels: Sequence[Level]
    """The run's rows of sqlmine_levels: for each pattern size, how many were frequent."""
    tables: dict[str, Name]
    """The full name of each table that the run wrote, by its attribute's name."""
    connection: duckdb.DuckDBPyConnection
    """The DuckDB connection through which the tables are read."""
    _is_borrowed: bool  # Whether the connection is the caller's.
    _presenter: Callable[[], Presenter]
    _db: Any = None  # The run's `db`, if that is not DuckDB. The tables here are then copies.
    _titles: dict[str, str] = field(default_factory=dict)  # What that database calls each.

    def _relation(self, kind: str) -> duckdb.DuckDBPyRelation:
        if kind.startswith("_") or kind == "tables":
            raise AttributeError(kind)
        if kind not in self.tables:
            raise NoSuchTable(
                f'This run wrote no "{kind}" table, only: {listing(self.tables)}. '
                "With `columns`, a run writes its main table alone."
            )
        with connection_lock(self.connection):
            return self.connection.sql(
                str(render("engine/tables.select", relation=self.tables[kind]))
            )

    if not TYPE_CHECKING:  # Editors have the tables from api.pyi, and so can flag a wrong name.
        __getattr__ = _relation

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        rows = ", ".join(f"{kind}: {count:,}" for kind, count in self.run.row_counts.items())
        return f"<sqlmine.Result {self.run.name} ({rows})>"

    def _repr_html_(self) -> str | None:
        return self._presenter().as_html(self)

    def plot(self, chart: Literal["scatter", "network", "bars"] | None = None) -> Any:
        """A Plotly figure: "scatter" or "network" for rules, or "bars" for the main table's counts.

        The default is the first of those that the result has.
        """
        return self._presenter().plot(self, chart)

    def close(self) -> None:
        """Drop temporary results, and release a database that sqlmine opened itself."""
        if not self._is_borrowed:
            self.connection.close()
        elif any(table.parts[0] == "temp" for table in self.tables.values()):
            drop_temporary(self.connection, self.run.run_id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def drop_temporary(connection: duckdb.DuckDBPyConnection, run_id: str) -> None:
    """Drop a run's temporary tables, but for any that the user or a later run has replaced."""
    # It fails on a closed connection or an aborted transaction, which drop them anyway.
    with connection_lock(connection), suppress(duckdb.Error):
        listed = render("catalog/destination.tables", database="temp", schema="main")
        for table, _, definition, is_view in connection.execute(str(listed)).fetchall():
            if (mark := Mark.in_definition(definition)) and mark.run_id == run_id:
                drop = render(
                    "catalog/objects.drop", table=name("temp", "main", table), is_view=is_view
                )
                connection.execute(str(drop)).fetchall()
