"""What sqlmine has in one schema of a database other than DuckDB.

A table there is sqlmine's if its own comment ends with a mark. Its row of sqlmine_tables says which
run wrote its rows, and in which DuckDB types.
"""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from sqlmine.catalog import runlog
from sqlmine.catalog.marks import OPENING, Mark
from sqlmine.databases.store import Store, spelling
from sqlmine.engine.parsing import parse_name
from sqlmine.engine.quoting import Name, folded, name
from sqlmine.engine.templates import declarations
from sqlmine.errors import InputError

RUNS, TABLES = "sqlmine_runs", "sqlmine_tables"
# A table's comment lists the columns that are sqlmine's, before the mark that ends it.
LISTED = re.compile(r"Exported columns: (\[.*?\])\. (?=" + OPENING + ")")


@dataclass(frozen=True)
class Record:
    """A row of sqlmine_tables."""

    run_id: str
    description: str
    types: dict[str, str | None]
    comments: dict[str, str]


def bookkeeping() -> dict[str, Any]:
    """The declarations of the tables that are not results."""
    return declarations("catalog/log") | declarations("catalog/holdings")


def declared_types(table: str) -> dict[str, str]:
    return {c: about["type"].upper() for c, about in bookkeeping()[table]["columns"].items()}


def split_name(text: str) -> tuple[str | None, str]:
    """The schema, unless it is the current one, and the prefix of a name such as `into`."""
    *schema, prefix = parse_name(text, "The name").parts
    if len(schema) > 1:
        raise InputError(f'Outside DuckDB, "{text}" must be a name, or a schema and a name.')
    return None if schema in ([], ["main"]) else schema[0], prefix


class Holdings:
    """Make it inside a transaction. With `claim`, no other run writes there until that ends."""

    def __init__(self, store: Store, schema: str | None, *, claim: bool = False) -> None:
        self.store = store
        self.schema, self.has_schema = store.schema(schema)
        if claim:
            store.claim(self.schema)
        self._comments = store.tables(self.schema)

    def table(self, title: str) -> Name:
        """A table that is there keeps its spelling, in whatever case `title` is."""
        return name(self.schema, spelling(title, self._comments) or self.store.new_name(title))

    def comment(self, title: str) -> str | None:
        """None if there is no such table."""
        return self._comments.get(self.table(title).parts[-1])

    def mark(self, title: str, prefix: str) -> Mark | None:
        """The table's mark, if sqlmine wrote it under this prefix."""
        mark = Mark.in_comment(self.comment(title) or "")
        return mark if mark and folded(mark.prefix) == folded(prefix) else None

    def prefixes(self) -> list[str]:
        marks = map(Mark.in_comment, self._comments.values())
        return sorted({mark.prefix for mark in marks if mark})

    def has(self, table: str) -> bool:
        """Whether a table of the `bookkeeping` is there. A user's, or a newer one, is refused."""
        comment = self.comment(table)
        return comment is not None and bool(runlog.format_of(table, comment))

    def check_free(self, titles: Iterable[str], prefix: str) -> None:
        for title in titles:
            self.check_length(self.schema, title)
            if self.comment(title) is not None and not self.mark(title, prefix):
                raise InputError(
                    f'"{self.table(title)}" is in the way in {self.store.system}: sqlmine did not '
                    "write it, and will not replace it. Rename or drop it, or use another name, "
                    "schema or database."
                )

    def check_length(self, *words: str) -> None:
        """PostgreSQL would cut a long name short in silence."""
        most = self.store.longest_name
        for word in words:
            if most and len(word.encode()) > most:
                raise InputError(
                    f'"{word}" is longer than the {most} bytes that {self.store.system} allows a '
                    "name. Mine with a shorter one."
                )

    def records(self, titles: Collection[str], prefix: str) -> dict[str, Record]:
        """Those of these tables. An early export has none, and a user may lack the right to it."""
        rows: list[Any] = []
        wanted = {folded(title): title for title in titles}
        values = {"table": self.table(TABLES), "columns": declared_types(TABLES)}
        if titles and self.has(TABLES):
            query = self.store.sql(
                "databases/store.select", column="table_name", values=wanted, **values
            )
            self.store.attempt(lambda: rows.extend(self.store.rows(query)), unless="denied")
        return {
            wanted[table]: Record(run_id, description, json.loads(types), json.loads(comments))
            for table, run_id, marked_by, description, types, comments in rows
            if (mark := self.mark(wanted[table], prefix)) and mark.run_id == marked_by
        }

    def has_values(self, title: str, column: str | None = None) -> bool:
        table = self.table(title)
        return bool(self.store.ask("databases/store.has_values", table=table, column=column))
