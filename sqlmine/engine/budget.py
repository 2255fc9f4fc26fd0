"""How a run's threads and memory are shared between DuckDB and compiled code."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlmine.errors import InputError
from sqlmine.options.kinds import byte_count
from sqlmine.options.warehouse import WarehouseOptions

_LEAST_BYTES = 5_000_000
_INTERPRETER_BYTES = 300_000_000  # Python, its libraries, and what DuckDB does not count.
_WORKING_BYTES = 150_000_000  # A small limit keeps this much for the work itself.
_THREAD_BYTES = 64_000_000  # With less for each thread, DuckDB cannot spill.
_MOST_THREADS = max(2 * (os.cpu_count() or 1), 8)

Change = Callable[[str, object, object], None]  # A setting, its value, and the one to go back to.


@dataclass
class Budget:
    memory: int  # Bytes, for DuckDB and compiled code together.
    threads: int
    withhold: Callable[[int], None] | None = None  # Lowers DuckDB's limit by so many bytes.
    _lent: int = 0
    reserved: int = 0  # Taken out of `memory` by `reserve`.

    @property
    def spare(self) -> int:
        """The bytes that compiled code may hold."""
        return self.memory // 2

    def reserve(self, size: int) -> None:
        """For the rest of the run, leave room for a large library. Asking again adds nothing."""
        size = min(size, (self.memory - _WORKING_BYTES) // 2)
        if self.withhold and not self.reserved and size >= self.memory // 16:
            self.reserved = size
            self.memory -= size
            self.withhold(self._lent)

    @contextmanager
    def lending(self, size: int) -> Iterator[None]:
        """Take these bytes from DuckDB's limit, so that it spills to make room for them."""
        before = self._lent
        try:
            if size >= self.memory // 16:
                self._lend(min(before + size, self.spare))
            yield
        finally:
            self._lend(before)

    def _lend(self, size: int) -> None:
        if self.withhold and size != self._lent:
            self._lent = size
            self.withhold(size)


def allot(options: WarehouseOptions, threads: int, memory: str, change: Change | None) -> Budget:
    """`threads` and `memory` are DuckDB's settings. Without `change`, they stay as they are."""
    given = options.memory_limit
    wanted = min(options.threads, _MOST_THREADS) if options.threads else threads
    budget = Budget(given or byte_count(memory), wanted)
    if not change:
        return budget
    # DuckDB shows 18.8 GiB rounded down, and would take that very text for 18.7.
    before = usual = memory.replace(" ", "01 ")
    if given:
        if given < _LEAST_BYTES:
            raise InputError(
                f"`memory_limit` is too small to start, at {given:,} bytes. Give 100MB or more."
            )
        budget.memory = max(given - _INTERPRETER_BYTES, min(given, _WORKING_BYTES))
        budget.threads = min(wanted, max(budget.memory // _THREAD_BYTES, 2))
        usual = f"{budget.memory}B"
        change("memory_limit", usual, before)
    if budget.threads != threads:
        change("threads", budget.threads, threads)
    budget.withhold = lambda size: change(
        "memory_limit", f"{budget.memory - size}B" if size or budget.reserved else usual, before
    )
    return budget
