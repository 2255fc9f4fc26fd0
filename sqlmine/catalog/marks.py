"""The mark by which sqlmine knows its own tables: the run that wrote one, and under which name.

It ends the table's comment, for people to read. EXPORT DATABASE drops comments, so it is in the
definition too: in the first column's default, or in a view's condition. Both go when the table
goes, and neither passes to a copy, so a user's table of the same name is never taken for sqlmine's.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

OPENING = "Written by sqlmine run "
_RUN = OPENING + r"([0-9a-f-]{36}) into "
_IN_COMMENT = re.compile(_RUN + r"(.*)\.\Z", re.DOTALL)
_IN_DEFINITION = re.compile(rf"'{_RUN}((?:[^']|'')*)\.'")
_VIEW = re.compile(r'CREATE (?:TEMP )?VIEW (?:"[^"]*"|[^" ])+ AS (.*);\s*', re.DOTALL)


@dataclass(frozen=True)
class Mark:
    run_id: str
    prefix: str

    def __str__(self) -> str:
        return f"{OPENING}{self.run_id} into {self.prefix}."

    @classmethod
    def in_comment(cls, comment: str) -> Self | None:
        found = _IN_COMMENT.search(comment)
        return cls(found[1], found[2]) if found else None

    @classmethod
    def in_definition(cls, definition: str) -> Self | None:
        found = _IN_DEFINITION.search(definition)
        return cls(found[1], found[2].replace("''", "'")) if found else None


@dataclass(frozen=True)
class Existing:
    """A table, view or macro that is in the warehouse now."""

    name: Name
    comment: str
    definition: str
    is_view: bool
    mark: Mark | None


def create(
    work: Workspace,
    table: Name,
    query: Name | Sql,
    columns: Mapping[str, str],
    comment: str,
    mark: Mark,
    *,
    is_view: bool = False,
) -> int | None:
    """Create or replace a marked table or view. Returns a table's number of rows.

    `columns` has the columns to take from the query, each with its comment.
    """
    if is_view:
        query = subquery("catalog/objects.marked_view", query=query, mark=str(mark))
    written = work.run(
        "catalog/objects.replace", table=table, columns=columns, query=query, is_view=is_view
    )
    stamp(work, table, columns, comment, str(mark), is_view=is_view)
    return None if is_view else int(written[0][0])


def stamp(
    work: Workspace,
    table: Name,
    columns: Mapping[str, str],
    comment: str,
    mark: str,
    *,
    is_view: bool = False,
) -> None:
    """Write the comments and the mark. A view's query must hold the mark already."""
    if not is_view:
        work.run("catalog/objects.mark", table=table, column=next(iter(columns)), mark=mark)
    text = f"{comment} {mark}".lstrip()
    work.run("catalog/objects.comment", table=table, text=text, columns=columns, is_view=is_view)


def upgrade(work: Workspace, table: Existing) -> None:
    """Copy a mark into the definition: before format 3 it was only in the comment. Rows stay."""
    if not table.mark or table.mark == Mark.in_definition(table.definition):
        return
    stored: dict[str, str] = dict(work.run("catalog/objects.column_comments", table=table.name))
    columns: dict[str, Any] = {column: stored.get(column) for column in work.columns(table.name)}
    comment = table.comment.removesuffix(str(table.mark)).rstrip()
    if table.is_view and (body := _VIEW.fullmatch(table.definition)):
        create(work, table.name, Sql(f"({body[1]})"), columns, comment, table.mark, is_view=True)
    else:
        stamp(work, table.name, columns, comment, str(table.mark), is_view=table.is_view)
