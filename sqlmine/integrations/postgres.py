"""PostgreSQL: every table's rows change in one transaction.

Rows are deleted and copied in, and no table is dropped. So readers see the old rows meanwhile, and
views, grants and indexes stay.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from sqlmine.catalog import emptying
from sqlmine.catalog.marks import OPENING
from sqlmine.catalog.schema import leading_columns, writable_columns
from sqlmine.catalog.stored import Stored, StoredTable
from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import declarations, render
from sqlmine.errors import InputError, WarehouseError
from sqlmine.integrations.columns import element, finite_rows, measures

Connection = psycopg.Connection[tuple[Any, ...]]
# With a bare @ or / in the password, libpq takes part of it for the host, and prints that.
_UNAMBIGUOUS = re.compile(r"\w+://([^@/?:]*(:(?!\d+\?\w+=)[^@/]*)?@)?[^@]*")
# A table's comment lists the columns that are sqlmine's, before the mark that ends it.
_EXPORTED = re.compile(r"Exported columns: (\[.*?\])\. " + OPENING)
_LONGEST_NAME = 63  # Bytes. PostgreSQL cuts a longer one short in silence.
_DEFAULTS = {"connect_timeout": 10, "application_name": "sqlmine"}


def parse_address(address: str) -> dict[str, Any]:
    if _UNAMBIGUOUS.fullmatch(address):
        with suppress(psycopg.Error, UnicodeError):
            return _DEFAULTS | conninfo_to_dict(address) | {"client_encoding": "UTF8"}
    raise InputError(
        "`to` is not a valid address. Write postgresql://USER@HOST:PORT/DATABASE, with the "
        "password in PGPASSWORD, or after USER and a colon with its punctuation percent-encoded."
    )


def write(stored: Stored, settings: dict[str, Any]) -> dict[str, int]:
    tables = stored.tables.values()
    for word in (word for table in tables for word in (*table.name.parts[1:], *table.types)):
        if len(word.encode()) > _LONGEST_NAME:
            raise InputError(
                f'"{word}" is longer than the {_LONGEST_NAME} bytes that PostgreSQL allows a '
                "name. Mine with a shorter one."
            )
    with _transaction(settings) as server:
        schema = _claim(server, stored)
        targets = {name(schema, table.title): table for table in tables}
        own = {to: _fit(server, stored, table, to) for to, table in targets.items()}
        return {str(to): _load(server, stored, table, to, own[to]) for to, table in targets.items()}


@contextmanager
def _transaction(settings: dict[str, Any]) -> Iterator[Connection]:
    try:
        server = psycopg.connect(**settings)
    except (psycopg.Error, UnicodeError) as error:
        raise WarehouseError(
            "Cannot connect to PostgreSQL. Check the address, and the password, which may be in "
            f"PGPASSWORD or ~/.pgpass. {error}".strip()
        ) from None
    try:
        with server:
            _run(server, "integrations/postgres.begin")
            yield server
    except psycopg.errors.LockNotAvailable:
        raise WarehouseError(
            "Another PostgreSQL session kept the tables locked, so they are as they were. End "
            "its transaction (pg_stat_activity lists it), then retry."
        ) from None
    except (psycopg.Error, OSError) as error:
        raise WarehouseError(
            f"The export failed, and PostgreSQL's tables are as they were. {error}"
        ) from None


def _run(server: Connection, template: str, /, **values: Any) -> list[tuple[Any, ...]]:
    cursor = server.execute(render(template, **values).encode())
    while cursor.nextset():  # The last statement's rows.
        pass
    return cursor.fetchall() if cursor.description else []


def _has_values(server: Connection, table: Name, column: str | None = None) -> bool:
    return bool(_run(server, "integrations/postgres.has_values", table=table, column=column)[0][0])


def _claim(server: Connection, stored: Stored) -> str:
    """Wait for any other export of this name, and return the schema to write in."""
    destination = stored.destination
    wanted = None if destination.schema == "main" else destination.schema
    ((schema, is_there, _),) = _run(
        server, "integrations/postgres.claim", schema=wanted, prefix=destination.prefix
    )
    if not is_there:
        _run(server, "integrations/postgres.create_schema", schema=name(schema))
    return str(schema)


def _fit(server: Connection, stored: Stored, table: StoredTable, target: Name) -> list[str]:
    """Create the table, or bring its columns into line. Returns those that are sqlmine's.

    Altering a table makes its readers wait.
    """
    wanted = {column: Sql(_type(kind)) for column, kind in table.types.items()}
    found = _run(server, "integrations/postgres.columns", schema=target.parts[0], table=table.title)
    if not found:
        _run(server, "integrations/postgres.create", table=target, columns=wanted)
        return list(wanted)
    if not stored.destination.marked_by(found[0][0]):
        raise InputError(
            f'"{target}" is in the way in PostgreSQL: sqlmine did not export it, and will not '
            "replace it. Rename or drop it, or export to another schema or database."
        )
    emptying.check_export(table.run, str(target), lambda: _has_values(server, target))
    present, read_by_views = _own_columns(server, table, target, found), []
    for column in present | wanted:
        old, new = present.get(column), wanted.get(column)
        if old == new:
            continue
        try:
            with server.transaction():
                _run(
                    server,
                    "integrations/postgres.alter",
                    table=target,
                    column=name(column),
                    old=old,
                    new=new,
                )
        except psycopg.errors.DependentObjectsStillExist:
            read_by_views.append(column)  # The result has lost it, so it stays empty.
        except psycopg.errors.FeatureNotSupported as error:
            raise InputError(
                f'"{column}" of {target} is now {new}, not {old}, and PostgreSQL cannot change '
                f"it under a view: {error.diag.message_detail}. Drop the view, or cast the "
                "column in the source. The tables are as they were."
            ) from None
    return [*wanted, *read_by_views]


def _own_columns(
    server: Connection, table: StoredTable, target: Name, found: list[tuple[Any, ...]]
) -> dict[str, str]:
    """The columns that exports made, with their types. A user's must have nothing to lose."""
    own = _exported(table, found[0][0], {column: text for _, column, _, text, _ in found})
    for _, column, _, _, is_computed in found:
        if column in own:
            continue
        if column in table.types:
            raise InputError(
                f'"{column}" of {target} is in the way in PostgreSQL: sqlmine did not add it, and '
                "the result now has a column of that name. Rename or drop it."
            )
        if not is_computed and _has_values(server, target, column):
            raise InputError(
                f'{target} has values in "{column}", which sqlmine did not add, and an export '
                "replaces every row. Move them to a table of your own, which a view can join to "
                "this one, and drop the column. The tables are as they were."
            )
    return {column: kind for _, column, kind, _, _ in found if column in own}


