"""How a run's threads and memory are shared between DuckDB and compiled code."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlmine.errors import InputError
from sqlmine.options.kinds import byte_count
from sqlmine.options.warehouse import WarehouseOptions

_LEAST_BYTES = 5_000_000
_INTERPRETER_BYTES = 300_000_000  # Python, its libraries, and what DuckDB does not count.
_WORKING_BYTES = 150_000_000  # A small limit keeps this much for the work itself.
_THREAD_BYTES = 64_000_000  # With less for each thread, DuckDB cannot spill.
_MOST_THREADS = max(2 * (os.cpu_count() or 1), 8)

Change = Callable[[str, object, object], None]  # A setting, its value, and the one to go back to.


class Limits:
    """`threads` and `memory` are DuckDB's settings. Without `change`, they stay as they are."""

    def __init__(
        self, options: WarehouseOptions, threads: int, memory: str, change: Change | None
    ) -> None:
        given = options.memory_limit
        self.threads = min(options.threads, _MOST_THREADS) if options.threads else threads
        self.memory = given or byte_count(memory)
        self._change, self._lent = change, 0
        # DuckDB shows 18.8 GiB rounded down, and would take that very text for 18.7.
        self._before = self._usual = memory.replace(" ", "01 ")
        if not change:
            return
        if given:
            if given < _LEAST_BYTES:
                raise InputError(
                    f"`memory_limit` is too small to start, at {given:,} bytes. Give 100MB or more."
                )
            self.memory = max(given - _INTERPRETER_BYTES, min(given, _WORKING_BYTES))
            self.threads = min(self.threads, max(self.memory // _THREAD_BYTES, 2))
            self._usual = f"{self.memory}B"
            change("memory_limit", self._usual, self._before)
        if self.threads != threads:
            change("threads", self.threads, threads)

    @property
    def spare(self) -> int:
        """The bytes that compiled code may hold."""
        return self.memory // 2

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
        if self._change and size != self._lent:
            self._lent = size
            left = f"{self.memory - size}B" if size else self._usual
            self._change("memory_limit", left, self._before)
