"""The command group, how each way of ending looks, and the commands that are not verbs.

Each of those imports what it needs as it runs, so that it costs the other commands nothing.
"""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import sqlmine
from sqlmine.catalog.runlog import Run
from sqlmine.cli.messages import inert, say, summary, with_flags
from sqlmine.cli.progress import watch
from sqlmine.cli.verbs import VerbCommand, parameter
from sqlmine.databases.address import is_elsewhere
from sqlmine.engine.connect import default_database
from sqlmine.errors import InputError, SqlmineError, counted
from sqlmine.options.places import is_address
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.verbs import VERBS

_STORED = [  # Of the commands that read earlier results.
    click.Option(
        ["--db"],
        metavar="PATH",
        default=default_database,
        help="The file or address to read. Default: $SQLMINE_DB, else warehouse.duckdb.",
    ),
    parameter(WarehouseOptions.declared()["wait"]),
]


@contextmanager
def _masking(words: list[str]) -> Iterator[None]:
    """click's errors repeat the command's words, and an address among them may hold a password."""
    try:
        yield
    except click.UsageError as error:
        message = error.format_message()
        values = (re.sub(r"^--[\w-]+=", "", word) for word in words)
        for address in sorted(filter(is_address, values), key=len, reverse=True):
            for spelling in (repr(address)[1:-1], address):
                message = message.replace(spelling, "***")
        if message == error.format_message():
            raise
        hint = "*** hides an address. A database goes after --db."
        raise click.UsageError(f"{message}\n{hint}", error.ctx) from None


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*VERBS, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return VerbCommand(VERBS[cmd_name]) if cmd_name in VERBS else self.commands.get(cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.obj = list(args)
        with _masking(ctx.obj):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with _masking(ctx.obj):
                return super().invoke(ctx)
        except SqlmineError as error:
            in_a_file = ctx.invoked_subcommand == "run"  # There an option is a key, not a flag.
            say(f"Error: {error if in_a_file else with_flags(str(error))}")
            ctx.exit(error.exit_status)
        except KeyboardInterrupt:
            say("Interrupted. The tables are whole.")
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(sqlmine.__version__, prog_name="sqlmine")
def app() -> None:
    """Pattern mining that lives in the warehouse. Try: sqlmine demo"""


@app.command(short_help="Generate a shop, mine it and write a report.")
@click.option("--db", default="demo.duckdb", metavar="PATH", help="Default: demo.duckdb.")
def demo(db: str) -> None:
    """Generate a year of a grocer's orders, mine them, and write a report."""
    from sqlmine.demo import create_shop

    if is_elsewhere(WarehouseOptions.parse({"db": db}).db):
        raise InputError("The demo's shop is made in DuckDB. Give `db` a file such as demo.duckdb.")
    path = shlex.quote(db)
    say(f"Generating a grocer's order_lines and products in {inert(path)}, then running:")
    create_shop(db)
    line = f"order_lines --basket order_id --item product --db {path} --into shop"
    say(f"\n  sqlmine rules {inert(line)}\n")
    rules = VerbCommand(VERBS["rules"])
    rules.invoke(rules.make_context("rules", shlex.split(line)))
    if not db.startswith(":memory:"):
        output = Path(db).with_name(f"{Path(db).stem}-report.html")
        page = sqlmine.report("shop", output=output, db=db)
        say(inert(f"Wrote a report to {page}. Open it in a browser."))


@app.command(params=[*_STORED], short_help="Copy results to Parquet, CSV or another database.")
@click.argument("name")
@click.option(
    "--to", required=True, metavar="TARGET", help="A folder, here or at s3://, or a database."
)
@click.option("--format", metavar="parquet|csv", help="For a folder. Default: parquet.")
def export(name: str, **options: Any) -> None:
    """Copy every table under NAME, the --into of an earlier run, to files or another database."""
    for written, row_count in sqlmine.export(name, **options).items():
        say(inert(f"Wrote {written} ({counted(row_count, 'row')})."))


@app.command(params=[*_STORED], short_help="Write results as one offline HTML page.")
@click.argument("name")
@click.option("--output", required=True, metavar="FILE", help="The page, such as report.html.")
def report(name: str, **options: Any) -> None:
    """Write the results under NAME, the --into of an earlier run, as one offline HTML page."""
    say(inert(f"Wrote {sqlmine.report(name, **options)}."))


@app.command(short_help="Run the jobs of a jobs file.")
@click.argument("file")
@click.option("--select", multiple=True, metavar="JOB", help="Run only this job. May repeat.")
@click.option("--var", multiple=True, metavar="NAME=VALUE", help="Set ${NAME}. May repeat.")
@click.option("--db", metavar="PATH", help="In place of the file's top-level db.")
@click.option("--wait", metavar="N", help="The seconds to wait for a lock, in place of each job's.")
@click.option("--check", is_flag=True, help="Check the file and list its jobs in order; run none.")
def run(
    file: str,
    select: tuple[str, ...],
    var: tuple[str, ...],
    db: str | None,
    wait: str | None,
    check: bool,
) -> None:
    """Check FILE, a TOML file of jobs, then run them in the order that their sources imply."""
    from sqlmine.jobs.file import read_jobs
    from sqlmine.jobs.plan import Task
    from sqlmine.jobs.runner import export_all, run_plan

    def run_aloud(task: Task) -> Run:
        options = task.options if seconds is None else replace(task.options, wait=seconds)
        say(f"Job {task.name}: {task.verb.name}")
        with watch() as observer:
            result = task.verb.execute(task.source, options, observer)
        with result:
            say("\n".join(f"  {line}" for line in summary(result, options.db)))
            for written, row_count in export_all(task, result).items():
                say(f"  Exported {written} ({counted(row_count, 'row')}).")
        return result.run

    if not all("=" in each for each in var):
        raise InputError("--var takes NAME=VALUE, such as --var since=2025-01-01.")
    seconds = WarehouseOptions.parse({"wait": wait}).wait
    plan = read_jobs(file, dict(each.split("=", 1) for each in var), db, select or None)
    if check:
        say("\n".join(plan), err=False)
    else:
        say(f"Finished {counted(len(run_plan(plan, run_aloud)), 'job')}.")
