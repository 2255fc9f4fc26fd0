"""A folder of Parquet or CSV files. All are written aside, and then each is renamed into place."""

import csv
import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmine.catalog import emptying
from sqlmine.catalog.schema import declared, own_columns
from sqlmine.catalog.stored import Stored, StoredTable
from sqlmine.engine.failures import writing
from sqlmine.engine.interrupts import uninterrupted
from sqlmine.engine.quoting import Sql
from sqlmine.errors import InputError
from sqlmine.integrations.columns import element, finite_rows

# Parquet would round the wide integers to doubles, and many readers show a UUID as bytes.
_TEXT_IN_PARQUET = ("UUID", "HUGEINT", "UHUGEINT", "BIGNUM")


def write(stored: Stored, folder: Path, format: str) -> dict[str, int]:
    if any(separator in stored.destination.prefix for separator in "/\\"):
        raise InputError(
            f'"{stored.destination.prefix}" holds a slash, so it cannot name a file. '
            "Mine into another name."
        )
    files = {folder / f"{table.title}.{format}": table for table in stored.tables.values()}
    row_counts = {}
    with writing(folder, "`to`"):
        if folder.is_file():
            raise InputError(f'"{folder}" is a file. Give `to` a folder.')
        folder.mkdir(parents=True, exist_ok=True)
        for file, table in files.items():
            if file.exists():
                _check_replaceable(stored, table, file, FORMATS[format])
        with TemporaryDirectory(prefix=".sqlmine-", dir=folder.absolute()) as aside:
            parts = {file: Path(aside, f"{table.kind}.part") for file, table in files.items()}
            for file, table in files.items():
                row_counts[str(file)] = FORMATS[format].write(stored, table, parts[file])
                with parts[file].open("r+b") as written:
                    os.fsync(written)
            with uninterrupted():
                for file, part in parts.items():
                    part.replace(file)
    return row_counts


def _check_replaceable(stored: Stored, table: StoredTable, file: Path, format: "Format") -> None:
    if not format.is_export(stored, table, file):
        raise InputError(
            f'"{file}" is in the way: it is not an export of {table.title}, and sqlmine '
            "will not replace it. Move it, or give `to` another folder."
        )
    emptying.check_export(table.run, str(file), lambda: format.has_rows(file))


def _write_parquet(stored: Stored, table: StoredTable, file: Path) -> int:
    elements = {column: element(kind) for column, kind in table.types.items()}
    casts = {
        column: Sql("varchar" + "[]" * depth)
        for column, (kind, depth) in elements.items()
        if kind in _TEXT_IN_PARQUET
    }
    row_count: int = stored.work.value(
        "integrations/files.parquet",
        rows=finite_rows(table),
        columns=table.types,
        casts=casts,
        comment=table.comment,
        file=str(file),
    )
    return row_count


def _has_mark(stored: Stored, table: StoredTable, file: Path) -> bool:
    import pyarrow.parquet

    try:
        comment = (pyarrow.parquet.read_metadata(file).metadata or {}).get(b"comment", b"")
    except ValueError:
        return False
    return stored.destination.marked_by(comment.decode(errors="replace")) is not None


def _parquet_has_rows(file: Path) -> bool:
    import pyarrow.parquet

    return bool(pyarrow.parquet.read_metadata(file).num_rows)


def _write_csv(stored: Stored, table: StoredTable, file: Path) -> int:
    header = io.StringIO()
    header.write("\N{BOM}")  # Without it, Excel does not take the file for UTF-8.
    csv.writer(header, lineterminator="\n").writerow(_header(stored, table))
    row_count: int = stored.work.count(table.name)
    stored.work.run(
        "integrations/files.csv",
        rows=finite_rows(table),
        columns=table.types,
        header=header.getvalue() if row_count else header.getvalue()[:-1],  # DuckDB ends the file.
        file=str(file),
    )
    return row_count


def _header(stored: Stored, table: StoredTable) -> tuple[str, ...]:
    return stored.work.row("catalog/csv.header", columns=table.types)


def _has_header(stored: Stored, table: StoredTable, file: Path) -> bool:
    """CSV has no room for a mark. An export has all of its kind's columns, or no others."""
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        found = set(next(csv.reader([text.readline(100_000)]), []))
    usual = set(declared(table.kind)["columns"])
    return found >= usual or found <= own_columns(table.kind).union(_header(stored, table))


def _csv_has_rows(file: Path) -> bool:
    with file.open(encoding="utf-8-sig", errors="replace", newline="") as text:
        next(csv.reader(text), None)
        return bool(text.read(1))


@dataclass(frozen=True)
class Format:
    write: Callable[[Stored, StoredTable, Path], int]
    is_export: Callable[[Stored, StoredTable, Path], bool]
    has_rows: Callable[[Path], bool]


FORMATS = {
    "parquet": Format(_write_parquet, _has_mark, _parquet_has_rows),
    "csv": Format(_write_csv, _has_header, _csv_has_rows),
}
