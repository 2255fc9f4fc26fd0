"""Running the counting loops: in plain Python while the job is small, else compiled."""

import sys
from collections.abc import Callable
from typing import Any

from sqlmine.engine.observer import Observer

_SMALL_JOB = 2_000_000  # Events scanned, at worst. Python takes about as long as loading numba.
_SCAN_OVERHEAD = 30  # In events.


class Runner:
    def __init__(self, observer: Observer) -> None:
        self._observer, self._effort = observer, 0

    def expect(self, scans: int, events: int) -> None:
        self._effort += scans * (events + _SCAN_OVERHEAD)

    @property
    def is_compiled(self) -> bool:
        return self._effort > _SMALL_JOB or _is_loaded()

    def __call__(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self.is_compiled:
            if not _is_loaded():
                self._observer.stage("Loading the compiled counter")
            from sqlmine.engine.compile import compiled

            function = compiled(function)
        return function(*arguments)


def _is_loaded() -> bool:
    compiled = getattr(sys.modules.get("sqlmine.engine.compile"), "compiled", None)
    return bool(compiled and compiled.cache_info().currsize)
