"""SQLite, through Python's own driver.

ADBC's has a second copy of SQLite, blind to the locks of a sqlite3 connection in the same process.
Closing it could delete the write-ahead log that such a connection is using.
"""

import re
import sqlite3
from collections.abc import Generator
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

import pyarrow as pa
from sqlglot import exp

from sqlmine.databases.address import location
from sqlmine.databases.database import Database, Refusal, as_batch, batches_of, rows_of
from sqlmine.databases.store import Dialect, Store
from sqlmine.engine.parsing import found_in, tokens_of
from sqlmine.engine.quoting import Sql
from sqlmine.errors import InputError

_COMMENT = re.compile(r'constraint "((?:[^"]|"")*)" check \(1\)')
_EXACT_DOUBLES = 2**53


class Sqlite(Store):
    system, dialect, has_schemas, has_decimals = "SQLite", "sqlite", False, False
    errors: tuple[type[Exception], ...] = (sqlite3.Error, pa.ArrowException)
    statements = Dialect(
        begin="databases/sqlite.begin",
        schemas="databases/sqlite.schemas",
        tables="databases/sqlite.tables",
        columns="databases/sqlite.columns",
        foreign_keys="databases/sqlite.foreign_keys",
        create="databases/sqlite.create",
        alter="databases/sqlite.alter",
        insert="databases/sqlite.insert",
        types="databases/sqlite_types",
    )

    def connect(self, *, writing: bool) -> AbstractContextManager[Any]:
        file = Path(location(self.db)).expanduser().absolute()
        if not (file.parent.is_dir() if writing else file.is_file()):
            missing = f'folder "{file.parent}"' if writing else f'database "{self.db}"'
            raise InputError(f"There is no {missing}. Check `{self.option}`.")
        # Not read-only even to read: a killed writer's journal must first be rolled back.
        return closing(sqlite3.connect(file, isolation_level=None))

    def execute(self, statement: str) -> None:
        self.connection.execute(statement).fetchall()

    def insert(self, statement: str, batch: Any) -> None:
        self.connection.executemany(statement, rows_of(batch))

    def batches(self, query: str) -> Generator[Any]:
        """The first row decides the types."""
        self.announce(query)
        with self.explaining():
            cursor = self.connection.execute(query)
            names, first = [column[0] for column in cursor.description], cursor.fetchmany(1)
            values = first[0] if first else [None] * len(names)
            types = (pa.string() if value is None else pa.scalar(value).type for value in values)
            schema = pa.schema(zip(names, types, strict=True))
            yield as_batch(first, schema)
            yield from batches_of(cursor, schema)

    def _words(self, error: Exception) -> str:
        if getattr(error, "sqlite_errorname", None) != "SQLITE_READONLY_DIRECTORY":
            return str(error)
        return (
            f"{error}. It must write in the file's folder, in WAL mode even to read. "
            "Copy the file to a folder that you can write in."
        )

    def is_in_transaction(self) -> bool:
        try:
            self.run("databases/sqlite.try_to_begin")
        except Refusal:
            return True
        return False

    def check_query(self, query: str) -> None:
        """A misspelt name in double quotes is taken for text. One in backticks is an error."""
        for token in reversed(tokens_of(query, "The source", self.dialect)):
            if query[token.start] == '"':
                strict = token.text.replace("`", "``")
                query = f"{query[: token.start]}`{strict}`{query[token.end + 1 :]}"
        self.column_names(query)

    def check_condition(self, where: str, meeting: Sql) -> None:
        """Against a number, text is compared letter by letter, or else is always the greater."""
        orderings = exp.LT | exp.LTE | exp.GT | exp.GTE | exp.Between
        for use in found_in(where, exp.Column, self.dialect):
            if not isinstance(use.parent, orderings) or use.find_ancestor(exp.Select):
                continue
            if any(side.is_number for side in use.parent.iter_expressions()):
                for (text,) in self.ask(
                    "databases/sqlite_values.text_in", rows=meeting, column=use.name
                ):
                    column = use.sql(self.dialect)
                    raise InputError(
                        f"`where` compares {column} with a number, but it holds text, such as "
                        f"'{text}', which SQLite does not read as one. In its place, write "
                        f"cast(nullif({column}, '') as real)."
                    )

    def transfer(self, query: str) -> tuple[dict[str, str], Generator[Any]]:
        """Each value has a type of its own, and the driver goes by a column's first values. So a
        made-up first row has the type that holds all of them."""
        rows = Sql(query)
        columns = self.column_names(self.sql("databases/store.no_rows", rows=rows))
        found = self.ask(
            "databases/sqlite_values.values", rows=rows, columns=columns, most=_EXACT_DOUBLES
        )
        types = dict(zip(columns, found[0], strict=True))
        readings: dict[str, str] = {}
        if self.attempt(
            lambda: self.run("databases/sqlite_values.view", rows=rows), unless="read_only"
        ):
            readings = dict(self.ask("databases/sqlite_values.readings"))
            self.run("databases/sqlite_values.drop_view")
        meant = {c: readings.get(c, "text") for c in columns if types[c] in ("text", "mixed")}
        sent = self.sql("databases/sqlite_values.sent", rows=rows, types=types)
        return meant, self._after_first_row(sent)

    def time_zone(self) -> str:
        return "UTC"  # That of its date functions.

    def _after_first_row(self, query: str) -> Generator[Any]:
        with closing(self.batches(query)) as batches:
            yield next(batch for batch in batches if len(batch)).slice(1)
            yield from batches

    def schema(self, wanted: str | None) -> tuple[str, bool]:
        schema, is_there = super().schema(wanted)
        if not is_there:
            raise InputError(f'SQLite has no schemas. Leave "{schema}." out of the name.')
        return schema, is_there

    def tables(self, schema: str | None) -> dict[str, str]:
        """SQLite has no comments, so a constraint's name stands in."""
        found = {name: _COMMENT.search(sql) for name, sql in super().tables(schema).items()}
        return {name: text[1].replace('""', '"') if text else "" for name, text in found.items()}


DATABASE: type[Database] = Sqlite
