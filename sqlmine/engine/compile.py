"""The decorators that mark loops for numba, and the processor instructions that loops may use.

Marking costs nothing: numba is loaded, by `jit.py`, when a kernel is first called. A loop calls
another by its bare name, never as `module.name`.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from sqlmine.engine import loops

F = TypeVar("F", bound=Callable[..., Any])

# Casts within a kernel. numba never mixes the two: their sum would be a float.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


def kernel(function: F) -> F:
    """A function that Python calls. Its compiled code is kept for later processes."""

    @wraps(_mark(function))
    def call(*arguments: Any, **named: Any) -> Any:
        if loops.is_interpreting():
            return function(*arguments, **named)
        from sqlmine.engine import jit

        loops.LOADED.add(function.__module__)
        return jit.dispatcher(call)(*arguments, **named)

    return cast(F, call)


def helper(function: F) -> F:
    """A function that only kernels call."""
    return _mark(function, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def inlined(function: F) -> F:
    """A small helper, which would otherwise compile once for each mix of argument types."""
    return _mark(function, inline="always")


def allocating(function: F) -> F:
    """Goes under `@kernel` or `@helper`, if the function makes or returns arrays or lists."""
    return _mark(function, _nrt=True)


def _mark(function: F, **flags: object) -> F:
    vars(function)["numba_flags"] = getattr(function, "numba_flags", {}) | flags
    return function


# The instructions. Each body says what one does; `jit.py` has the machine code, by the same name.
@_mark
def lowest_bit(word: Any) -> int:
    """The position of the lowest bit that is set in a 64-bit word, or 64."""
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


@_mark
def popcount(word: Any) -> int:
    return int(word).bit_count()


@_mark
def prefetch(array: Any, index: int) -> None:
    """Tell the processor that `array[index]` will be read soon."""
