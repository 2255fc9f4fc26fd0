"""sqlmine report."""

from typing import Any

import click

from sqlmine.cli.stored import PARAMETERS
from sqlmine.cli.text import inert
from sqlmine.reporting import report


@click.command("report", params=[*PARAMETERS], short_help="Write results as one offline HTML page.")
@click.argument("name")
@click.option("--output", required=True, metavar="FILE", help="The page, such as report.html.")
def command(name: str, output: str, **database: Any) -> None:
    """Write the results under NAME, the --into of an earlier run, as one offline HTML page."""
    click.echo(inert(f"Wrote {report(name, output=output, **database)}."), err=True)
