"""Telling what a source is, and opening it."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sqlmine.databases.address import SYSTEMS, system_of, title_of
from sqlmine.engine.parsing import found_in, looks_like_statement, parse_name, parse_select
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing, redact
from sqlmine.inputs.files import (
    is_file,
    is_named_file,
    looks_like_path,
    name_in_address,
    open_files,
)
from sqlmine.inputs.frames import open_object
from sqlmine.inputs.table import Hints, Source, is_number
from sqlmine.options.source import SourceOptions

if TYPE_CHECKING:
    from sqlglot import exp

AnyOptions = TypeVar("AnyOptions", bound=SourceOptions)


def open_source(
    work: Workspace,
    source: object,
    options: SourceOptions,
    named: Sequence[str],
    hints: Hints | None = None,
) -> Source:
    """Open any source. `named` has the columns that the options name, to find a file's header."""
    opened = _open(work, source, options, replace(hints or Hints(), named=named))
    for option in ("skip_rows", "skip_columns"):
        if getattr(options, option) and not opened.is_text:
            raise InputError(
                f"`{option}` is for a text file or a workbook, and {opened.title} is neither. "
                "Leave it out."
            )
    if opened.fetch and not (hints and hints.fetches):
        opened = opened.fetch(opened.types)
    return replace(opened, decimal=options.decimal, date_format=options.date_format)


def unapplied(options: AnyOptions, opened: Source) -> AnyOptions:
    """The options, less a `where` that the source's own database has applied."""
    return replace(options, where=None) if opened.is_filtered else options


def open_look_up(
    work: Workspace,
    source: object,
    options: SourceOptions,
    named: Sequence[str] = (),
    items: tuple[Table, str] | None = None,
) -> Source:
    """Labels or a taxonomy. Of the options that describe the main source, only `encoding` holds.

    `items` is the table of the data's items, and their type. A file that starts with one of them
    has no header. Without `items`, the first row is the header.
    """

    def opened(header_rows: int | None) -> Source:
        own = SourceOptions(encoding=options.encoding, header_rows=header_rows)
        return open_source(work, source, own, named, Hints(is_look_up=True))

    table = opened(1)
    if not items or not table.is_text:
        return table
    first, (relation, item_type) = next(iter(table.types)), items
    values = {"items": relation, "item_type": item_type, "as_number": is_number(item_type)}
    is_named = any(map(table.find, named))
    is_data = not is_named and work.value("inputs/source.is_item", text=first, **values)
    return opened(0 if is_data else None)


def _open(work: Workspace, source: object, options: SourceOptions, hints: Hints) -> Source:
    title = describe(source)
    if isinstance(source, str | os.PathLike) and re.search("[\0\ud800-\udfff]", os.fspath(source)):
        raise InputError(f"{title!r} holds a NUL or bytes that are not UTF-8. Rename or retype it.")
    if isinstance(source, str | os.PathLike) and (system := system_of(os.fspath(source))):
        raise InputError(
            f"{title_of(os.fspath(source))} is a {SYSTEMS[system]} database. Give it as `db` or "
            "`source_db`, and one of its tables, or a SELECT, as the source."
        )
    with work.blame(f"Cannot read {title}."):
        if work.origin and isinstance(source, str) and not is_named_file(source):
            remote: Source = work.origin.open(work, source, options, hints.named)
            return remote
        if isinstance(source, str | os.PathLike) and _means_file(work, source):
            return open_files(work, os.fspath(source), options, hints)
        if isinstance(source, str) and looks_like_statement(source):
            query = parse_select(source)
            return Source("the query", query, work.columns(query), is_query=True)
        if isinstance(source, str):
            return open_table(work, source)
        return open_object(work, source, title, hints.named)


def _means_file(work: Workspace, source: str | os.PathLike[str]) -> bool:
    """Where a table and a file have one name, such as orders, the table is meant."""
    if not isinstance(source, str) or looks_like_path(source):
        return True
    if not is_file(source):
        return False
    *schema, table = source.split(".")
    found = work.run("inputs/source.find_table", table=table)
    return not any(not schema or schema[-1].lower() in places for _, places in found)


def describe(source: object) -> str:
    """The source, for messages and the run log."""
    if isinstance(source, str | os.PathLike):
        return redact(os.fspath(source)).encode(errors="replace").decode()
    library = type(source).__module__.split(".")[0].lstrip("_").replace("builtins", "Python")
    return f"the {library} {type(source).__name__}"


def default_name(source: str) -> str:
    """The command's `into`: the name of the file, the table, or the one table a query reads."""
    if source == "-":
        stem = "stdin"
    elif "://" in source and is_file(source):
        stem = name_in_address(source)
    elif is_file(source):
        stem = re.sub(
            r"(\.[a-z]+)?(\.gz|\.zip)?$", "", Path(source).name, count=1, flags=re.IGNORECASE
        )
    elif looks_like_statement(source):
        tables = {table.name for table in tables_read(source)}
        stem = tables.pop() if len(tables) == 1 else "query"
    else:
        stem = parse_name(source, "The source").parts[-1]
    plain = re.sub(r"\W+", "_", stem).strip("_") or "source"
    return f"_{plain}" if plain[0].isdigit() else plain


def tables_read(query: str, dialect: str = "duckdb") -> "list[exp.Table]":
    """The tables that a query names, its own CTEs aside."""
    from sqlglot import exp

    own = {cte.alias.lower() for cte in found_in(query, exp.CTE, dialect)}
    tables = found_in(query, exp.Table, dialect)
    return [table for table in tables if table.name and (table.db or table.name.lower() not in own)]


def open_table(work: Workspace, text: str) -> Source:
    table = parse_name(text, "The source")
    kinds = [is_view for is_view, _ in work.run("inputs/source.find_table", table=table.parts[-1])]
    if not kinds:
        if os.path.isdir(text):  # noqa: PTH112 (it never raises)
            raise InputError(f'The database has no table "{text}". For that folder, write {text}/')
        known = [each for (each,) in work.run("inputs/source.list_tables")]
        there = f" Its tables: {listing(known)}." if known else " It has no tables: check `db`."
        hint = did_you_mean(table.parts[-1], known)
        raise InputError(f'The database has no table "{text}", nor is that a file.{hint}{there}')
    return Source(text, table, work.columns(table), is_table=not any(kinds), is_query=any(kinds))
