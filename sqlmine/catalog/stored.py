"""Reading back what sqlmine wrote under a name, from one snapshot."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlmine.catalog import runlog
from sqlmine.catalog.destination import Destination, resolve
from sqlmine.catalog.marks import Mark
from sqlmine.catalog.result import Result
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.schema import declared, leading_columns, result_tables
from sqlmine.databases.address import is_elsewhere
from sqlmine.databases.opening import open_store
from sqlmine.engine.connect import hold_to_read
from sqlmine.engine.quoting import Name, folded, quote
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.options.places import is_address
from sqlmine.options.warehouse import WarehouseOptions


@dataclass(frozen=True)
class StoredTable:
    kind: str
    name: Name
    comment: str  # It ends with the mark of the run that wrote the table.
    types: dict[str, str]
    comments: dict[str, str]
    run_id: str
    run: Run | None  # That run, unless its row has left the log.

    @property
    def title(self) -> str:
        return self.name.parts[-1]

    @property
    def segments(self) -> list[str]:
        """The columns that say which segment a row is of. They come first."""
        return leading_columns(self.kind, self.types)


@dataclass(frozen=True)
class Stored:
    work: Workspace
    destination: Destination
    tables: dict[str, StoredTable]  # By kind.
    runs: list[Run]  # From the log, latest first: the tables' writers, and the name's last run.

    def latest(self, kinds: Iterable[str], name: str | Result) -> StoredTable | None:
        """The first of these kinds from the latest run that wrote any, or from a result's run."""
        found = [self.tables[kind] for kind in kinds if kind in self.tables]
        runs = [name.run] if isinstance(name, Result) else self.runs
        written = (table for run in runs for table in found if table.run_id == run.run_id)
        return next(written, found[0] if found else None)


@contextmanager
def reading(name: str | Result, db: Any = None, wait: int | None = None) -> Iterator[Stored]:
    """Every table and view under `name`. A file is opened read-only, so others can read it too."""
    unlogged = []  # A temporary run is in no log.
    if isinstance(name, str) and is_address(name):
        raise InputError("The name is an address. Give that as `db`, and name an earlier `into`.")
    if isinstance(name, Result):
        unlogged.append(name.run)
        qualifiers = next(iter(name.tables.values())).parts[:2]
        db, name = name.connection, f"{quote(Name((*qualifiers, name.run.name)))}"
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"The name must be the `into` of an earlier run, not {name!r}.")
    if db is None:
        raise InputError(f'Give `db`: the file, address or connection that holds "{name}".')
    given = WarehouseOptions.parse({"db": db, "wait": wait})
    with ExitStack() as stack:
        connection = given.db
        if is_remote := is_elsewhere(connection):
            connection = None
        elif isinstance(connection, str):
            connection = stack.enter_context(hold_to_read(connection, given.wait))
        work = Workspace(WarehouseOptions(db=connection))
        if is_remote:
            stack.callback(work.connection.close)
        stack.enter_context(work)
        if is_remote:
            from sqlmine.catalog import pull

            pull.pull_result(work, open_store(given.db, "db", given.wait), name, result_tables())
            name = pull.local_name(name)
        stack.enter_context(work.transaction())
        destination = resolve(work, name, writing=False)
        writers = {k: run for k in result_tables() if (run := destination.writer(k))}
        if not writers:
            raise _nothing_under(destination)
        logged = runlog.read(work, destination, list(writers.values()))
        runs = logged | {run.run_id: run for run in unlogged}
        yield Stored(work, destination, tables_under(work, destination, runs), [*logged.values()])


def tables_under(
    work: Workspace, destination: Destination, runs: dict[str, Run]
) -> dict[str, StoredTable]:
    kinds = filter(destination.writer, result_tables())
    return {kind: _described(work, destination, kind, runs) for kind in kinds}


def _described(
    work: Workspace, destination: Destination, kind: str, runs: dict[str, Run]
) -> StoredTable:
    """A restored backup has no comments, so the declared ones stand in."""
    table, entry = destination.table(kind), declared(kind)
    found, run_id = destination.existing[folded(table.parts[-1])], str(destination.writer(kind))
    comment = found.comment or entry["comment"]
    if not Mark.in_comment(comment):
        comment += f" {found.mark}"
    types = work.columns(table)
    comments = {column: text for column, text in entry["columns"].items() if column in types}
    comments |= dict(work.run("catalog/objects.column_comments", table=found.name))
    return StoredTable(kind, table, comment, types, comments, run_id, runs.get(run_id))


def _nothing_under(destination: Destination) -> InputError:
    marked = sorted({table.mark.prefix for table in destination.existing.values() if table.mark})
    places = (replace(destination, prefix=prefix) for prefix in marked)
    names = [place.prefix for place in places if any(map(place.writer, result_tables()))]
    table = destination.existing.get(folded(destination.prefix))
    hint = did_you_mean(destination.prefix, names)
    if table and table.mark:
        hint = f' That is one table of the result "{table.mark.prefix}": give that name.'
    return InputError(
        f'sqlmine has written nothing under the name "{destination.prefix}" in '
        f"{destination.database}.{destination.schema}.{hint} "
        + (f"The names there: {listing(names)}." if names else "Check `db`, or mine first.")
    )
