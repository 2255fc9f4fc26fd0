"""A run's hold on a connection: every statement goes through here."""

import itertools
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import duckdb

from sqlmine.engine.budget import allot
from sqlmine.engine.connect import database_name, hold
from sqlmine.engine.failures import explain
from sqlmine.engine.forks import has_inherited, refuse_inherited
from sqlmine.engine.interrupts import uninterrupted, wait_for
from sqlmine.engine.locks import lock, when_unlocked
from sqlmine.engine.observer import Observer
from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.settings import Settings
from sqlmine.engine.templates import render
from sqlmine.errors import InputError, SqlmineError, needing_threads
from sqlmine.options.warehouse import WarehouseOptions

T = TypeVar("T")
Row = tuple[Any, ...]
_SMALL = 250_000  # Rows.


def is_spark_frame(source: object) -> bool:
    return hasattr(type(source), "mapInArrow")


class Workspace:
    """Runs templates, and owns the scratch tables, which it drops on the way out."""

    def __init__(self, options: WarehouseOptions, observer: Observer | None = None) -> None:
        self.observer = observer or Observer()
        self.notes: list[str] = []  # Sentences for the summary and the run log.
        self.origin: Any = None  # Where sources are, if in another database: see inputs/remote.py.
        self.borrowed = hasattr(options.db, "execute")
        self.cleanup = ExitStack()
        self.connection = self.cleanup.enter_context(hold(options.db, options.wait, self.observer))
        self.in_transaction = self.in_callers_transaction = False
        self._options = options
        self._prefix = f"sqlmine_{uuid.uuid4().hex[:10]}"
        self._numbers = itertools.count(1)
        self._scratch: dict[tuple[str, ...], Name] = {}
        self._blamed: list[str] = []
        self._settings = Settings(self.run)
        self._runner = self.cleanup.enter_context(ThreadPoolExecutor(1, "sqlmine"))

    def __enter__(self) -> Self:
        try:
            self._take_stock()
            if self._options.attach:  # All connections to a database share what is attached.
                self.cleanup.enter_context(lock("attach"))
            for path in self._options.attach or ():
                self._attach(path)
        except BaseException:
            with uninterrupted(), self.cleanup:
                self._settings.put_back()
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with uninterrupted(), self.cleanup:
            try:
                self._settings.put_back()
                self._drop(list(self._scratch.values()))
            except SqlmineError:
                if error is None:
                    raise
                if self.in_callers_transaction and isinstance(error, SqlmineError):
                    # Until then, DuckDB takes no other statement.
                    own = self._settings.set_aside.items()
                    again = "".join(f" Then set {each} = '{value}' again." for each, value in own)
                    error.args = (f"{error}\nThis aborted your transaction: roll it back.{again}",)

    def _take_stock(self) -> None:
        if self.borrowed and has_inherited():
            for _, path in self.run("engine/session.attached"):
                refuse_inherited(path or "")
        self._settings.standardise()
        first, threads, memory, downloads = self.row("engine/session.state")
        self.in_transaction = self.in_callers_transaction = (
            first == self.row("engine/session.state")[0]
        )
        if downloads and not self.borrowed:
            self._set("autoinstall_known_extensions", False, True)
        self.budget = allot(self._options, threads, memory, None if self.borrowed else self._set)

    def _set(self, setting: str, value: object, back_to: object) -> None:
        """Settings belong to the instance, which this process's other connections may share."""
        self.cleanup.callback(
            self.run, "engine/session.set_for_all", setting=name(setting), value=back_to
        )
        self.run("engine/session.set_for_all", setting=name(setting), value=value)

    def use_time_zone(self, zone: str) -> bool:
        """Returns whether DuckDB knows it. A caller's connection gets its own back at the end."""
        own, is_known = self.row("engine/session.time_zone", zone=zone)
        if is_known:
            self.run("engine/session.change", setting="TimeZone", value=zone)
            if self.borrowed:
                self._settings.set_aside.setdefault("TimeZone", own)
        return bool(is_known or zone == own)

    def _attach(self, path: str) -> None:
        """Open another file read-only, under its own name, until the run ends."""
        file = Path(path).expanduser()
        if not file.is_file():
            raise InputError(f'`attach` names "{path}", which is not a file. Check the path.')
        database = name(database_name(path))
        for attached, its_path in self.run("engine/session.attached"):
            if attached.lower() == str(database).lower():
                if its_path and Path(its_path).resolve() == file.resolve():
                    return
                raise InputError(
                    f'Cannot `attach` "{path}": another database is called "{attached}". '
                    "Rename one of the two files."
                )
        if self.in_callers_transaction:  # DuckDB could not detach it before that ends.
            raise InputError(f'`attach` cannot work inside a transaction. Attach "{path}" first.')
        self.cleanup.callback(self.run, "engine/session.detach", database=database)
        with self.blame(f'Cannot `attach` "{path}".'):
            when_unlocked(
                lambda: self.run(
                    "engine/session.attach", path=str(file.resolve()), database=database
                ),
                path,
                self._options.wait,
                self.observer,
            )

    def run(self, template: str, /, **values: Any) -> list[Row]:
        """Run a template, and return its last statement's rows."""
        sql = self._announce(template, values)
        return self.call(lambda: self.connection.execute(sql).fetchall())

    def row(self, template: str, /, **values: Any) -> Row:
        (row,) = self.run(template, **values)
        return row

    def value(self, template: str, /, **values: Any) -> Any:
        return self.row(template, **values)[0]

    def count(self, relation: Name | Sql) -> int:
        return int(self.value("engine/tables.count", relation=relation))

    def batches(self, template: str, /, **values: Any) -> Iterator[list[Row]]:
        """A template's rows, a few thousand at a time. Run nothing else until they are read."""
        sql = self._announce(template, values)
        pending = self.call(lambda: self.connection.execute(sql))
        while rows := self.call(lambda: pending.fetchmany(10_000)):
            yield rows

    def arrow(self, template: str, /, **values: Any) -> Any:
        """A template's rows as an Arrow table."""
        sql = self._announce(template, values)
        return self.call(lambda: self.connection.sql(sql).to_arrow_table())

    def arrow_batches(self, template: str, rows: int, /, **values: Any) -> Iterator[Any]:
        """A template's rows as Arrow batches. Run nothing else until they are read."""
        sql = self._announce(template, values)
        reader = self.call(lambda: self.connection.sql(sql).to_arrow_reader(rows))
        with reader:
            while (batch := self.call(lambda: next(reader, None))) is not None:
                if len(batch):
                    yield batch

    def store(self, frames: Iterable[Any]) -> Table:
        """One or more Arrow tables in a new scratch table, which unlike them can spill."""
        table = self.new_name("stored")
        self._scratch[table.parts] = table
        row_count = 0
        for number, frame in enumerate(frames):
            # A transaction keeps its dropped views, and would keep a table, but not a spent stream.
            with self.as_view(frame.__arrow_c_stream__()) as view:
                query = render("engine/tables.select", relation=view)
                template = "engine/tables.insert" if number else "engine/tables.create"
                row_count += self.value(template, table=table, query=query)
            del frame
        return Table(table.parts, row_count)

    def table(self, template: str, /, **values: Any) -> Table:
        """A template's rows in a new scratch table."""
        table = self.new_name(template)
        self._scratch[table.parts] = table
        row_count = self.value(
            "engine/tables.create", table=table, query=render(template, **values)
        )
        return Table(table.parts, row_count)

    def materialise(self, relation: Name | Sql) -> Table:
        """A query's rows in a new scratch table."""
        return self.table("engine/tables.select", relation=relation)

    def columns(self, relation: Name | Sql) -> dict[str, str]:
        """Each column's name and type."""
        return {row[0]: row[1] for row in self.run("engine/tables.describe", relation=relation)}

    def register(self, frame: object) -> Name:
        """Make a Python object readable by SQL until the run ends."""
        if is_spark_frame(frame):  # DuckDB would fetch all of it from the cluster.
            raise InputError(
                "Only itemsets and rules take a Spark DataFrame. Write it to Parquet and give "
                "that path or, if this machine can hold it, give frame.toArrow()."
            )
        return self.cleanup.enter_context(self.as_view(frame))

    @contextmanager
    def as_view(self, frame: object) -> Iterator[Name]:
        """Make a Python object readable by SQL in here."""
        view = self.new_name("frame")
        try:
            self.call(lambda: self.connection.register(view.parts[-1], frame))
            yield view
        finally:
            with suppress(duckdb.Error):  # An aborted transaction takes the view with it.
                self.connection.unregister(view.parts[-1])

    def new_name(self, purpose: str) -> Name:
        """`purpose` may be a template, whose last word then ends the name."""
        word = purpose.replace(".", "/").rpartition("/")[2]
        return name("temp", "main", f"{self._prefix}_{next(self._numbers)}_{word}")

    def release(self, *tables: Table | None) -> None:
        """No later step reads these. Small ones wait for the end, which saves a statement."""
        self._drop([t for t in tables if t and t.row_count > _SMALL and t.parts in self._scratch])

    def _drop(self, tables: Sequence[Name]) -> None:
        if tables:
            self.run("engine/tables.drop", tables=tables)
        for table in tables:
            self._scratch.pop(table.parts, None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One snapshot, and all or nothing. Inside a transaction already, this joins it."""
        if self.in_transaction:
            yield
            return
        try:
            self.in_transaction = True
            self.run("engine/session.transaction", step=Sql("begin"))
            yield
            self.run("engine/session.transaction", step=Sql("commit"))
        except BaseException:
            with suppress(SqlmineError):  # A failed commit has rolled back by itself.
                self.run("engine/session.transaction", step=Sql("rollback"))
            raise
        finally:
            self.in_transaction = False

    @contextmanager
    def blame(self, cause: str) -> Iterator[None]:
        """A statement that fails in here fails through the user's input, as `cause` says."""
        self._blamed.append(cause)
        try:
            yield
        finally:
            self._blamed.pop()

    def _announce(self, template: str, values: dict[str, Any]) -> str:
        sql = str(render(template, **values))
        self.observer.statement(sql)
        return sql

    @needing_threads()
    def call(self, action: Callable[[], T]) -> T:
        """Call DuckDB, and turn its failure into an error that a user can act on."""
        # DuckDB 2 sees a signal only between tasks, which can be minutes apart. With the
        # statement on another thread, Ctrl-C lands here and can interrupt it at once.
        running = self._runner.submit(action)
        try:
            wait_for([running])
            return running.result()
        except duckdb.Error as error:
            raise explain(error, *self._blamed[-1:]) from None
        finally:
            while not running.done():
                self.connection.interrupt()
                wait([running], timeout=0.02)
