"""What the failures of DuckDB and of the disk mean to a user."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from sqlmine.errors import InputError, SqlmineError, WarehouseError

_FULL = re.compile("No space left|quota exceeded|File too large|not enough space on the disk")
_NO_EXTENSION = re.compile(r'(\w+)\.duckdb_extension" not found')
_NEVER_THE_INPUT = (duckdb.TransactionException, duckdb.InternalException)


def explain(error: duckdb.Error, blamed: str | None = None) -> SqlmineError:
    """`blamed` says how the user's input is at fault, unless the machine or the warehouse is."""
    message = str(error).split("\n\nLINE ")[0].strip()  # Less the excerpt of generated SQL.
    full = _FULL.search(message) and re.search(r'file \\?"(.*?)\\?"', message)
    if isinstance(error, duckdb.FatalException):
        return WarehouseError(
            f"{_disk_full(full[1]) if full else message}\nDuckDB has shut the database "
            "down, with its committed tables whole. Close every connection to it first."
        )
    if full:
        return _disk_full(full[1])
    if missing := _NO_EXTENSION.search(message):
        return InputError(
            f"{blamed or ''} {_install(missing[1])} An s3:// address, or a Delta or Iceberg table, "
            "needs no extension if it is the whole source.".lstrip()
        )
    if "failed to offload" in message:
        return WarehouseError(
            "The run outgrew memory, and the disk that DuckDB spills to is full. Free some space "
            "there, raise `memory_limit`, or mine less by a higher threshold."
        )
    if isinstance(error, duckdb.OutOfMemoryException):
        cause = message.split("\n")[0]
        return WarehouseError(f"{cause}\nRaise `memory_limit`, or mine less by a higher threshold.")
    if "transaction is aborted" in message:
        return WarehouseError("The connection's transaction has failed. Roll it back, then retry.")
    if isinstance(error, duckdb.TransactionException) and "conflict" in message.lower():
        return WarehouseError(f"Another transaction is writing the same tables. Retry. {message}")
    if blamed is None or isinstance(error, _NEVER_THE_INPUT):
        return WarehouseError(message)
    return InputError(f"{blamed} {message}")


def cannot_open(path: str, error: duckdb.Error) -> SqlmineError:
    message = str(error)
    if _FULL.search(message):
        return _disk_full(path)
    if missing := _NO_EXTENSION.search(message):
        return InputError(f'Cannot open "{path}". {_install(missing[1])}')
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


def _install(extension: str) -> str:
    return (
        f"It needs DuckDB's extension {extension}, and sqlmine downloads nothing. "
        f'Run "install {extension}" in DuckDB, once.'
    )


@contextmanager
def writing(place: object, setting: str) -> Iterator[None]:
    """Explain a failure to write in a place that `setting` chose."""
    try:
        yield
    except OSError as error:
        if _FULL.search(str(error)):
            raise _disk_full(place) from None
        cause = error.strerror or error
        raise WarehouseError(f'Cannot write "{place}": {cause}. Check {setting}.') from None


def _disk_full(place: object) -> WarehouseError:
    return WarehouseError(
        f'Cannot write "{place}": the disk is full. Free some space there, then retry.'
    )
