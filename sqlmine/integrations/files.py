"""A folder of Parquet or CSV files. All are written aside, and then each is renamed into place."""

import csv
import io
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from sqlmine.catalog import emptying
from sqlmine.catalog.schema import declared, own_columns
from sqlmine.catalog.stored import Stored, StoredTable
from sqlmine.engine.failures import writing
from sqlmine.engine.interrupts import uninterrupted
from sqlmine.engine.quoting import Sql, element
from sqlmine.errors import InputError
from sqlmine.integrations.columns import finite_rows

FORMATS = ("parquet", "csv")
# Parquet would round the wide integers to doubles, and many readers show a UUID as bytes.
_TEXT_IN_PARQUET = ("UUID", "HUGEINT", "UHUGEINT", "BIGNUM")


def file_names(stored: Stored, format: str) -> dict[str, StoredTable]:
    if any(separator in stored.destination.prefix for separator in "/\\"):
        raise InputError(
            f'"{stored.destination.prefix}" holds a slash, so it cannot name a file. '
            "Mine into another name."
        )
    return {f"{table.title}.{format}": table for table in stored.tables.values()}


def write(stored: Stored, folder: Path, format: str) -> dict[str, int]:
    files = {folder / name: table for name, table in file_names(stored, format).items()}
    with writing(folder, "`to`"):
        if folder.is_file():
            raise InputError(f'"{folder}" is a file. Give `to` a folder.')
        folder.mkdir(parents=True, exist_ok=True)
        for file, table in files.items():
            if file.exists():
                with file.open("rb") as old:
                    CHECKS[format](stored, table, str(file), old)
        with TemporaryDirectory(prefix=".sqlmine-", dir=folder.absolute()) as aside:
            parts = {file: Path(aside, f"{table.kind}.part") for file, table in files.items()}
            for file, table in files.items():
                WRITERS[format](stored, table, parts[file])
                with parts[file].open("r+b") as written:
                    os.fsync(written)
            with uninterrupted():
                for file, part in parts.items():
                    part.replace(file)
    return {str(file): stored.work.count(table.name) for file, table in files.items()}


def _write_parquet(stored: Stored, table: StoredTable, file: Path) -> None:
    elements = {column: element(kind) for column, kind in table.types.items()}
    casts = {
        column: Sql("varchar" + "[]" * depth)
        for column, (kind, depth) in elements.items()
        if kind in _TEXT_IN_PARQUET
    }
    rows = finite_rows(table)
    stored.work.run(
        "integrations/files.parquet", table=table, rows=rows, casts=casts, file=str(file)
    )


def _write_csv(stored: Stored, table: StoredTable, file: Path) -> None:
    work, rows, text = stored.work, finite_rows(table), io.StringIO()
    text.write("\N{BOM}")  # Without it, Excel does not take the file for UTF-8.
    csv.writer(text, lineterminator="\n").writerow(_header(stored, table))
    header = text.getvalue()
    if not work.count(table.name):
        header = header[:-1]  # DuckDB ends the file.
    work.run("integrations/files.csv", table=table, rows=rows, header=header, file=str(file))


def _header(stored: Stored, table: StoredTable) -> tuple[str, ...]:
    return stored.work.row("catalog/csv.header", columns=table.types)


def _check_parquet(stored: Stored, table: StoredTable, file: str, old: BinaryIO) -> None:
    """Refuse to replace a file without the mark in its metadata."""
    import pyarrow.parquet

    try:
        found = pyarrow.parquet.read_metadata(old)
    except ValueError:
        raise _in_the_way(table, file) from None
    comment = (found.metadata or {}).get(b"comment", b"").decode(errors="replace")
    if not stored.destination.marked_by(comment):
        raise _in_the_way(table, file)
    emptying.check_export(table.run, file, lambda: found.num_rows > 0)


def _check_csv(stored: Stored, table: StoredTable, file: str, old: BinaryIO) -> None:
    """CSV has no room for a mark. An export has all of its kind's columns, or no others."""
    with io.TextIOWrapper(old, "utf-8-sig", errors="replace") as text:
        found = set(next(csv.reader([text.readline(100_000)]), []))
        own = own_columns(table.kind).union(_header(stored, table))
        if not (found >= set(declared(table.kind)["columns"]) or found <= own):
            raise _in_the_way(table, file)
        emptying.check_export(table.run, file, lambda: bool(text.read(1)))


def _in_the_way(table: StoredTable, file: str) -> InputError:
    return InputError(
        f'"{file}" is in the way: it is not an export of {table.title}, and sqlmine '
        "will not replace it. Move it, or give `to` another folder."
    )


WRITERS = {"parquet": _write_parquet, "csv": _write_csv}
CHECKS = {"parquet": _check_parquet, "csv": _check_csv}  # Of a file that is to be replaced.
