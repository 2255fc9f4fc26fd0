"""How the kernels are compiled, and the processor instructions that numba lacks."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, overload, register_jitable

from sqlmine.engine.kernel_cache import kernel_cache
from sqlmine.engine.loops import NON_ALLOCATING, F, lowest_bit

LANES = 16

# Casts within a kernel. numba never mixes the two: their sum would be a float.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

# Kernels allocate nothing, so they can do without numba's reference counts, which are atomic
# and would be paid on every call.
_FLAGS = {"nogil": True, "error_model": "numpy", "_nrt": False}
_callable: set[Callable[..., Any]] = {lowest_bit}  # Plain functions that numba knows.


def kernel(function: F, *, allocates: bool = False) -> F:
    """A function that Python calls. Its compiled code is kept for later processes."""
    dispatcher = numba.njit(**_FLAGS | {"_nrt": allocates})(function)
    dispatcher._cache = kernel_cache(function, __name__)  # As cache=True would, with numba's own.
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """A function that only kernels call."""
    flags = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **_FLAGS}
    return cast(F, numba.njit(**flags)(function))


def inlined(function: F) -> F:
    """A small helper, which would otherwise compile once for each mix of argument types."""
    return cast(F, numba.njit(inline="always", **_FLAGS)(function))


@cache
def compiled(function: F) -> F:
    """The kernel of a plain function whose callees are plain too, and so also run without numba."""
    _make_callable(function)
    return kernel(function, allocates=True)


def _make_callable(function: Callable[..., Any]) -> None:
    """Let compiled code call the functions that this one's module has, and so on from those."""
    for each in function.__globals__.values():
        is_ours = inspect.isfunction(each) and each.__module__.startswith("sqlmine.")
        if is_ours and each not in _callable:
            _callable.add(each)
            register_jitable(error_model="numpy", _nrt=each not in NON_ALLOCATING)(each)
            _make_callable(each)


def _popcount(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # Read, keep, data.

    return numba.void(array, numba.intp), generate


def _insert(typing_context: Any, array: Any, source: Any, length: Any, new: Any, place: Any) -> Any:
    """Copy a sorted run of under LANES values, with one more in its place. It writes LANES."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        vector = ir.VectorType(context.get_value_type(array.dtype), LANES)
        order = ir.VectorType(cgutils.int32_t, LANES)
        compare = builder.icmp_signed if array.dtype.signed else builder.icmp_unsigned
        read, write = (
            builder.bitcast(builder.gep(data, [arguments[i]]), vector.as_pointer()) for i in (1, 4)
        )

        def in_every_lane(value: Any) -> Any:
            narrow = builder.trunc(value, vector.element)
            first = builder.insert_element(vector(None), narrow, order.element(0))
            return builder.shuffle_vector(first, first, order([0] * LANES))

        lengths, news = map(in_every_lane, arguments[2:4])
        old = builder.load(read, align=1)
        before = builder.shuffle_vector(old, news, order([LANES, *range(LANES - 1)]))
        carried = builder.select(compare(">", before, news), before, news)
        stays = builder.and_(
            compare("<", old, carried), compare("<", vector(list(range(LANES))), lengths)
        )
        builder.store(builder.select(stays, old, carried), write, align=1)

    return numba.void(array, *[numba.int64] * 4), generate


insert: Callable[[Any, int, int, int, int], None] = intrinsic(_insert)
popcount: Callable[[Any], int] = intrinsic(_popcount)
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
overload(lowest_bit)(lambda word: lambda word: numba.int64(trailing_zeros(word)))
