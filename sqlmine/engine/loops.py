"""For loops that run as plain Python in a small job, and through `compile.compiled` in a large one.

Nothing here loads numba.
"""

from collections.abc import Callable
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
