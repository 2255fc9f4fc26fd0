"""`export`: checking the target, and choosing its writer."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from sqlmine.catalog.result import Result
from sqlmine.catalog.stored import Stored, reading
from sqlmine.errors import InputError, redact
from sqlmine.inputs.lakes.s3 import is_s3, key_of
from sqlmine.integrations import files, s3
from sqlmine.options import kinds
from sqlmine.options.declare import Option
from sqlmine.options.kinds import Database

FORMAT = Option("format", kinds.choice(*files.FORMATS), "The files' format.", "parquet")
_FOLDER = Option("to", kinds.path("a folder"))
Writer = Callable[[Stored], dict[str, int]]


def export(
    name: str | Result,
    *,
    to: str | os.PathLike[str],
    db: "Database | None" = None,
    format: Literal["parquet", "csv"] | None = None,
    wait: int | None = None,
) -> dict[str, int]:
    """Copy every table and view that sqlmine wrote under `name`, from one snapshot.

    Returns the rows written, by file or PostgreSQL table. Infinite measures become NULL.

    Args:
        name: The `into` of an earlier run, or a result, which needs no `db`.
        to: A folder, an s3:// folder, or a postgresql:// address.
        db: The DuckDB database: a path, which is opened read-only, or an open connection.
        format: The format of the files in a folder. Default: parquet.
        wait: The seconds to wait for a file that another process is writing. Default: as for a run.
    """
    write = writer_for(to, format)
    with reading(name, db, wait) as stored:
        return write(stored)


def writer_for(to: str | os.PathLike[str], format: str | None = None) -> Writer:
    """Check a target without touching it. No message repeats it, as it may hold a password."""
    wanted = "`to` must be a folder, or an address such as postgresql://user@host/database."
    try:
        target: str = kinds.text("", "").parse(to)
    except ValueError:
        raise InputError(wanted) from None
    if target.startswith(("postgresql://", "postgres://")):
        if format is not None:
            raise InputError("`format` is for a folder. Leave it out when `to` is PostgreSQL.")
        return _postgres_writer(target)
    if is_s3(target):
        key_of(target)
    elif re.match(r"\s*[\w+]{2,}:/|.*://|(host|dbname)=", target) or redact(target) != target:
        raise InputError(wanted)
    if (suffix := Path(target).suffix.lower().removeprefix(".")) in files.FORMATS:
        raise InputError(
            f"The target is a folder, which gets a file per table, so it cannot end in .{suffix}. "
            f"Name a folder, with `format` {suffix}."
        )
    chosen = FORMAT.default if format is None else FORMAT.parse(format)
    if is_s3(target):
        return partial(s3.write, folder=target.rstrip("/"), format=chosen)
    return partial(files.write, folder=Path(_FOLDER.parse(target)).expanduser(), format=chosen)


def _postgres_writer(address: str) -> Writer:
    try:
        from sqlmine.integrations import postgres
    except ImportError:
        raise InputError(
            "Exporting to PostgreSQL needs psycopg. Run: pip install 'sqlmine[postgres]'"
        ) from None
    return partial(postgres.write, settings=postgres.parse_address(address))
