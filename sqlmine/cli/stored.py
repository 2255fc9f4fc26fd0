"""What the commands that read earlier results share."""

import click

from sqlmine.cli.verbs import parameter
from sqlmine.engine.connect import default_database
from sqlmine.options.warehouse import WarehouseOptions

PARAMETERS = [
    click.Option(
        ["--db"],
        metavar="PATH",
        default=default_database,
        help="The DuckDB database to read. Default: $SQLMINE_DB, else warehouse.duckdb.",
    ),
    parameter(WarehouseOptions.declared()["wait"]),
]
