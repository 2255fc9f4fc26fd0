"""Another DuckDB database, as `source_db`."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from sqlmine.databases.database import Database
from sqlmine.engine.connect import hold_to_read
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.options.warehouse import WarehouseOptions


class Duck(Database):
    system, dialect = "DuckDB", "duckdb"

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with ExitStack() as stack:
            db = self.db
            if not self.is_borrowed:
                db = stack.enter_context(hold_to_read(db, self.wait))
            self._work = stack.enter_context(Workspace(WarehouseOptions(db=db), self.observer))
            with self._work.transaction(), self._work.blame(f"Cannot read {self.title}."):
                yield

    def batches(self, query: str) -> Generator[Any]:
        rows = Sql(f"({query})")
        with self._work.blame(f"Cannot read {self.title}."):
            empty = self._work.arrow("databases/store.no_rows", rows=rows)
        yield empty
        yield from self._work.arrow_batches("engine/tables.select", 100_000, relation=rows)

    def time_zone(self) -> str:
        return str(self._work.value("engine/session.values", settings=["TimeZone"]))

    def transfer(self, query: str) -> tuple[dict[str, str], Generator[Any]]:
        """Arrow would round 128-bit integers, so they travel as text."""
        rows = Sql(f"({query})")
        types = self._work.columns(rows)
        wide = {c: kind.replace("UHUGEINT", "VARCHAR") for c, kind in types.items()}
        wide = {c: kind.replace("HUGEINT", "VARCHAR") for c, kind in wide.items()}
        return types, self.batches(str(render("inputs/source.retype", rows=rows, types=wide)))
