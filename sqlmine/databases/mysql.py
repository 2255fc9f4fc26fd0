"""MySQL and MariaDB, through PyMySQL."""

import os
import re
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import pyarrow as pa
import pymysql
from pymysql.constants import FIELD_TYPE

from sqlmine.databases.address import location
from sqlmine.databases.database import Database, Refusal, as_batch, batches_of, rows_of
from sqlmine.databases.store import LOCK_SECONDS, RUN_SECONDS, TOKEN, Column, Dialect, Store
from sqlmine.engine.parsing import tokens_of
from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import declarations, render
from sqlmine.errors import InputError, listing

_SETTINGS = ("unix_socket", "ssl_ca", "ssl_cert", "ssl_key", "read_default_file")
_ASIDE = re.compile(r"sqlmine_(new|old)_\d+")
_ROWS = "\0"  # Stands for a query that is in MySQL's spelling already.


class Mysql(Store):
    system, dialect, longest_name, has_infinity = "MySQL", "mysql", 64, False
    errors = (pymysql.MySQLError, OSError, ValueError)
    passwords = "MYSQL_PWD"
    statements = Dialect(
        begin="databases/mysql.begin",
        schemas="databases/mysql.schemas",
        tables="databases/mysql.tables",
        columns="databases/mysql.columns",
        foreign_keys="databases/mysql.foreign_keys",
        create="databases/mysql.create",
        alter="databases/mysql.alter",
        insert="databases/mysql.insert",
        types="databases/mysql_types",
    )

    @contextmanager
    def connect(self, *, writing: bool) -> Iterator[Any]:
        address = urlsplit(f"//{location(self.db)}", allow_fragments=False)
        settings: dict[str, Any] = dict(parse_qsl(address.query))
        if not settings.keys() <= {*_SETTINGS, "charset"} or not address.path.strip("/"):
            raise InputError(
                f"`{self.option}` is not a valid address. Write mysql://USER@HOST:PORT/DATABASE. "
                f"After a ?, it takes only: {listing(_SETTINGS)}."
            )
        if "ssl_ca" in settings:
            settings |= {"ssl_verify_cert": True, "ssl_verify_identity": True}
        # With no decoders, every value comes as text.
        settings |= {"charset": "utf8mb4", "conv": pymysql.converters.encoders}
        connection = pymysql.connect(
            **settings,
            host=address.hostname,
            port=address.port or 0,
            user=address.username and unquote(address.username),
            password=unquote(address.password or "").encode()
            or os.environ.get("MYSQL_PWD", "").encode(),
            database=unquote(address.path.strip("/")),
        )
        try:
            yield connection
        finally:
            with suppress(pymysql.MySQLError):
                connection.close()

    def _words(self, error: Exception) -> str:
        return "{1} (error {0})".format(*error.args) if len(error.args) == 2 else str(error)

    def sql(self, template: str, /, **values: Any) -> str:
        """A template, with names and text quoted as the session expects, whatever its sql_mode."""

        def respelled(token: re.Match[str]) -> str:
            quote, inside = token[0][0], token[0][1:-1]
            if quote == '"':
                return "`" + inside.replace('""', '"').replace("`", "``") + "`"
            if quote == "'":
                return str(self.connection.escape(inside.replace("''", "'")))
            return ";" if quote == ";" else ""

        rows = str(values.get("rows", ""))
        script = render(template, **values | ({"rows": Sql(_ROWS)} if rows else {}))
        return TOKEN.sub(respelled, str(script)).replace(_ROWS, rows)

    def tokens(self, script: str) -> Iterator[re.Match[str]]:
        """Only a writing session sends users' text in a script, and it has no backslash escapes."""
        return re.finditer(r"'[^']*'|`[^`]*`|;", script)

    def execute(self, statement: str) -> None:
        self.connection.cursor().execute(statement)

    def insert(self, statement: str, batch: Any) -> None:
        columns, values, marks = statement.strip().rpartition("values")
        escaped = columns.replace("%", "%%") + values + marks
        self.connection.cursor().executemany(escaped, rows_of(batch))

    def batches(self, query: str, binary: tuple[str, ...] = ()) -> Generator[Any]:
        self.announce(query)
        with self.explaining():
            cursor = self.connection.cursor(pymysql.cursors.SSCursor)
            cursor.execute(query)
            names = [column[0] for column in cursor.description]
            schema = pa.schema((n, pa.binary() if n in binary else pa.string()) for n in names)
            try:
                yield as_batch([], schema)
                yield from batches_of(cursor, schema)
            finally:  # Or, after a failure, the driver would go on reading as it is collected.
                cursor._result.unbuffered_active = False

    def check_query(self, query: str) -> None:
        """Double quotes make text here, so "Country" <> 'UK' would be true of every row."""
        for last, token in pairwise(tokens_of(query, "The source", self.dialect)):
            if query[token.start] == '"' and last.text.lower() != "as":
                raise InputError(
                    f'In MySQL, "{token.text}" is text, and not a column. Put a column in '
                    "backticks, or leave it bare. Put text in single quotes."
                )

    def transfer(self, query: str) -> tuple[dict[str, str], Generator[Any]]:
        rows, known = Sql(query), declarations(self.statements.types)["read"]
        by_code = {getattr(FIELD_TYPE, kind): ours for kind, ours in known.items()}
        with self.explaining():
            cursor = self.connection.cursor()
            cursor.execute(self.sql("databases/store.no_rows", rows=rows))
        types = {column: by_code.get(code, "") for column, code, *_ in cursor.description}
        (charsets,) = self.ask("databases/mysql.charsets", rows=rows, columns=types)
        is_binary = dict(zip(types, map("binary".__eq__, charsets), strict=True))
        binary = tuple(column for column, kind in types.items() if is_binary[column] and not kind)
        sent = self.sql("databases/mysql.sent", rows=rows, types=types)
        return {c: kind for c, kind in types.items() if kind}, self.batches(sent, binary)

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        yield  # A failed statement does not end the transaction.

    def claim(self, schema: str) -> None:
        seconds = RUN_SECONDS if self.wait is None else self.wait
        if self.ask("databases/mysql.claim", schema=schema, seconds=seconds) != [("1",)]:
            raise Refusal(f"Another sqlmine run kept {schema} locked. Raise `wait`.", "locked")
        seconds = LOCK_SECONDS if self.wait is None else max(self.wait, 1)
        self.run("databases/mysql.limit_waits", seconds=seconds)

    def create(self, table: Name, columns: Mapping[str, Column], comment: str) -> None:
        """The collation tells Tea from tea, téa and "tea "."""
        is_maria = "MariaDB" in self.connection.get_server_info()
        collation = Sql("utf8mb4_nopad_bin" if is_maria else "utf8mb4_0900_bin")
        values = {"table": table, "columns": columns, "comment": comment, "collation": collation}
        self.run(self.statements.create, **values)

    @contextmanager
    def reshaping(self, keep_rows: Mapping[Name, bool]) -> Iterator[Mapping[Name, Name]]:
        """Creating or altering a table commits. So copies are written, and one rename swaps all."""
        self.check_unreferenced([*keep_rows])  # Even the log is replaced.
        schema = next(iter(keep_rows)).parts[0]
        there = {name(schema, table) for table in self._drop_aside(schema)}
        new = {table: name(schema, f"sqlmine_new_{n}") for n, table in enumerate(keep_rows)}
        # A foreign key that this user cannot see follows its table, and then blocks that name.
        old = {t: name(schema, f"sqlmine_old_{n}") for n, t in enumerate(keep_rows, time.time_ns())}
        old = {table: aside for table, aside in old.items() if table in there}
        try:
            for table in old:
                self.run("databases/mysql.copy", table=table, to=new[table], whole=keep_rows[table])
            yield new
            self.is_swapping = True
            self.run("databases/mysql.swap", old=old, new=new)
        finally:
            with suppress(Refusal):
                self._drop_aside(schema)

    def _drop_aside(self, schema: str) -> list[str]:
        """Drop the copies that a swap, or a killed run, has left. Returns the schema's tables."""
        tables = self.tables(schema)
        for table, comment in tables.items():
            if _ASIDE.fullmatch(table) and "sqlmine " in comment:
                self.run("databases/mysql.drop", table=name(schema, table))
        return list(tables)


DATABASE: type[Database] = Mysql
