"""Who reads the source of a run on Spark: the executors if it is Spark's, and else DuckDB."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sqlmine.cluster.session import check_installed, check_master, explained, session_for
from sqlmine.engine.parsing import looks_like_statement, parse_name, parse_select
from sqlmine.engine.workspace import Workspace, is_spark_frame
from sqlmine.errors import InputError, SqlmineError
from sqlmine.inputs.baskets import Baskets, read_baskets
from sqlmine.inputs.files import is_file
from sqlmine.inputs.lakes.formats import refuse_inside_table, table_format
from sqlmine.inputs.source import describe, tables_read
from sqlmine.options.mining import PositiveOptions

_PARQUET = re.compile(r"\.(parquet|pq)/?$", re.IGNORECASE)
_PARTITIONS = re.compile(r"(/[^/=]+=[^/]*)+/[^/]+$")  # The end of lake/store=7/one.parquet.
_AS_A_FRAME = "Give the table's name in Spark's catalog, or a DataFrame of it."


def read(work: Workspace, source: Any, options: PositiveOptions) -> Baskets:
    if options.algorithm not in ("auto", "son"):
        raise InputError(f"Spark runs SON, not {options.algorithm}. Leave `algorithm` out.")
    if not is_spark_frame(source):
        check_installed()
        if not _is_for_spark(work, source):
            return read_baskets(work, source, options, options.carried())
        source = Path(source) if _is_bare_folder(source) else source
    _check_options(source, options)
    frame = source if is_spark_frame(source) else _open(work, source, options)
    if frame.isStreaming:
        raise InputError("A streaming DataFrame has no end. Mine the table that it is written to.")
    if frame is source and options.spark:
        check_master(frame.sparkSession, options.spark)
    from sqlmine.cluster.reading import read_frame

    return read_frame(work, frame, describe(source), options)


def with_look_ups_here(options: PositiveOptions) -> PositiveOptions:
    """Names and categories have a row per item, so the driver can hold them."""
    given = {option: getattr(options, option) for option in ("labels", "taxonomy")}
    frames = {option: frame for option, frame in given.items() if is_spark_frame(frame)}
    if not frames:
        return options
    with explained(f"Spark cannot read `{'` or `'.join(frames)}`.", InputError):
        return replace(options, **{option: frame.toArrow() for option, frame in frames.items()})


def _is_for_spark(work: Workspace, source: Any) -> bool:
    """Parquet, or what names a table that the database lacks."""
    if is_file(source):
        path = str(source)
        if "://" in path:
            return True
        here = Path(path).expanduser()
        return not table_format(str(here)) and (bool(_PARQUET.search(path)) or here.is_dir())
    if not isinstance(source, str):
        return False
    try:
        if looks_like_statement(source):
            parse_select(source)
            names = [[part.name for part in table.parts] for table in tables_read(source)]
        else:
            names = [list(parse_name(source, "The source").parts)]
    except InputError:
        return True
    tables = (parts for parts in names if not is_file(parts[-1]))
    return not all(work.value("cluster/reading.has_table", parts=parts) for parts in tables)


def _is_bare_folder(source: object) -> bool:
    """A name that could be a table's, and is that of a folder of Parquet files."""
    if not isinstance(source, str) or is_file(source) or looks_like_statement(source):
        return False
    return os.path.isdir(source) and any(Path(source).rglob("*.parquet"))  # noqa: PTH112


def _in_duckdb(source: object) -> str:
    how = f"with the source select * from '{source}'" if is_file(source) else "from a table"
    return f"let DuckDB read the rows, {how}"


def _check_options(source: object, options: PositiveOptions) -> None:
    in_duckdb = _in_duckdb(source)
    fixes = {
        "`value`": options.value and f"Leave it out, or {in_duckdb}.",
        "`customer`": options.customer and f"Leave it out, or {in_duckdb}.",
        f"`shape` {options.shape}": options.shape in ("onehot", "attributes")
        and f"Unpivot it to a row per basket and item, or {in_duckdb}.",
        "`ignore_case` with `max_width`": options.ignore_case
        and options.max_width
        and "Put the items in lower case in the source.",
        "a `where` that reads a table": options.where
        and tables_read(f"select 1 where {options.where}")
        and "Filter the source in Spark.",
    }
    for what, fix in fixes.items():
        if fix:
            raise InputError(f"Spark would read {describe(source)}, and cannot apply {what}. {fix}")


def _open(work: Workspace, source: Any, options: PositiveOptions) -> Any:
    session = session_for(work, str(options.spark))
    if is_file(source):
        path = (
            str(source) if "://" in str(source) else f"file:{Path(source).expanduser().absolute()}"
        )
        fix = f"Check the path, or {_in_duckdb(source)}."
        with explained(f"Spark cannot read {describe(source)} as Parquet. {fix}", InputError):
            return _read_parquet(session, path)
    if looks_like_statement(source):
        # In brackets, since Spark would carry out any other statement at once.
        query = f"select * from (\n{source.strip().rstrip(';')}\n)"
        with explained("Neither the database nor Spark can run the source's SELECT.", InputError):
            return session.sql(query)
    with explained(f'Neither the database nor Spark has a table "{source}".', InputError):
        return session.table(source)


def _names_in(session: Any, folder: str) -> list[str]:
    """The files in a folder, on any file system that Spark has. None, if it cannot be listed."""
    with suppress(SqlmineError), explained(""):
        files = session.read.format("binaryFile").load(f"{folder}/*.*").inputFiles()
        return [file.rpartition("/")[2] for file in files]
    return []


def _read_parquet(session: Any, path: str) -> Any:
    """With the columns of folders such as store=7, which Spark looks for only below the path."""
    frame = session.read.parquet(path, mergeSchema=True)
    files = [unquote(file) for file in frame.inputFiles()]
    refuse_inside_table(files, partial(_names_in, session), _AS_A_FRAME)
    ends = [end for file in files if (end := _PARTITIONS.search(file))]
    roots = {end.string[: end.start()] for end in ends}
    named = {key for end in ends for key in re.findall(r"/([^/=]+)=[^/]*(?=/)", end[0])}
    if len(ends) < len(files) or len(roots) != 1 or named <= set(frame.columns):
        return frame
    return session.read.option("basePath", roots.pop()).parquet(path, mergeSchema=True)
