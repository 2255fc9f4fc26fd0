"""Laying rows out in columns."""

import shutil
import sys
from collections.abc import Sequence

import click
from rich.cells import cell_len

Cells = Sequence[str]
_GAP = "  "


def print_table(headings: Cells, rows: Sequence[Cells], is_number: Sequence[bool]) -> None:
    """Only a table wider than the terminal goes to rich, which is slow to load and to lay out."""
    widths = [max(map(cell_len, column)) for column in zip(headings, *rows, strict=True)]
    width = sum(widths) + len(_GAP) * (len(widths) - 1)
    if sys.stdout.isatty() and width > shutil.get_terminal_size().columns:
        _print_wrapped(headings, rows, is_number)
        return

    def line(cells: Cells) -> str:
        spaces = (" " * (room - cell_len(cell)) for cell, room in zip(cells, widths, strict=True))
        sides = zip(cells, spaces, is_number, strict=True)
        return _GAP.join(space + cell if right else cell + space for cell, space, right in sides)

    click.secho(line(headings), bold=True)
    click.echo(("─" if sys.stdout.encoding.lower().startswith("utf") else "-") * width)
    click.echo("\n".join(map(line, rows)))


def _print_wrapped(headings: Cells, rows: Sequence[Cells], is_number: Sequence[bool]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    for heading, right in zip(headings, is_number, strict=True):
        table.add_column(
            Text(heading), justify="right" if right else "left", no_wrap=right, overflow="fold"
        )
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)
