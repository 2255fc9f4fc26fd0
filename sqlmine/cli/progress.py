"""Showing a run as it goes, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from sqlmine.cli.messages import say
from sqlmine.engine.observer import Level, Observer
from sqlmine.errors import counted, redact


class _SqlPrinter(Observer):
    def statement(self, sql: str) -> None:
        say(redact(sql).strip().rstrip(";") + ";\n")


class _Progress(Observer):
    def __init__(self) -> None:
        from rich.console import Console

        self.status = Console(stderr=True, highlight=False, markup=False).status("Starting")
        self._size = 0

    def stage(self, doing: str) -> None:
        self.status.update(doing)

    def level(self, level: Level) -> None:
        line = f"Size {level.size}: {level.frequent:,} frequent"
        if level.size <= self._size:
            line = f"Again, at another threshold or by another miner:\n{line}"
        self._size = level.size
        if level.candidates is not None:
            line += f" of {counted(level.candidates, 'candidate')}"
        if level.pruned:
            line += f", {level.pruned:,} pruned"
        if level.seconds:
            line += f" ({level.seconds:.2f} s)"
        self.status.console.print(line, style="dim")


@contextmanager
def watch(*, show_sql: bool = False) -> Iterator[Observer]:
    if show_sql or not sys.stderr.isatty():
        yield _SqlPrinter() if show_sql else Observer()
        return
    progress = _Progress()
    with progress.status:
        yield progress
