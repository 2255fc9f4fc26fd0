"""What ADBC's drivers share, and open connections to SQLite and to systems with no dialect here."""

from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

import pyarrow as pa
from adbc_driver_manager import Error
from sqlglot import Dialects

from sqlmine.databases.database import Database
from sqlmine.databases.sqlite import Sqlite
from sqlmine.engine.interrupts import wait_for
from sqlmine.engine.locks import connection_lock


class Adbc(Database):
    errors: tuple[type[Exception], ...] = (Error, OSError, pa.ArrowException, UnicodeError)
    cursor_options: ClassVar[dict[str, str]] = {}
    connection: Any

    @contextmanager
    def _cursor(self) -> Iterator[tuple[Any, ThreadPoolExecutor]]:
        """A cursor, and a thread to use it on, so that Ctrl-C lands here and can cancel it."""
        with (
            self.connection.cursor(adbc_stmt_kwargs=self.cursor_options) as cursor,
            ThreadPoolExecutor(1, "sqlmine") as pool,
        ):
            try:
                yield cursor, pool
            except (KeyboardInterrupt, GeneratorExit):
                with suppress(Error):
                    cursor.adbc_cancel()
                raise

    def batches(self, query: str) -> Generator[Any]:
        """The next batch is fetched while the caller stores this one."""
        self.announce(query)
        with self.explaining(), self._cursor() as (cursor, pool):
            reader = _outcome(pool.submit(cursor.execute, query)).fetch_record_batch()
            empty = [pa.nulls(0, kind) for kind in reader.schema.types]
            batch, rest = pa.record_batch(empty, reader.schema), iter(reader)
            while batch is not None:
                coming = pool.submit(next, rest, None)
                yield batch
                batch = _outcome(coming)

    def execute(self, statement: str) -> None:
        self._send(statement, None)

    def insert(self, statement: str, batch: Any) -> None:
        self._send(statement, batch)

    def _send(self, statement: str, batch: Any) -> None:
        """Once for each row of the batch, or once if there is none."""
        with self._cursor() as (cursor, pool):
            _outcome(pool.submit(cursor.executemany, statement, batch))


def _outcome(running: Future[Any]) -> Any:
    wait_for([running])
    return running.result()


class SqliteAdbc(Adbc, Sqlite):
    cursor_options: ClassVar = {"adbc.sqlite.query.batch_rows": "100000"}


class OtherAdbc(Adbc):
    """It can only be read. Its types are its driver's, and its transactions its caller's."""

    def __init__(self, connection: Any, option: str, vendor: str) -> None:
        known = (each.value for each in Dialects)
        self.dialect = max((each for each in known if each in vendor.replace(" ", "")), key=len)
        self.system, self.connection = vendor, connection
        super().__init__(connection, option, None)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with connection_lock(self.connection):
            yield
