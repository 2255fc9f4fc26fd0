"""The counting loops, compiled. numba's cache misses an edit to a callee in another file."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload, register_jitable

from sqlmine.sequential.counting import bits, matching, scan, timeline, ways

# Those that allocate nothing do without reference counts, which would be paid on every call.
_UNCOUNTED = {
    "count_items",
    "new_windows",
    "first_from",
    "all_common",
    "_match",
    "_too_early",
}

for _module in (bits, matching, scan, timeline, ways):
    for _name, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__ and _function is not bits.lowest_bit:
            register_jitable(error_model="numpy", _nrt=_name not in _UNCOUNTED)(_function)


overload(bits.lowest_bit)(lambda word: lambda word: numba.int64(trailing_zeros(word)))


@cache
def kernel(function: Callable[..., Any]) -> Any:
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
