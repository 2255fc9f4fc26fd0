"""PostgreSQL, through ADBC."""

import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import Any, ClassVar

import pyarrow as pa
from adbc_driver_postgresql import ConnectionOptions, StatementOptions, dbapi

from sqlmine.databases.adbc import Adbc
from sqlmine.databases.address import location
from sqlmine.databases.database import Database, Refusal
from sqlmine.databases.store import LOCK_SECONDS, Dialect, Store
from sqlmine.engine.quoting import Name, Sql, folded
from sqlmine.engine.templates import declarations

_DEFAULTS = "connect_timeout=10&application_name=sqlmine"  # An address's own settings come later.


class Postgres(Adbc, Store):
    system, dialect, longest_name, has_arrays = "PostgreSQL", "postgres", 63, True
    passwords = "PGPASSWORD or ~/.pgpass"
    cursor_options: ClassVar = {StatementOptions.BATCH_SIZE_HINT_BYTES.value: str(8 << 20)}
    statements = Dialect(
        begin="databases/postgres.begin",
        schemas="databases/postgres.schemas",
        tables="databases/postgres.tables",
        columns="databases/postgres.columns",
        foreign_keys="databases/postgres.foreign_keys",
        create="databases/postgres.create",
        alter="databases/postgres.alter",
        insert="databases/postgres.insert",
        types="databases/postgres_types",
    )

    def connect(self, *, writing: bool) -> AbstractContextManager[Any]:
        login, at, rest = location(self.db).rpartition("@")
        place, _, given = rest.partition("?")
        settings = "&".join(filter(None, (_DEFAULTS, given, "client_encoding=UTF8")))
        return closing(
            dbapi.connect(f"postgresql://{login}{at}{place}?{settings}", autocommit=True)
        )

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[None]:
        """Unless it is in autocommit, the driver sends nothing after an error: no rollback."""
        self.connection = self.db
        is_manual = (
            self.is_borrowed
            and not self.is_in_transaction()
            and (self.db.adbc_connection.get_option("adbc.connection.autocommit") == "false")
        )
        with ExitStack() as stack:
            if is_manual:
                self.db.adbc_connection.set_autocommit(True)
                stack.callback(self.db.adbc_connection.set_autocommit, False)
            with super().transaction(writing=writing):
                yield

    def is_in_transaction(self) -> bool:
        status = self.connection.adbc_connection.get_option(
            ConnectionOptions.TRANSACTION_STATUS.value
        )
        return bool(status != "idle")

    def transfer(self, query: str) -> tuple[dict[str, str], Generator[Any]]:
        """The driver garbles or refuses some values, such as money and infinite dates, so all but
        the plainest types come as text."""
        known, rows = declarations(self.statements.types), Sql(query)
        self.run("databases/postgres.plain_text")
        columns = self.column_names(self.sql("databases/store.no_rows", rows=rows))
        (found,) = self.ask("databases/postgres.types", rows=rows, columns=columns)
        casts, types = {}, {}
        for column, kind in zip(columns, found, strict=True):
            leaf, lists = kind.removesuffix("[]"), "[]" * kind.endswith("[]")
            casts[column] = Sql(known["sent_as"].get(leaf, "text") + lists)
            if leaf in known["read"]:
                types[column] = known["read"][leaf] + lists
        return types, self.batches(self.sql("databases/postgres.sent", rows=rows, casts=casts))

    def time_zone(self) -> str:
        return str(self.ask("databases/postgres.time_zone")[0][0])

    def insert(self, statement: str, batch: Any) -> None:
        """Each column is bound as one array. COPY would need each type in its binary form."""
        arrays = [pa.ListArray.from_arrays([0, len(batch)], column) for column in batch.columns]
        super().insert(statement, pa.record_batch(arrays, batch.schema.names))

    def claim(self, schema: str) -> None:
        self.run("databases/postgres.claim", schema=schema, seconds=LOCK_SECONDS)

    def take_over(self, table: Name) -> None:
        ((needs_identity,),) = self.ask("databases/postgres.needs_identity", table=table)
        self.run("databases/postgres.take_over", table=table, needs_identity=needs_identity)

    def new_name(self, name: str) -> str:
        return folded(name)

    def lock_out_readers(self, tables: Sequence[Name]) -> None:
        """To wait for one table while holding another could deadlock a reader of both. So wait
        only for the first, and if another is busy, let go of all and start with that one."""
        order = list(tables)
        deadline = time.monotonic() + (LOCK_SECONDS if self.wait is None else self.wait)
        while order:
            busy = order[0]
            try:
                with self.savepoint():
                    for busy in order:
                        self.run("databases/postgres.lock", table=busy, waits=busy == order[0])
                return
            except Refusal as error:
                if error.kind != "locked" or busy == order[0] or time.monotonic() > deadline:
                    raise
                order.insert(0, order.pop(order.index(busy)))

    def comment(self, table: Name, text: str, columns: Mapping[str, str]) -> bool:
        """Only a table's owner may."""
        script = self.sql("catalog/objects.comment", table=table, text=text, columns=columns)

        def send() -> None:
            with self.explaining():
                self.execute(script)

        return self.attempt(send, unless="denied")


DATABASE: type[Database] = Postgres
