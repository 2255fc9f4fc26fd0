"""Running the counting loops: in plain Python while the job is small, else compiled."""

import sys
from collections.abc import Callable
from typing import Any

from sqlmine.engine.observer import Observer

_SMALL_JOB = 2_000_000  # Events scanned, at worst. Python takes about as long as loading numba.
_SCAN_OVERHEAD = 30  # In events.
_COMPILED = "sqlmine.sequential.counting.compiled"


class Runner:
    def __init__(self, observer: Observer) -> None:
        self._observer, self._effort = observer, 0

    def expect(self, scans: int, events: int) -> None:
        self._effort += scans * (events + _SCAN_OVERHEAD)

    @property
    def is_compiled(self) -> bool:
        return self._effort > _SMALL_JOB or _COMPILED in sys.modules

    def __call__(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self.is_compiled:
            if _COMPILED not in sys.modules:
                self._observer.stage("Loading the compiled counter")
            from sqlmine.sequential.counting.compiled import kernel

            function = kernel(function)
        return function(*arguments)
