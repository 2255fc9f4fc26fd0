"""Which columns of a table in PostgreSQL are sqlmine's. The table's comment lists them."""

import json
import re
from collections.abc import Iterable, Mapping

from sqlmine.catalog.marks import OPENING
from sqlmine.catalog.schema import leading_columns, writable_columns
from sqlmine.catalog.stored import StoredTable

_LIST = re.compile(r"Exported columns: (\[.*?\])\. " + OPENING)


def listing_them(comment: str, columns: Iterable[str]) -> str:
    """A table's comment, with the list before the mark that ends it."""
    listed = json.dumps(list(columns), ensure_ascii=False)
    return comment.replace(OPENING, f"Exported columns: {listed}. {OPENING}", 1)


def exported(table: StoredTable, comment: str, columns: Mapping[str, str | None]) -> set[str]:
    """Those of `columns`, given with their comments, that an export made."""
    if listed := _LIST.search(comment):
        return set(json.loads(listed[1]))
    # Before format 3 there was no list, but an export commented on each of its columns.
    names = writable_columns(table.kind)
    names.update(leading_columns(table.kind, columns), table.segments)
    return {
        column
        for column, text in columns.items()
        if text and (column in names or text.startswith(("The segment", "The rule's segment")))
    }
