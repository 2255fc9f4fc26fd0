"""Which database a `db`, a `source_db` or a `to` names. A driver loads only when it is needed."""

import importlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlmine.engine.locks import lock
from sqlmine.errors import InputError

if TYPE_CHECKING:
    from sqlmine.databases.database import Database
    from sqlmine.databases.store import Store

SYSTEMS = {"postgres": "PostgreSQL", "mysql": "MySQL", "sqlite": "SQLite"}  # By extra and dialect.
_SCHEME = re.compile(r"\s*(postgres|mysql|mariadb|sqlite)(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
# With a bare @ or / in the password, a driver takes part of it for the host, and prints that.
_UNAMBIGUOUS = re.compile(r"([^@/?:]*(:(?!\d+\?\w+=)[^@/]*)?@)?[^@]*")
_SQLITE_HEADER = b"SQLite format 3\0"


def system_of(db: object) -> str | None:
    """The key in `SYSTEMS` of an address or a SQLite file. None for anything else."""
    if not isinstance(db, str) or db.startswith(":memory:"):
        return None
    if scheme := _SCHEME.match(db):
        return scheme[1].lower().replace("mariadb", "mysql")
    header = _header(db)
    is_new = not header and "://" not in db and db.lower().endswith((".sqlite", ".sqlite3"))
    return "sqlite" if is_new or header == _SQLITE_HEADER else None


def is_elsewhere(db: object) -> bool:
    """Whether it is a database other than DuckDB."""
    return hasattr(type(db), "adbc_get_info") or system_of(db) is not None


def dialect_of(db: Any) -> str:
    """sqlglot's name for a database's SQL. It checks an address, and that its driver is there."""
    return open_database(db, "db").dialect if is_elsewhere(db) else "duckdb"


def location(db: str) -> str:
    """An address without its scheme. Of sqlite:///shop.db, as SQLAlchemy writes it, the path."""
    scheme = _SCHEME.match(db)
    rest = db[scheme.end() :] if scheme else db
    return rest.removeprefix("/") if scheme and scheme[1].lower() == "sqlite" else rest


def title_of(db: str) -> str:
    """What a message calls a database. Of an address, the login and the settings are left out."""
    if system_of(db) in (None, "sqlite"):
        return db
    return f"{db.partition('://')[0]}://{location(db).rpartition('@')[2].partition('?')[0]}"


def open_database(db: Any, option: str, wait: int | None = None) -> "Database":
    """The database that an option names. Nothing connects to it yet."""
    system = _vendor(db) if hasattr(type(db), "adbc_get_info") else system_of(db)
    if system is None and "://" in str(db):
        raise unknown_address(option)
    if system is None:
        from sqlmine.databases.duck import Duck

        return Duck(db, option, wait)
    if system not in SYSTEMS or (system == "mysql" and not isinstance(db, str)):
        from sqlmine.databases.adbc import OtherAdbc

        return OtherAdbc(db, option, system)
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


def unknown_address(option: str) -> InputError:
    return InputError(
        f"`{option}` takes an address that starts postgresql:// or mysql://. For another system, "
        "pass an ADBC connection in Python, or export the rows to a file."
    )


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


def _header(path: str) -> bytes:
    """A file's first bytes. Closing any descriptor of a file drops this process's locks on it, so
    one that is open already is read through that descriptor."""
    with suppress(OSError, RuntimeError, ValueError):
        file = Path(path).expanduser().resolve()
        if not file.is_file():
            return b""
        with lock("database", file):
            stat, descriptors = file.stat(), Path("/dev/fd")
            for descriptor in descriptors.iterdir() if descriptors.is_dir() else ():
                with suppress(OSError):
                    if os.path.samestat(os.fstat(int(descriptor.name)), stat):
                        return os.pread(int(descriptor.name), len(_SQLITE_HEADER), 0)
            with file.open("rb") as opened:
                return opened.read(len(_SQLITE_HEADER))
    return b""
