"""A backup of format 1 or 2, restored by IMPORT DATABASE.

Those formats marked tables by comment alone, and the backup has no comments. What is left is the
log: a table is sqlmine's if it has the name, the columns and the number of rows that a run logged.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace

from sqlmine.catalog.marks import Existing, Mark
from sqlmine.catalog.schema import leading_columns, result_tables, writable_columns
from sqlmine.engine.quoting import folded
from sqlmine.engine.templates import declarations
from sqlmine.engine.workspace import Workspace

_LOG_MARK = "sqlmine format 1."  # Bringing a log up to date adds only the columns that it lacks.


def recognised(work: Workspace, existing: Mapping[str, Existing]) -> dict[str, Existing]:
    """The tables of such a backup, as if they still had their marks. Of any other schema, none."""
    log = declarations("catalog/log")
    if any(table.mark for table in existing.values()):
        return {}
    for table, entry in log.items():
        found = existing.get(table)
        if not found or found.is_view or "sqlmine format" in found.comment + found.definition:
            return {}
        first = {column for column, about in entry["columns"].items() if "since" not in about}
        if not first.issubset(work.columns(found.name)):
            return {}
    tables = {table: replace(existing[table], comment=_LOG_MARK) for table in log}
    written = {
        folded(f"{mark.prefix}_{kind}"): (mark, kind, row_count)
        for mark, kind, row_count in _written(work, existing["sqlmine_runs"])
    }
    for table in written.keys() & existing.keys():
        mark, kind, row_count = written[table]
        if _is_as_written(work, existing[table], kind, row_count):
            tables[table] = replace(existing[table], mark=mark)
    return tables


def _written(work: Workspace, log: Existing) -> Iterator[tuple[Mark, str, int | None]]:
    """Each kind of table that each run wrote, earliest first, with its rows if they are logged."""
    for run_id, prefix, verb, row_counts in work.run("catalog/runlog.early_runs", log=log.name):
        kinds = json.loads(row_counts)
        if "top_rules" in kinds:
            kinds["rule_items"] = None
        if verb == "stream":
            kinds |= dict.fromkeys(declarations("streaming/state"))
        yield from ((Mark(run_id, prefix), kind, rows) for kind, rows in kinds.items())


def _is_as_written(work: Workspace, table: Existing, kind: str, row_count: int | None) -> bool:
    columns = list(work.columns(table.name))
    if kind not in result_tables():
        return not table.is_view and columns[0] in declarations("streaming/state")[kind]["columns"]
    own = columns[len(leading_columns(kind, columns)) :]
    return (
        table.is_view == ("view_of" in result_tables()[kind])
        and bool(own)
        and writable_columns(kind).issuperset(own)
        and (table.is_view or row_count == work.count(table.name))
    )