def _exported(table: StoredTable, comment: str, columns: dict[str, str | None]) -> set[str]:
    """Those of `columns`, given with their comments, that an export made."""
    if listed := _EXPORTED.search(comment):
        return set(json.loads(listed[1]))
    # Before format 3 there was no list, but an export commented on each of its columns.
    names = writable_columns(table.kind)
    names.update(leading_columns(table.kind, columns), table.segments)
    return {
        column
        for column, text in columns.items()
        if text and (column in names or text.startswith(("The segment", "The rule's segment")))
    }


def _type(kind: str) -> str:
    """A list is an array. PostgreSQL's arrays cannot be ragged, so a list of lists is JSON."""
    leaf, depth = element(kind)
    known = declarations("integrations/postgres_types")
    return "jsonb" if depth > 1 else known.get(leaf.partition("(")[0], "text") + "[]" * depth


def _load(
    server: Connection, stored: Stored, table: StoredTable, target: Name, own: list[str]
) -> int:
    comments = dict(table.comments)
    for column in comments.keys() & measures(table):
        comments[column] += " Here, NULL stands for infinity too."
    listed = json.dumps(own, ensure_ascii=False)
    text = table.comment.replace(OPENING, f"Exported columns: {listed}. {OPENING}", 1)
    _run(server, "integrations/postgres.empty", table=target, text=text, comments=comments)
    columns = {column: element(kind) for column, kind in table.types.items()}
    with TemporaryDirectory(prefix="sqlmine-") as aside:
        file = Path(aside, "rows.csv")
        row_count: int = stored.work.value(
            "integrations/for_postgres", rows=finite_rows(table), columns=columns, file=str(file)
        )
        statement = render("integrations/postgres.copy", table=target, columns=columns).encode()
        with file.open("rb") as rows, server.cursor().copy(statement) as copy:
            while block := rows.read(1 << 20):
                copy.write(block)
    return row_count
