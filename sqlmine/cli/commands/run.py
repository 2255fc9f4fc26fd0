"""sqlmine run."""

from dataclasses import replace
from functools import partial

import click

from sqlmine.catalog.runlog import Run
from sqlmine.cli.progress import watch
from sqlmine.cli.summary import say, summary
from sqlmine.errors import InputError, SqlmineError, counted
from sqlmine.jobs.exports import export_all
from sqlmine.jobs.file import read_jobs
from sqlmine.jobs.plan import Task
from sqlmine.jobs.runner import pick, run_plan
from sqlmine.options.warehouse import WarehouseOptions


@click.command("run", short_help="Run the jobs of a jobs file.")
@click.argument("file")
@click.option("--select", multiple=True, metavar="JOB", help="Run only this job. May repeat.")
@click.option("--var", multiple=True, metavar="NAME=VALUE", help="Set ${NAME}. May repeat.")
@click.option("--db", metavar="PATH", help="In place of the file's top-level db.")
@click.option("--wait", metavar="N", help="The seconds to wait for a lock, in place of each job's.")
@click.option("--check", is_flag=True, help="Check the file and list its jobs in order; run none.")
def command(
    file: str,
    select: tuple[str, ...],
    var: tuple[str, ...],
    db: str | None,
    wait: str | None,
    check: bool,
) -> None:
    """Check FILE, a TOML file of jobs, then run them in the order that their sources imply."""
    if not all("=" in each for each in var):
        raise InputError("--var takes NAME=VALUE, such as --var since=2025-01-01.")
    seconds = None if wait is None else WarehouseOptions.parse({"wait": wait}).wait
    try:
        given = {key: value for key, _, value in (each.partition("=") for each in var)}
        plan = pick(read_jobs(file, given, db), select or None)
        if check:
            say("\n".join(plan), err=False)
        else:
            finished = run_plan(plan, partial(_run_aloud, wait=seconds))
            say(f"Finished {counted(len(finished), 'job')}.")
    except SqlmineError as error:
        # Here an option is a key of the file, so it is not shown as a flag.
        say(f"Error: {error}")
        raise click.exceptions.Exit(error.exit_status) from None


def _run_aloud(task: Task, wait: int | None) -> Run:
    options = task.options if wait is None else replace(task.options, wait=wait)
    say(f"Job {task.name}: {task.verb.name}")
    with watch() as observer:
        result = task.verb.execute(task.source, options, observer)
    with result:
        say("\n".join(f"  {line}" for line in summary(result, options.db)))
        for written, row_count in export_all(task, result).items():
            say(f"  Exported {written} ({counted(row_count, 'row')}).")
    return result.run
