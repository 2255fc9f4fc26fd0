"""Which database a `db`, a `source_db` or a `to` names."""

import os
from contextlib import suppress
from pathlib import Path

from sqlmine.engine.locks import lock
from sqlmine.errors import redact
from sqlmine.options.places import SCHEME

SYSTEMS = {"postgres": "PostgreSQL", "mysql": "MySQL", "sqlite": "SQLite"}  # By extra and dialect.
_SQLITE_HEADER = b"SQLite format 3\0"


def system_of(db: object) -> str | None:
    """The key in `SYSTEMS` of an address or a SQLite file. None for anything else."""
    if not isinstance(db, str) or db.startswith(":memory:"):
        return None
    if scheme := SCHEME.match(db):
        return scheme[1].lower().replace("mariadb", "mysql")
    header = _header(db)
    is_new = not header and "://" not in db and db.lower().endswith((".sqlite", ".sqlite3"))
    is_new = is_new and not os.path.isdir(db)  # noqa: PTH112 (it never raises)
    return "sqlite" if is_new or header == _SQLITE_HEADER else None


def is_elsewhere(db: object) -> bool:
    """Whether it is a database other than DuckDB."""
    return hasattr(type(db), "adbc_get_info") or system_of(db) is not None


def location(db: str) -> str:
    """An address without its scheme. Of sqlite:///shop.db, as SQLAlchemy writes it, the path."""
    scheme = SCHEME.match(db)
    rest = db[scheme.end() :] if scheme else db
    return rest.removeprefix("/") if scheme and scheme[1].lower() == "sqlite" else rest


def title_of(db: str) -> str:
    """What a message calls a database. Of an address, the login and the settings are left out."""
    if system_of(db) in (None, "sqlite"):
        return redact(db)
    return f"{db.partition('://')[0]}://{location(db).rpartition('@')[2].partition('?')[0]}"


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
