"""Running the jobs of a file, and their exports."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from sqlmine.catalog import runlog
from sqlmine.catalog.destination import resolve
from sqlmine.catalog.result import Result
from sqlmine.catalog.runlog import Run
from sqlmine.databases.address import title_of
from sqlmine.engine.locks import at_work
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import SqlmineError, counted, listing
from sqlmine.integrations import export
from sqlmine.jobs.file import read_jobs
from sqlmine.jobs.plan import Schedule, Task
from sqlmine.options.kinds import Database
from sqlmine.options.warehouse import WarehouseOptions


class JobsFailed(SqlmineError):
    """Every job that could run has run. `runs` holds those that finished, `errors` the rest."""

    def __init__(self, runs: dict[str, Run], errors: dict[str, Exception]) -> None:
        total = counted(len(runs) + len(errors), "job")
        causes = (f"{job}: {_cause(error)}" for job, error in errors.items())
        super().__init__("\n".join([f"{len(errors)} of {total} did not finish.", *causes]))
        self.runs, self.errors = runs, errors
        failures = [error for error in errors.values() if not isinstance(error, Skipped)]
        self.exit_status = _exit_status(failures)


class Skipped(SqlmineError):
    """A job that this one waits for did not finish."""


class ExportFailed(SqlmineError):
    """The job's tables are new, but a copy of them is not."""


def run(
    file: str | os.PathLike[str],
    *,
    select: str | Sequence[str] | None = None,
    vars: Mapping[str, object] | None = None,
    db: "Database | None" = None,
) -> dict[str, Run]:
    """Check a whole jobs file, then run its jobs in the order that their sources imply.

    Returns each job's row of sqlmine_runs. If any fails, the unrelated jobs still run, and then
    `sqlmine.jobs.JobsFailed` is raised.

    Args:
        file: The jobs file, in TOML.
        select: Run only this job, or these.
        vars: A value for each ${name} in the file.
        db: A path, an address or an open connection, in place of the file's top-level `db`.
    """
    return run_plan(read_jobs(file, vars or {}, db, select), _mine_and_export)


def run_plan(plan: Schedule, do: Callable[[Task], Run]) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    errors: dict[str, Exception] = {}
    for job, (task, needs) in plan.items():
        failed = sorted(needs.keys() & errors.keys())
        if unmet := [j for j in failed if needs[j] or not isinstance(errors[j], ExportFailed)]:
            errors[job] = Skipped(f"Skipped, as it waits for {listing(unmet)}.")
            continue
        try:
            runs[job] = do(task)
        except Exception as error:  # Not even a fault of sqlmine's may stop the other jobs.
            errors[job] = error
    if errors:
        raise JobsFailed(runs, errors)
    return runs


def _mine_and_export(task: Task) -> Run:
    with task.verb.execute(task.source, task.options) as result:
        export_all(task, result)
    return result.run


def export_all(task: Task, result: Result) -> dict[str, int]:
    """Try every target. Returns the rows written, by file or table."""
    into, started_at = str(task.options.into), runlog.now()
    db = result._db or result.connection
    written: dict[str, int] = {}
    errors, outcomes = [], []
    for number, target in enumerate(task.exports, 1):
        where = title_of(target["to"])
        try:
            with at_work(None if result._db else task.options.db):
                written |= export(into, db=db, wait=task.options.wait, **target)
            outcomes.append(f"  Export {number}, to {where}, succeeded.")
        except Exception as error:
            errors.append(error)
            outcomes.append(f"  Export {number}, to {where}, failed. {_cause(error)}")
    if not errors:
        return written
    retry = f'  Retry with "sqlmine export {into} --db DB --to TARGET".'
    if "changes" in result.tables:
        retry += f" Running the job again would reset {result.run.name}_changes."
    lines = ["Its tables are written, but `export` failed.", *outcomes, retry]
    failure = ExportFailed("\n".join(lines))
    failure.exit_status = _exit_status(errors)
    run = runlog.Run(
        name=result.run.name,
        verb="export",
        started_at=started_at,
        source=into,
        options=json.dumps({"run_id": result.run.run_id}),
    )
    run.finish("failed", str(failure))
    with suppress(SqlmineError), Workspace(WarehouseOptions(db=result.connection)) as work:
        if result._db:
            from sqlmine.integrations.elsewhere import Elsewhere

            Elsewhere(task.options, work.observer).log(work, run)
        else:
            runlog.append(work, resolve(work, into), run)
    raise failure


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, SqlmineError) else f"{type(error).__name__}: {error}"


def _exit_status(errors: list[Exception]) -> int:
    """2 if only input or options were at fault, and otherwise 1."""
    return min((getattr(error, "exit_status", 1) for error in errors), default=1)
