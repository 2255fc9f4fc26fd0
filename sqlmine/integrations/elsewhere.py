"""The frame of a run whose `db` is not DuckDB.

The run mines and publishes in a DuckDB in memory, as any other does. What it needs of earlier
results is pulled into that, and its own tables are pushed back.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from sqlmine.catalog import changes
from sqlmine.catalog.destination import Destination
from sqlmine.catalog.holdings import split_name
from sqlmine.catalog.pull import kinds_held, local_name, pull, pull_result
from sqlmine.catalog.result import Result
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.schema import declared, result_tables
from sqlmine.catalog.stored import tables_under
from sqlmine.databases.address import is_elsewhere
from sqlmine.databases.opening import open_store
from sqlmine.databases.store import Store
from sqlmine.engine.observer import Observer
from sqlmine.engine.quoting import Name
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.integrations import loading
from sqlmine.integrations.publisher import claiming, push
from sqlmine.options.warehouse import WarehouseOptions

AnyOptions = TypeVar("AnyOptions", bound=WarehouseOptions)
_NEVER_APPLIED = ("recommendations", "matches", "changes", "validation", "rule_items")


class Elsewhere:
    def __init__(self, options: WarehouseOptions, observer: Observer) -> None:
        if options.attach:
            raise InputError("`attach` is for a `db` in DuckDB. Give that file as `source_db`.")
        self._given, self._observer = options, observer
        self._rules = getattr(options, "rules", None)
        self._schema = split_name(options.into)[0] if options.into else None
        self.titles: dict[str, str] = {}  # What the other database calls each kind of table.

    @cached_property
    def _store(self) -> Store:
        """A run with temporary results needs none, so its `db` may be one that holds none."""
        store = open_store(self._given.db, "db", self._given.wait)
        store.observer = self._observer
        return store

    def in_memory(self, options: AnyOptions) -> AnyOptions:
        """The options of the run in DuckDB. A result that it applies is there already."""
        local = replace(options, db=None, into=options.into and local_name(options.into))
        if isinstance(self._rules, str):
            return replace(local, rules=local_name(self._rules))  # type: ignore[call-arg]
        if not isinstance(self._rules, Result):
            return local
        if not is_elsewhere(self._rules._db):
            raise InputError(
                "That result is in DuckDB, and `db` is not. Export it to `db`, and give its name. "
                "Or give the database to read as `source_db`, and leave `db` out."
            )
        return replace(local, db=self._rules.connection)

    def begin(self, work: Workspace, destination: Destination, kinds: Sequence[str]) -> None:
        """Fail now if the tables cannot be written, and fetch any result that the run applies."""
        if isinstance(self._rules, str):
            applied = result_tables().keys() - _NEVER_APPLIED
            pull_result(work, self._store, self._rules, applied)
        if not destination.is_temporary:
            prefix = destination.prefix
            titles = [f"{prefix}_{kind}" for kind in kinds]
            with claiming(self._store, self._schema) as holdings:
                holdings.check_free(titles, prefix)
                self._store.check_unreferenced([*map(holdings.table, titles)])
                loading.prepare(holdings)
            if not holdings.has_schema:
                work.notes.append(f"Created the schema {holdings.schema}, which was not there.")

    def publish(
        self,
        work: Workspace,
        destination: Destination,
        run: Run,
        kinds: Sequence[str],
        in_memory: Callable[[], dict[str, Name]],
    ) -> dict[str, Name]:
        """The old tables are read under the lock, so that they are those that get replaced."""
        with claiming(self._store, self._schema) as holdings:
            held = kinds_held(holdings, destination.prefix)
            is_compared = changes.RULES in kinds and changes.KIND in (*kinds, *held)
            whole = [k for k in held if is_compared and _usual_kind(k) in changes.COMPARED]
            stubs = pull(work, holdings, destination, [k for k in held if _is_table(k)], whole)
            written = in_memory()
            if stubs := [table for table in stubs if table not in written.values()]:
                work.run("engine/tables.drop", tables=stubs)
            tables = tables_under(work, replace(destination, stand_ins={}).refreshed(work), {})
            new = [table for table in tables.values() if table.run_id == run.run_id]
            push(work, holdings, destination.prefix, new, [run])
        for kind, table in written.items():
            there = holdings.table(table.parts[-1])
            self.titles[kind] = str(there) if self._schema else there.parts[-1]
        return written

    def log(self, work: Workspace, run: Run) -> None:
        """Add a failed run to the log. That is not worth a long wait."""
        self._store.wait = 2
        with claiming(self._store, self._schema) as holdings:
            loading.log(work, holdings, [run], {})


def _usual_kind(kind: str) -> str:
    return str(declared(kind).get("stands_in_for", kind))


def _is_table(kind: str) -> bool:
    return "view_of" not in declared(kind)
