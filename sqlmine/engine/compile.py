"""The decorators that mark loops for numba, and the processor instructions that loops may use.

Marking costs nothing: numba is loaded, by `jit.py`, when a kernel is first called. A loop calls
another by its bare name, never as `module.name`.
"""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from sqlmine.engine import loops

F = TypeVar("F", bound=Callable[..., Any])

# Casts within a kernel. numba never mixes the two: their sum would be a float.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function = function

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        function = self._function if loops.is_interpreting() else self._dispatcher()
        return function(*arguments, **named)

    def __getattr__(self, name: str) -> Any:
        """numba's own attributes, such as `signatures`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._dispatcher(), name)

    def _dispatcher(self) -> Any:
        from sqlmine.engine import jit

        loops.LOADED.add(self._function.__module__)
        return jit.dispatcher(self)


def kernel(function: F) -> F:
    """A function that Python calls. Its compiled code is kept for later processes."""
    return cast(F, _Kernel(_mark(function, "kernel")))


def helper(function: F) -> F:
    """A function that only kernels call."""
    return _mark(function, "helper", no_cpython_wrapper=True, no_cfunc_wrapper=True)


def inlined(function: F) -> F:
    """A small helper, which would otherwise compile once for each mix of argument types."""
    return _mark(function, "helper", inline="always")


def allocating(function: F) -> F:
    """Goes under `@kernel` or `@helper`, if the function makes or returns arrays or lists."""
    return _mark(function, "helper", _nrt=True)


def _instruction(function: F) -> F:
    """The body says what it does. `jit.py` has the machine code, under the same name."""
    return _mark(function, "instruction")


def _mark(function: F, role: str, **flags: object) -> F:
    vars(function).update(role=role, numba_flags=getattr(function, "numba_flags", {}) | flags)
    return function


@_instruction
def lowest_bit(word: Any) -> int:
    """The position of the lowest bit that is set in a 64-bit word, or 64."""
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


@_instruction
def popcount(word: Any) -> int:
    return int(word).bit_count()


@_instruction
def prefetch(array: Any, index: int) -> None:
    """Tell the processor that `array[index]` will be read soon."""
