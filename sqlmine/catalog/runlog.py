"""sqlmine_runs and sqlmine_levels: created or brought up to date, then only appended to."""

import dataclasses
import json
import re
import threading
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import duckdb

from sqlmine.catalog import marks
from sqlmine.catalog.destination import Destination
from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import folded
from sqlmine.engine.templates import declarations
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, WarehouseError, redact
from sqlmine.version import VERSION

FORMAT_VERSION = 3
MARK = f"sqlmine format {FORMAT_VERSION}."
_IN_COMMENT = re.compile(r"sqlmine format (\d+)\.$")
_IN_DEFINITION = re.compile(r"'sqlmine format (\d+)\.'")
_creating = threading.Lock()  # Two transactions that create one table conflict.


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(kw_only=True)
class Run:
    """A row of sqlmine_runs. sql/catalog/log.toml says what each column holds."""

    run_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    name: str
    verb: str
    status: str = "running"
    started_at: datetime = field(default_factory=now)
    finished_at: datetime | None = None
    seconds: float | None = None
    source: str
    options: str
    algorithm: str | None = None
    algorithm_reason: str | None = None
    basket_count: int | None = None
    item_count: int | None = None
    min_count: int | None = None
    rows_read: int | None = None
    rows_skipped: int | None = None
    skipped: dict[str, int] = field(default_factory=dict)
    row_counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    sqlmine_version: str = VERSION
    duckdb_version: str = duckdb.__version__
    format_version: int = FORMAT_VERSION
    levels: list[Level] = field(default_factory=list, repr=False)  # Its rows of sqlmine_levels.

    def finish(self, status: str, error: str | None = None) -> None:
        self.status, self.error, self.finished_at = status, error, now()
        self.seconds = (self.finished_at - self.started_at).total_seconds()


def prepare(work: Workspace, destination: Destination) -> None:
    """Make sure that the log is there, and that the schema is in this version's format."""
    if destination.is_temporary or _is_current(destination):
        return
    with _creating, work.transaction():
        destination = destination.refreshed(work)
        if _is_current(destination):
            return
        work.run("catalog/runlog.create_schema", place=destination)
        for found in destination.existing.values():
            marks.upgrade(work, found)
        for kind, declared in declarations("catalog/log").items():
            table, columns = destination.beside(kind), declared["columns"]
            work.run("catalog/runlog.create_or_extend", table=table, columns=columns)
            comments = {column: entry["comment"] for column, entry in columns.items()}
            marks.stamp(work, table, comments, declared["comment"], MARK)


def _is_current(destination: Destination) -> bool:
    """Whether the log's tables are there, and of today's format."""
    versions = dict.fromkeys(declarations("catalog/log"), 0)
    for table in destination.existing.keys() & versions:
        found = destination.existing[table]
        versions[table] = format_of(table, found.comment, found.definition)
    return min(versions.values()) == FORMAT_VERSION


def format_of(table: str, comment: str, definition: str = "") -> int:
    """The format of a table that has the name of one of the log's."""
    version = _IN_COMMENT.search(comment) or _IN_DEFINITION.search(definition)
    if not version:
        raise InputError(
            f'"{table}" is in the way: sqlmine keeps its log under that name, and did not '
            "write this one. Rename it, or point `into` at another schema."
        )
    if int(version[1]) > FORMAT_VERSION:
        raise WarehouseError(
            f"A newer sqlmine wrote this warehouse, in format {version[1]}; this one knows "
            f"format {FORMAT_VERSION}. Upgrade sqlmine."
        )
    return int(version[1])


def append(work: Workspace, destination: Destination, run: Run) -> None:
    """Log a finished run. A temporary log would hide the real one, so temporary runs have none."""
    if destination.is_temporary:
        return
    for table, rows in log_rows(run).items():
        if rows:
            work.run("catalog/runlog.append", table=destination.beside(table), rows=rows)


def log_rows(run: Run) -> dict[str, list[dict[str, Any]]]:
    """A run's rows, by table of the log."""
    row = {k: json.dumps(v) if isinstance(v, dict) else v for k, v in vars(run).items()}
    del row["levels"]
    levels = [{"run_id": run.run_id, **dataclasses.asdict(level)} for level in run.levels]
    return {"sqlmine_runs": [row], "sqlmine_levels": levels}


def read(work: Workspace, destination: Destination, run_ids: list[str]) -> dict[str, Run]:
    """By id, those of these runs that the log has, and the name's last run. The latest is first."""
    if destination.is_temporary or "sqlmine_runs" not in destination.existing:
        return {}
    log, name = destination.beside("sqlmine_runs"), folded(destination.prefix)
    runs, columns = {}, declarations("catalog/log")["sqlmine_runs"]["columns"]
    for (row,) in work.run("catalog/runlog.runs", log=log, name=name, ids=run_ids):
        row["run_id"] = str(row["run_id"])
        row |= {column: json.loads(row[column]) for column in ("skipped", "row_counts")}
        runs[row["run_id"]] = Run(**{column: row[column] for column in columns})
    return runs


def append_failure(
    work: Workspace, destination: Destination, run: Run, error: BaseException
) -> None:
    """Log a run that ended in this error, unless it is in the log as done."""
    run.row_counts.clear()
    run.finish(
        "failed" if isinstance(error, Exception) else "interrupted", redact(str(error)) or None
    )
    log = destination.beside("sqlmine_runs")
    with work.transaction():
        # Ctrl-C during the commit comes too late to stop it.
        if not work.value("catalog/runlog.has_run", log=log, run_id=run.run_id):
            append(work, destination, run)
