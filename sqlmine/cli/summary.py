"""The summary of a run, on standard error."""

import json

import click

from sqlmine.catalog.display import unit
from sqlmine.catalog.publish import UNCHANGED
from sqlmine.catalog.result import Result
from sqlmine.cli.text import for_terminal, inert
from sqlmine.errors import counted


def print_summary(result: Result, database: str, shown: str | None = None) -> None:
    lines = [*([shown] if shown else []), *summary(result, database)]
    click.echo(for_terminal("\n".join(lines)), err=True)


def say(message: str, *, err: bool = True) -> None:
    """Print a message whose options stay as they are written."""
    click.echo("\n".join(map(inert, message.split("\n"))), err=err)


def summary(result: Result, database: str) -> list[str]:
    run = result.run
    lines = []
    if run.basket_count is not None:
        n, items = counted(run.basket_count, unit(run.verb)), counted(run.item_count or 0, "item")
        lines.append(f"N = {n}, {items}, from {counted(run.rows_read or 0, 'row')}.")
    lines += [f"Skipped {counted(rows, 'row')} {why}." for why, rows in run.skipped.items()]
    options = json.loads(run.options)
    is_share_of_n = "by" not in options and options.get("counting", "cobj") == "cobj"
    if run.min_count and run.basket_count and is_share_of_n:
        support = 100 * run.min_count / run.basket_count
        lines.append(f"Threshold: a count of {run.min_count:,}, a support of {support:.3g}%.")
    lines += run.notes
    tables = ", ".join(
        table.parts[-1] + (f" ({run.row_counts[kind]:,})" if kind in run.row_counts else "")
        for kind, table in result.tables.items()
    )
    if UNCHANGED in run.notes:
        return [*lines, f"Checked {tables} in {database} in {run.seconds:.1f} s."]
    by = f" by {run.algorithm}" if run.algorithm else ""
    lines.append(f"Wrote {tables} to {database} in {run.seconds:.1f} s{by}.")
    return lines
