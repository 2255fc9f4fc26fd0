"""A database as its owner sees it, through a client that sqlmine does not use for it."""

import sqlite3
import uuid
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

import duckdb
import pytest

from tests.servers import PASSWORD
from tests.support import missing

SERVERS = ("postgres", "mysql")
OTHERS = (*SERVERS, "sqlite")


def on(*systems):
    return pytest.mark.parametrize("site", systems, indirect=True)


@dataclass
class Site:
    system: str
    db: str
    folder: Path = Path()
    password = PASSWORD

    def connect(self):
        """In autocommit."""
        if self.system == "duckdb":
            return duckdb.connect(self.db)
        if self.system == "sqlite":
            return sqlite3.connect(self.db, 30, isolation_level=None, check_same_thread=False)
        try:
            import psycopg
            import pymysql
        except ImportError:
            missing("needs the drivers: pip install 'sqlmine[test]'")
        if self.system == "postgres":
            return psycopg.connect(self.db, autocommit=True)
        at = urlsplit(self.db)
        return pymysql.connect(
            host=at.hostname,
            port=at.port,
            user=at.username,
            password=unquote(at.password),
            database=at.path[1:] or None,
            autocommit=True,
        )

    def sql(self, *statements):
        """The last statement's rows."""
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            for statement in statements:
                cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []

    def value(self, query):
        return self.sql(query)[0][0]

    def user(self, privileges):
        """The address for a new user, who has only these privileges."""
        user, password = f"user_{uuid.uuid4().hex[:8]}", PASSWORD.replace("'", "''")
        words = "password" if self.system == "postgres" else "identified by"
        self.sql(f"create user {user} {words} '{password}'", f"grant {privileges} to {user}")
        return self.db.replace("miner", user, 1)

    def end_sessions(self):
        if self.system == "postgres":
            others = "datname = current_database() and pid <> pg_backend_pid()"
            self.sql(f"select pg_terminate_backend(pid) from pg_stat_activity where {others}")
            return
        others = "db = database() and id <> connection_id()"
        for (session,) in self.sql(f"select id from information_schema.processlist where {others}"):
            with suppress(Exception):  # It may have ended by itself.
                self.sql(f"kill {session}")

    def load(self, table, columns, rows):
        """Create or replace a table. A value in a tuple of its own is SQL."""

        def literal(value):
            if isinstance(value, tuple):
                return value[0]
            text = str(value).replace("'", "''")
            text = text.replace("\\", "\\\\") if self.system == "mysql" else text
            return "null" if value is None else f"'{text}'" if isinstance(value, str) else text

        values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
        text = " character set utf8mb4" * (self.system == "mysql")
        self.sql(
            f"drop table if exists {table}",
            f"create table {table} ({columns}){text}",
            *[f"insert into {table} values {values}"] * bool(values),
        )

    def load_baskets(self, baskets, table="sales"):
        rows = [(key, item) for key, basket in enumerate(baskets) for item in basket]
        self.load(table, "basket integer, item varchar(40)", rows)
