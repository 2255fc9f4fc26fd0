"""Whether compiled loops are ready, and running them as plain Python while a job is small.

Nothing here loads numba or numpy, so the planner's callers can ask for free.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

LOADED: set[str] = set()  # The modules whose kernels this process has handed to numba.
# The steps that are left for plain Python, and whom to tell when there are none.
_allowance: ContextVar[tuple[float, Callable[[], None]]] = ContextVar(
    "allowance", default=(0, lambda: None)
)


def is_loaded(package: str = "sqlmine") -> bool:
    """Whether this process has run a compiled kernel of this package."""
    return any(module.startswith(package) for module in tuple(LOADED))


def is_cached(file: str = "kernels") -> bool:
    """Whether numba has kept the kernels of `file`.py: where told, beside it, or for the user."""
    told = os.environ.get("NUMBA_CACHE_DIR")
    folders = (
        [Path(told)] if told else [Path(__file__).parents[1], Path("~/.cache/numba").expanduser()]
    )
    index = f"{file}.*.py{sys.version_info.major}{sys.version_info.minor}.nbi"
    return any(next(folder.rglob(index), None) for folder in folders)


@contextmanager
def interpreting(steps: float, on_handover: Callable[[], None] = lambda: None) -> Iterator[None]:
    """In here, this thread's kernels run as plain Python until `expect` has used up the steps."""
    before = _allowance.set((steps, on_handover))
    try:
        yield
    finally:
        _allowance.reset(before)


def expect(steps: float) -> None:
    """Say that kernels are about to take so many turns of their inner loops, at worst."""
    left, on_handover = _allowance.get()
    _allowance.set((left - steps, on_handover))
    if 0 < left <= steps:
        on_handover()


def is_interpreting() -> bool:
    return _allowance.get()[0] > 0
