"""sqlmine export."""

from typing import Any

import click

from sqlmine.cli.stored import PARAMETERS
from sqlmine.cli.text import inert
from sqlmine.errors import counted
from sqlmine.integrations import export


@click.command(
    "export", params=[*PARAMETERS], short_help="Copy results to Parquet, CSV or PostgreSQL."
)
@click.argument("name")
@click.option("--to", required=True, metavar="TARGET", help="A folder or a postgresql:// address.")
@click.option("--format", metavar="parquet|csv", help="For a folder. Default: parquet.")
def command(name: str, **options: Any) -> None:
    """Copy every table under NAME, the --into of an earlier run, to Parquet, CSV or PostgreSQL."""
    for written, row_count in export(name, **options).items():
        click.echo(inert(f"Wrote {written} ({counted(row_count, 'row')})."), err=True)
