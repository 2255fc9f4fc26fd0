"""Handing the loops that `compile.py` marks to numba. Importing this module loads numba."""

import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from sqlmine.engine.kernel_cache import kernel_cache

# Most loops allocate nothing, so they can do without numba's reference counts (`_nrt`), which are
# atomic and would be paid on every call.
_FLAGS = {"nogil": True, "error_model": "numpy", "_nrt": False}
_dispatchers: dict[Callable[..., Any], Any] = {}
_lock = threading.RLock()


def dispatcher(loop: Any) -> Any:
    """numba's form of a marked function. It compiles when it is first called."""
    with _lock:
        if loop not in _dispatchers:
            if loop.role == "instruction":
                _dispatchers[loop] = intrinsic(_INSTRUCTIONS[loop.__name__])
            else:
                _define(loop)
        return _dispatchers[loop]


def _define(loop: Any) -> None:
    """numba gets a copy of the function, in whose globals the marked callees are numba's too."""
    function = getattr(loop, "__wrapped__", loop)
    names = dict(function.__globals__)
    copy = FunctionType(function.__code__, names, argdefs=function.__defaults__)
    _dispatchers[loop] = numba.njit(**_FLAGS | loop.numba_flags)(copy)
    if loop.role == "kernel":  # As cache=True would, with numba's own.
        _dispatchers[loop]._cache = kernel_cache(copy, __name__)
    names.update(
        {name: dispatcher(each) for name, each in names.items() if hasattr(each, "numba_flags")}
    )


def _lowest_bit(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return numba.int64(numba.uint64), generate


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


_INSTRUCTIONS = {
    "lowest_bit": _lowest_bit,
    "popcount": _popcount,
    "prefetch": _prefetch,
}
