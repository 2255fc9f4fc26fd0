"""What every export does to a table's columns."""

from sqlmine.catalog.stored import StoredTable
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import subquery


def measures(table: StoredTable) -> list[str]:
    """The columns that may be infinite. Items and segments are names, whatever their type."""
    names = ["item", *table.segments]
    return [c for c, kind in table.types.items() if kind in ("DOUBLE", "FLOAT") and c not in names]


def finite_rows(table: StoredTable) -> Sql:
    return subquery("integrations/files.finite", table=table, measures=measures(table))
