"""Opening a database, and what DuckDB's failures mean to a user."""

import re
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.errors import InputError, SqlmineError, WarehouseError

# DuckDB 2 would otherwise create files that 1.5, which BI drivers embed, cannot open.
_STORAGE_VERSION = "v1.4.0"


def connect(path: str | None) -> duckdb.DuckDBPyConnection:
    """Open the database file, creating it if need be; None is a database in memory."""
    if path is None or path.startswith(":memory:"):
        return duckdb.connect(path or ":memory:")
    file = Path(path).expanduser()
    if not file.parent.is_dir():
        raise InputError(f'The folder "{file.parent}" does not exist. Create it, or change `db`.')
    if file.suffix.lower() in (".csv", ".tsv", ".parquet", ".json", ".gz", ".xlsx"):
        raise InputError(f'"{path}" is a data file. Give `db` a DuckDB file, such as shop.duckdb.')
    try:
        if not file.exists():
            # Reopened below: one process cannot hold a file under two configurations.
            config: dict[str, Any] = {"storage_compatibility_version": _STORAGE_VERSION}
            duckdb.connect(file, config=config).close()
        return duckdb.connect(file)
    except duckdb.Error as error:
        raise _cannot_open(path, str(error)) from None


def _cannot_open(path: str, message: str) -> SqlmineError:
    if "Could not set lock" in message or "used by another process" in message:
        holder = re.search(r"(?:held|open) in\s+(.*?\(PID \d+\))", message)
        return WarehouseError(
            f'"{path}" is locked by {holder[1] if holder else "another process"}. DuckDB lets one '
            "process write at a time: close that program, or give `db` another file."
        )
    if "Permission denied" in message or "Read-only file system" in message:
        return WarehouseError(
            f'"{path}" is read-only. Make it writable, or give `db` another file.'
        )
    if "different configuration" in message:
        return WarehouseError(
            f'This process has "{path}" open already, read-only or with other settings. '
            "Pass that connection as `db`, or close it."
        )
    return WarehouseError(f'Cannot open "{path}". Check `db`. {message}')


def explain(error: duckdb.Error) -> SqlmineError:
    """A failure of one of sqlmine's own statements, which the warehouse's state must explain."""
    message = without_query(error)
    if isinstance(error, duckdb.OutOfMemoryException):
        cause = message.split("\n")[0]
        return WarehouseError(f"{cause}\nRaise `memory_limit`, or mine less by a higher threshold.")
    if "transaction is aborted" in message:
        return WarehouseError("The connection's transaction has failed. Roll it back, then retry.")
    if isinstance(error, duckdb.TransactionException) and "conflict" in message.lower():
        return WarehouseError(f"Another transaction is writing the same tables. Retry. {message}")
    return WarehouseError(message)


def without_query(error: duckdb.Error) -> str:
    """DuckDB's message, less its excerpt of generated SQL."""
    return str(error).split("\n\nLINE ")[0].strip()
