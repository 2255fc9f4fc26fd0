"""The mark by which sqlmine knows its own tables: the run that wrote one, and under which name.

It ends the table's comment, for people to read. EXPORT DATABASE drops comments, so it is in the
definition too: in the first column's default, or in a view's condition. Both go when the table
goes, and neither passes to a copy, so a user's table of the same name is never taken for sqlmine's.
"""

import re
import string
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

OPENING = "Written by sqlmine run "
_RUN = OPENING + r"([0-9a-f-]{36}) into "
_IN_COMMENT = re.compile(_RUN + r"(.*)\.\Z", re.DOTALL)
_IN_DEFINITION = re.compile(rf"'{_RUN}((?:[^']|'')*)\.'")
_VIEW = re.compile(r'CREATE (?:TEMP )?VIEW (?:"[^"]*"|[^" ])+ AS (.*);\s*', re.DOTALL)
_LOWER_ASCII = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def folded(name: str) -> str:
    """A name as DuckDB compares it: "Tea" is "tea", but "Été" is not "été"."""
    return name.translate(_LOWER_ASCII)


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
    query: Sql,
    columns: Mapping[str, str],
    comment: str,
    mark: Mark,
    *,
    is_view: bool,
) -> int | None:
    """Create or replace a marked table or view, with its comments. Returns a table's rows."""
    values = {"table": table, "columns": columns, "is_view": is_view}
    if is_view:
        query = subquery("catalog/marked_view", query=query, mark=str(mark))
    written = work.run("catalog/replace", query=query, **values)
    if not is_view:
        work.run("catalog/mark", table=table, column=next(iter(columns)), mark=str(mark))
    work.run("catalog/comment", comment=f"{comment} {mark}".lstrip(), **values)
    return None if is_view else int(written[0][0])


def complete(work: Workspace, table: Existing) -> None:
    """Put a table's mark in its definition, if it is not there yet. Its rows stay as they are."""
    if not table.mark or table.mark == Mark.in_definition(table.definition):
        return
    columns, mark = work.columns(table.name), str(table.mark)
    comments: dict[str, str] = dict(work.run("catalog/column_comments", table=table.name))
    if not table.is_view:
        work.run("catalog/mark", table=table.name, column=next(iter(columns)), mark=mark)
    elif body := _VIEW.fullmatch(table.definition):
        query = subquery("catalog/marked_view", query=Sql(f"({body[1]})"), mark=mark)
        work.run("catalog/replace", table=table.name, columns=columns, query=query, is_view=True)
    values = {"table": table.name, "columns": comments, "is_view": table.is_view}
    work.run("catalog/comment", comment=table.comment or mark, **values)
