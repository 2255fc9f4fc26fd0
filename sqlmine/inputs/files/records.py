"""Parquet and JSON files, whose columns have names and types of their own."""

import glob
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files.textfile import is_gzipped
from sqlmine.inputs.table import Source, fold

# The types in which two different JSON strings could be one value, and that of mixed values.
_READ_AS_TEXT = re.compile(r"\b(TIME|UUID)(?=(\[\])*(,|\)|$))|^JSON(?=(\[\])?$)")


def open_parquet(work: Workspace, files: list[Path], title: str, named: Sequence[str]) -> Source:
    relation = subquery(
        "inputs/files/records.parquet", **_scan(work, "inputs/files/records.parquet", files)
    )
    source = Source(title, relation, work.columns(relation))
    for column in filter(None, map(source.find, named)):
        if source.types[column] == "TIMESTAMP WITH TIME ZONE" and duckdb.__version__ < "2":
            _refuse_nanoseconds(files, column)
    return source


def _refuse_nanoseconds(files: list[Path], column: str) -> None:
    """DuckDB 1 drops them from a time that has a zone, which would merge keys."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    for file in files:
        try:
            for times in pq.ParquetFile(file).read([column]).columns:
                times.cast(pa.timestamp("us", "UTC"))
        except pa.ArrowInvalid:
            raise InputError(
                f'The column "{column}" of {file} has nanoseconds and a time zone, which needs '
                "DuckDB 2. Upgrade it."
            ) from None


def open_json(work: Workspace, files: list[Path], title: str) -> Source:
    """Text stays text. So do numbers that are mixed with text, or that a double would round."""
    is_gzip = all(map(is_gzipped, files))
    values = _scan(work, "inputs/files/records.json", files, is_gzip=is_gzip, types=None)
    records = work.table("inputs/files/records.json", **values)
    inferred = work.columns(records)
    types = {column: _READ_AS_TEXT.sub("VARCHAR", kind) for column, kind in inferred.items()}
    for column, kind in inferred.items():
        if kind in ("DOUBLE", "DOUBLE[]") and work.value(
            "inputs/files/records.is_rounded",
            records=records,
            column=column,
            is_list=kind != "DOUBLE",
        ):
            types[column] = kind.replace("DOUBLE", "VARCHAR")
    if types != inferred:
        work.release(records)
        records = work.table("inputs/files/records.json", **values | {"types": types})
    return Source(title, records, types, is_table=True)


def _scan(work: Workspace, template: str, files: list[Path], **given: Any) -> dict[str, Any]:
    """The template's values. Folders such as year=2024 add columns, unless that would hide one."""
    values = given | {"paths": [glob.escape(str(file)) for file in files], "by_folder": False}
    folders = {fold(p.partition("=")[0]) for file in files for p in file.parent.parts if "=" in p}
    if folders and folders.isdisjoint(map(fold, work.columns(subquery(template, **values)))):
        values["by_folder"] = True
    return values
