"""What the commands that read earlier results share."""

import click

from sqlmine.cli.verbs import default_database

database_option = click.option(
    "--db",
    metavar="PATH",
    default=default_database,
    help="The DuckDB database, which is only read. Default: $SQLMINE_DB, else warehouse.duckdb.",
)
