"""sqlmine demo."""

import shlex
from pathlib import Path

import click

from sqlmine.cli.rows import View
from sqlmine.cli.text import inert
from sqlmine.cli.verbs import run_verb
from sqlmine.demo import create_shop
from sqlmine.reporting import report
from sqlmine.verbs import VERBS


@click.command("demo")
@click.option("--db", default="demo.duckdb", metavar="PATH", help="Default: demo.duckdb.")
def command(db: str) -> None:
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
