"""Running a jobs file."""

import os
from collections.abc import Callable, Mapping, Sequence

from sqlmine.catalog.runlog import Run
from sqlmine.errors import SqlmineError, counted, listing
from sqlmine.jobs.exports import ExportFailed, cause, exit_status, export_all
from sqlmine.jobs.file import read_jobs
from sqlmine.jobs.plan import Schedule, Task, check_jobs
from sqlmine.options.kinds import Database


class JobsFailed(SqlmineError):
    """Every job that could run has run. `runs` holds those that finished, `errors` the rest."""

    def __init__(self, runs: dict[str, Run], errors: dict[str, Exception]) -> None:
        total = counted(len(runs) + len(errors), "job")
        causes = (f"{job}: {cause(error)}" for job, error in errors.items())
        super().__init__("\n".join([f"{len(errors)} of {total} did not finish.", *causes]))
        self.runs, self.errors = runs, errors
        failures = [error for error in errors.values() if not isinstance(error, Skipped)]
        self.exit_status = exit_status(failures)


class Skipped(SqlmineError):
    """A job that this one waits for did not finish."""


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
        db: A path or an open connection, in place of the file's top-level `db`.
    """
    return run_plan(pick(read_jobs(file, vars or {}, db), select), _mine_and_export)


def pick(plan: Schedule, select: str | Sequence[str] | None) -> Schedule:
    if select is None:
        return plan
    named = [select] if isinstance(select, str) else list(select)
    check_jobs(named, list(plan), "`select`")
    return {job: entry for job, entry in plan.items() if job in named}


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
