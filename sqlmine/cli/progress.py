"""Showing a run as it goes, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from sqlmine.cli.text import inert
from sqlmine.engine.observer import Level, Observer
from sqlmine.errors import counted, redact


class _SqlPrinter(Observer):
    def statement(self, sql: str) -> None:
        lines = redact(sql).strip().rstrip(";").split("\n")
        click.echo("\n".join(inert(line) for line in lines) + ";\n", err=True)


class _Progress(Observer):
    def __init__(self, show_stage: Callable[[str], None], show_line: Callable[[str], None]) -> None:
        self._show_stage, self._show_line = show_stage, show_line
        self._size = 0

    def stage(self, doing: str) -> None:
        self._show_stage(doing)

    def level(self, level: Level) -> None:
        if level.size <= self._size:
            self._show_line("Again, at another threshold or by another miner:")
        self._size = level.size
        line = f"Size {level.size}: {level.frequent:,} frequent"
        if level.candidates is not None:
            line += f" of {counted(level.candidates, 'candidate')}"
        if level.pruned:
            line += f", {level.pruned:,} pruned"
        self._show_line(line + (f" ({level.seconds:.2f} s)" if level.seconds else ""))


@contextmanager
def watch(*, show_sql: bool = False) -> Iterator[Observer]:
    if show_sql or not sys.stderr.isatty():
        yield _SqlPrinter() if show_sql else Observer()
        return
    from rich.console import Console

    console = Console(stderr=True, highlight=False, markup=False)
    with console.status("Starting") as status:
        yield _Progress(status.update, lambda line: console.print(line, style="dim"))
