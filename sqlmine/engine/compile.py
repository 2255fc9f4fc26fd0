"""The decorators that mark loops for numba, and the types and instructions that loops may use.

Marked loops become machine code when the package is built: see machine/. A loop names another, or
a constant, by its bare name, never as `module.name`.
"""

from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Annotated, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

# A kernel is compiled for the types in its annotations: int, float, bool, these arrays, and tuples
# or NamedTuples of them. An array is contiguous, and has one dimension unless a number follows.
Bools = Annotated[NDArray[Any], np.bool_]
Int8s = Annotated[NDArray[Any], np.int8]
Int32s = Annotated[NDArray[Any], np.int32]
Int64s = Annotated[NDArray[Any], np.int64]
UInt8s = Annotated[NDArray[Any], np.uint8]
UInt32s = Annotated[NDArray[Any], np.uint32]
UInt64s = Annotated[NDArray[Any], np.uint64]
Floats = Annotated[NDArray[Any], np.float64]
Int32Rows = Annotated[Int32s, 2]
Int64Rows = Annotated[Int64s, 2]
UInt64Rows = Annotated[UInt64s, 2]
FloatRows = Annotated[Floats, 2]

# Casts within a kernel. numba never mixes the two: their sum would be a float.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


def kernel(function: F) -> F:
    """A function that Python calls. Other threads run meanwhile."""

    @wraps(_mark(function))
    def call(*arguments: Any) -> Any:
        from sqlmine.engine.machine.calling import loaded

        return loaded(cast(FunctionType, function))(arguments)

    return cast(F, call)


def helper(function: F) -> F:
    """A function that only kernels call."""
    return _mark(function)


def inlined(function: F) -> F:
    """A small helper, which would otherwise compile once for each mix of argument types."""
    return _mark(function, inline="always")


def allocating(function: F) -> F:
    """Goes under `@kernel` or `@helper`, if the function makes arrays or lists, or returns them."""
    return _mark(function, _nrt=True)


def _mark(function: F, **flags: object) -> F:
    vars(function)["numba_flags"] = getattr(function, "numba_flags", {}) | flags
    return function


# The instructions. Each body says what one does; machine/compiling.py has the code, by that name.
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
