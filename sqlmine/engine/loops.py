"""For loops that run as plain Python in a small job, and through `compile.compiled` in a large one.

Nothing here loads numba.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
NON_ALLOCATING: set[Callable[..., Any]] = set()


def allocates_nothing(function: F) -> F:
    """Compiled, it then does without reference counts, which would be paid on every call."""
    NON_ALLOCATING.add(function)
    return function


def lowest_bit(word: Any) -> int:
    """Its position in a 64-bit word, or 64. Compiled, this is one instruction."""
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


def is_loaded() -> bool:
    """Whether this process has started numba for sqlmine's kernels."""
    return "sqlmine.engine.compile" in sys.modules


def is_cached() -> bool:
    """Whether numba has kept kernels: where it is told to, beside them, or for the user."""
    told = os.environ.get("NUMBA_CACHE_DIR")
    folders = (
        [Path(told)] if told else [Path(__file__).parents[1], Path("~/.cache/numba").expanduser()]
    )
    index = f"kernels.*.py{sys.version_info.major}{sys.version_info.minor}.nbi"
    return any(next(folder.rglob(index), None) for folder in folders)
