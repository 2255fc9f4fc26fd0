"""What ADBC's drivers share, and open connections to SQLite and to systems with no dialect here."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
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

    def batches(self, query: str) -> Generator[Any]:
        """A thread fetches the next batch while the caller stores this one, or presses Ctrl-C."""
        self.observer.statement(query)
        with (
            self.explaining(),
            self.connection.cursor(adbc_stmt_kwargs=self.cursor_options) as cursor,
            ThreadPoolExecutor(1, "sqlmine") as pool,
        ):
            cursor.execute(query)
            reader = cursor.fetch_record_batch()
            empty = [pa.nulls(0, kind) for kind in reader.schema.types]
            batch, rest = pa.record_batch(empty, reader.schema), iter(reader)
            try:
                while batch is not None:
                    coming = pool.submit(next, rest, None)
                    yield batch
                    wait_for([coming])
                    batch = coming.result()
            finally:
                if not coming.done():
                    with suppress(Error):
                        cursor.adbc_cancel()

    def execute(self, statement: str) -> None:
        with self.connection.cursor() as cursor:
            cursor.executemany(statement, None)  # Once, and with no rows to fetch.

    def insert(self, statement: str, batch: Any) -> None:
        with self.connection.cursor() as cursor:
            cursor.executemany(statement, batch)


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
