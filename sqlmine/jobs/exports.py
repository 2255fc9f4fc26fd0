"""A job's exports, and what their failure leaves in the log."""

import json
from contextlib import suppress

from sqlmine.catalog import runlog
from sqlmine.catalog.destination import resolve
from sqlmine.catalog.result import Result
from sqlmine.engine.locks import at_work
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.integrations import export
from sqlmine.jobs.plan import Task
from sqlmine.options.warehouse import WarehouseOptions


class ExportFailed(SqlmineError):
    """The job's tables are new, but a copy of them is not."""


def export_all(task: Task, result: Result) -> dict[str, int]:
    """Try every target. Returns the rows written, by file or PostgreSQL table."""
    into, started_at = str(task.options.into), runlog.now()
    written: dict[str, int] = {}
    errors, outcomes = [], []
    for number, target in enumerate(task.exports, 1):
        where = "PostgreSQL" if "://" in target["to"] else target["to"]  # It may hold a password.
        try:
            with at_work(task.options.db):
                written |= export(into, db=result.connection, **target)
            outcomes.append(f"  Export {number}, to {where}, succeeded.")
        except Exception as error:
            errors.append(error)
            outcomes.append(f"  Export {number}, to {where}, failed. {cause(error)}")
    if not errors:
        return written
    retry = f'  Retry with "sqlmine export {into} --db DB --to TARGET".'
    if "changes" in result.tables:
        retry += f" Running the job again would reset {result.run.name}_changes."
    lines = ["Its tables are written, but `export` failed.", *outcomes, retry]
    failure = ExportFailed("\n".join(lines))
    failure.exit_status = exit_status(errors)
    run = runlog.Run(
        name=result.run.name,
        verb="export",
        started_at=started_at,
        source=into,
        options=json.dumps({"run_id": result.run.run_id}),
    )
    run.finish("failed", str(failure))
    with suppress(SqlmineError), Workspace(WarehouseOptions(db=result.connection)) as work:
        runlog.append(work, resolve(work, into), run)
    raise failure


def cause(error: Exception) -> str:
    return str(error) if isinstance(error, SqlmineError) else f"{type(error).__name__}: {error}"


def exit_status(errors: list[Exception]) -> int:
    """2 if only input or options were at fault, and otherwise 1."""
    return min((getattr(error, "exit_status", 1) for error in errors), default=1)
