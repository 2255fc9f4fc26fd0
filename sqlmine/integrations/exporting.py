"""`export`: checking the target, and choosing its writer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

from sqlmine.catalog.result import Result
from sqlmine.catalog.stored import Stored, reading
from sqlmine.databases.address import is_elsewhere
from sqlmine.databases.opening import open_store
from sqlmine.errors import InputError
from sqlmine.inputs.lakes.s3 import is_s3, key_of
from sqlmine.integrations import files, s3
from sqlmine.options import kinds
from sqlmine.options.declare import Option
from sqlmine.options.kinds import Database

FORMAT = Option("format", kinds.choice(*files.FORMATS), "The files' format.", "parquet")
_FOLDER = Option("to", kinds.path("a folder or a database"))
_DATABASE_FILES = (".duckdb", ".ddb", ".db", ".db3", ".sqlite", ".sqlite3")
Writer = Callable[[Stored], dict[str, int]]


def export(
    name: str | Result,
    *,
    to: "Database",
    db: "Database | None" = None,
    format: Literal["parquet", "csv"] | None = None,
    wait: int | None = None,
) -> dict[str, int]:
    """Copy every table and view that sqlmine wrote under `name`, from one snapshot.

    Returns the rows written, by file or table. Infinite measures become NULL.

    Args:
        name: The `into` of an earlier run, or a result, which needs no `db`.
        to: A folder, here or at s3://, or a PostgreSQL, MySQL or SQLite database, given as `db` is.
        db: The database that holds the result, as for a run. It is only read.
        format: The format of the files in a folder. Default: parquet.
        wait: The seconds to wait for a locked database. Default: as for a run.
    """
    write = writer_for(to, format, wait)
    with reading(name, db, wait) as stored:
        return write(stored)


def writer_for(to: Any, format: str | None = None, wait: int | None = None) -> Writer:
    """Check a target without touching it. No message repeats it, as it may hold a password."""
    wanted = (
        "`to` must be a folder, a SQLite file, or an address such as postgresql://user@host/db."
    )
    try:
        target: str = to if is_elsewhere(to) else kinds.text("", "").parse(to)
    except ValueError:
        raise InputError(wanted) from None
    if is_elsewhere(target):
        from sqlmine.integrations.publisher import export_to

        if format is not None:
            raise InputError("`format` is for a folder. Leave it out when `to` is a database.")
        return partial(export_to, store=open_store(target, "to", wait))
    if is_s3(target):
        key_of(target)
    else:
        _FOLDER.parse(target)
    if Path(target).suffix.lower() in _DATABASE_FILES and not Path(target).expanduser().is_dir():
        raise InputError(
            "`to` is named as a database file, and would become a folder. A new SQLite file ends "
            "in .sqlite. For tables in a DuckDB file, mine with that file as `db`, and this "
            "database as `source_db`. For a folder of that name, create it first."
        )
    if (suffix := Path(target).suffix.lower().removeprefix(".")) in files.FORMATS:
        raise InputError(
            f"The target is a folder, which gets a file per table, so it cannot end in .{suffix}. "
            f"Name a folder, with `format` {suffix}."
        )
    chosen = FORMAT.default if format is None else FORMAT.parse(format)
    if is_s3(target):
        return partial(s3.write, folder=target.rstrip("/"), format=chosen)
    return partial(files.write, folder=Path(target).expanduser(), format=chosen)
