"""The `Database` that an option names. A driver loads only when it is needed."""

import importlib
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sqlmine.databases.address import SYSTEMS, is_elsewhere, location, system_of
from sqlmine.errors import InputError

if TYPE_CHECKING:
    from sqlmine.databases.database import Database
    from sqlmine.databases.store import Store

# With a bare @ or / in the password, a driver takes part of it for the host, and prints that.
_UNAMBIGUOUS = re.compile(r"([^@/?:]*(:(?!\d+\?\w+=)[^@/]*)?@)?[^@]*")


def open_database(db: Any, option: str, wait: int | None = None) -> "Database":
    """The database that an option names. Nothing connects to it yet."""
    system = _vendor(db) if hasattr(type(db), "adbc_get_info") else system_of(db)
    if system is None:
        from sqlmine.databases.duck import Duck

        return Duck(db, option, wait)
    if not isinstance(db, str) and system != "postgres":
        from sqlmine.databases.adbc import OtherAdbc, SqliteAdbc

        return SqliteAdbc(db, option, wait) if system == "sqlite" else OtherAdbc(db, option, system)
    if isinstance(db, str) and system != "sqlite" and not _UNAMBIGUOUS.fullmatch(location(db)):
        raise InputError(
            f"`{option}` is not a valid address. Write {db.partition('://')[0]}://USER:PASSWORD@"
            "HOST:PORT/DATABASE, with the password's punctuation percent-encoded. Or put the "
            f"password in {'PGPASSWORD' if system == 'postgres' else 'MYSQL_PWD'}."
        )
    try:
        module = importlib.import_module(f"sqlmine.databases.{system}")
    except ImportError as error:
        raise InputError(
            f"{SYSTEMS[system]} needs {error.name}. Run: pip install 'sqlmine[{system}]'"
        ) from None
    database: Database = module.DATABASE(db, option, wait)
    return database


def open_store(db: Any, option: str, wait: int | None = None) -> "Store":
    """`open_database`, for one that is to hold results."""
    from sqlmine.databases.store import Store

    database = open_database(db, option, wait)
    if not isinstance(database, Store):
        raise InputError(
            f"sqlmine keeps no results through {database.title}. Give it as `source_db`, and "
            f"give `{option}` a DuckDB or SQLite file, or a PostgreSQL or MySQL address."
        )
    return database


def _vendor(connection: Any) -> str:
    """An ADBC connection's system. Asking PostgreSQL for its name would begin a transaction."""
    from adbc_driver_manager import Error

    with suppress(Error):
        if connection.adbc_connection.get_option("adbc.postgresql.transaction_status"):
            return "postgres"
    try:
        return str(connection.adbc_get_info()["vendor_name"]).lower()
    except Error as error:
        raise InputError(f"The ADBC connection does not answer. Is it closed? {error}") from None


def dialect_of(db: Any) -> str:
    """sqlglot's name for a database's SQL. It checks an address, and that its driver is there."""
    return open_database(db, "db").dialect if is_elsewhere(db) else "duckdb"
