"""The commands that are not verbs."""

import shlex
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from sqlmine.catalog.runlog import Run
from sqlmine.cli.progress import watch
from sqlmine.cli.rows import View
from sqlmine.cli.summary import say, summary
from sqlmine.cli.text import inert
from sqlmine.cli.verbs import parameter, run_verb
from sqlmine.demo import create_shop
from sqlmine.engine.connect import default_database
from sqlmine.errors import InputError, SqlmineError, counted
from sqlmine.integrations import export
from sqlmine.jobs.exports import export_all
from sqlmine.jobs.file import read_jobs
from sqlmine.jobs.plan import Task
from sqlmine.jobs.runner import pick, run_plan
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.reporting import report
from sqlmine.verbs import VERBS

_STORED = [  # Of the commands that read earlier results.
    click.Option(
        ["--db"],
        metavar="PATH",
        default=default_database,
        help="The DuckDB database to read. Default: $SQLMINE_DB, else warehouse.duckdb.",
    ),
    parameter(WarehouseOptions.declared()["wait"]),
]


@click.command("demo")
@click.option("--db", default="demo.duckdb", metavar="PATH", help="Default: demo.duckdb.")
def _demo(db: str) -> None:
    """Generate a year of a grocer's orders, mine them, and write a report."""
    path = inert(shlex.quote(db))
    click.echo(f"Generating a grocer's order_lines and products in {path}, then running:", err=True)
    create_shop(db)
    line = f"sqlmine rules order_lines --basket order_id --item product --db {path} --into shop"
    click.echo(f"\n  {line}\n", err=True)
    values = {"basket": "order_id", "item": "product", "db": db, "into": "shop"}
    run_verb(VERBS["rules"], "order_lines", values, View())
    if not db.startswith(":memory:"):
        page = report("shop", output=Path(db).with_name(f"{Path(db).stem}-report.html"), db=db)
        click.echo(inert(f"Wrote a report to {page}. Open it in a browser."), err=True)


@click.command(
    "export", params=[*_STORED], short_help="Copy results to Parquet, CSV or PostgreSQL."
)
@click.argument("name")
@click.option("--to", required=True, metavar="TARGET", help="A folder or a postgresql:// address.")
@click.option("--format", metavar="parquet|csv", help="For a folder. Default: parquet.")
def _export(name: str, **options: Any) -> None:
    """Copy every table under NAME, the --into of an earlier run, to Parquet, CSV or PostgreSQL."""
    for written, row_count in export(name, **options).items():
        click.echo(inert(f"Wrote {written} ({counted(row_count, 'row')})."), err=True)


@click.command("report", params=[*_STORED], short_help="Write results as one offline HTML page.")
@click.argument("name")
@click.option("--output", required=True, metavar="FILE", help="The page, such as report.html.")
def _report(name: str, output: str, **database: Any) -> None:
    """Write the results under NAME, the --into of an earlier run, as one offline HTML page."""
    click.echo(inert(f"Wrote {report(name, output=output, **database)}."), err=True)


@click.command("run", short_help="Run the jobs of a jobs file.")
@click.argument("file")
@click.option("--select", multiple=True, metavar="JOB", help="Run only this job. May repeat.")
@click.option("--var", multiple=True, metavar="NAME=VALUE", help="Set ${NAME}. May repeat.")
@click.option("--db", metavar="PATH", help="In place of the file's top-level db.")
@click.option("--wait", metavar="N", help="The seconds to wait for a lock, in place of each job's.")
@click.option("--check", is_flag=True, help="Check the file and list its jobs in order; run none.")
def _run(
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


COMMANDS = {str(each.name): each for each in (_demo, _export, _report, _run)}
