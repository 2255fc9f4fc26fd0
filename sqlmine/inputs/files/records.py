"""Parquet and JSON files, whose columns have names and types of their own."""

import glob
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import duckdb

from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files.textfile import File
from sqlmine.inputs.lakes.copies import fill
from sqlmine.inputs.table import Source, fold, is_list, names

# The types in which two different JSON strings could be one value, and that of mixed values.
_READ_AS_TEXT = re.compile(r"\b(TIME|UUID)(?=(\[\])*(,|\)|$))|^JSON(?=(\[\])?$)")


def open_parquet(work: Workspace, files: list[File], title: str, named: Sequence[str]) -> Source:
    relation = _scan(work, "inputs/files/records.parquet", files)
    source = Source(title, relation, work.columns(relation))
    copies = [file.copy for file in files if file.copy]
    for column in filter(None, map(source.find, named)):
        if source.types[column] == "TIMESTAMP WITH TIME ZONE" and duckdb.__version__ < "2":
            fill(copies, source.types, [column])
            _refuse_nanoseconds(files, column)

    def fetch(columns: Collection[str]) -> Source:
        fill(copies, source.types, columns)
        types = {column: kind for column, kind in source.types.items() if column in columns}
        values = {column: column for column in names(types)}
        return Source(title, subquery("inputs/rows.select", source=relation, values=values), types)

    return replace(source, fetch=fetch) if copies else source


def _refuse_nanoseconds(files: list[File], column: str) -> None:
    """DuckDB 1 drops them from a time that has a zone, which would merge keys."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    for file in files:
        try:
            for times in pq.ParquetFile(file.path).read([column]).columns:
                times.cast(pa.timestamp("us", "UTC"))
        except pa.ArrowInvalid:
            raise InputError(
                f'The column "{column}" of {file.title} has nanoseconds and a time zone, which '
                "needs DuckDB 2. Upgrade it."
            ) from None


def open_json(work: Workspace, files: list[File], title: str) -> Source:
    """Text stays text. So do numbers that are mixed with text, or that a double would round."""
    is_gzip = all(file.is_gzipped for file in files)
    read = partial(_scan, work, "inputs/files/records.json", files, is_gzip=is_gzip)
    records = work.materialise(read(types=None))
    inferred = work.columns(records)
    types = {column: _READ_AS_TEXT.sub("VARCHAR", kind) for column, kind in inferred.items()}
    for column, kind in inferred.items():
        values = {"records": records, "column": column, "is_list": is_list(kind)}
        is_double = kind in ("DOUBLE", "DOUBLE[]")
        if is_double and work.value("inputs/files/records.is_rounded", **values):
            types[column] = kind.replace("DOUBLE", "VARCHAR")
    if types != inferred:
        work.release(records)
        records = work.materialise(read(types=types))
    return Source(title, records, types, is_table=True)


def _scan(work: Workspace, template: str, files: list[File], **values: Any) -> Sql:
    """The files' rows. Folders such as year=2024 add columns, unless that would hide one."""
    scan = partial(subquery, template, paths=[glob.escape(str(f.path)) for f in files], **values)
    folders = {fold(p.partition("=")[0]) for f in files for p in f.path.parent.parts if "=" in p}
    own = map(fold, work.columns(scan(by_folder=False)) if folders else ())
    return scan(by_folder=bool(folders) and folders.isdisjoint(own))
