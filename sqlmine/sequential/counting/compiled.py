"""The counting loops, compiled."""

import inspect
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload, register_jitable

from sqlmine.sequential import model
from sqlmine.sequential.counting import bits, matching, scan, timeline, ways

_MODULES = (bits, matching, scan, timeline, ways)
# Those that allocate nothing do without reference counts, which would be paid on every call.
_UNCOUNTED = {"all_common", "count_items", "first_from", "new_windows", "_match", "_reaching"}
_EDITION = zlib.crc32("".join(map(inspect.getsource, (model, *_MODULES))).encode())

for _module in _MODULES:
    for _name, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__ and _function is not bits.lowest_bit:
            register_jitable(error_model="numpy", _nrt=_name not in _UNCOUNTED)(_function)

overload(bits.lowest_bit)(lambda word: lambda word: numba.int64(trailing_zeros(word)))


@cache
def kernel(function: Callable[..., Any]) -> Any:
    # numba's cache goes by this name, and would miss an edit to a callee in another file.
    function.__qualname__ = f"{function.__name__}_{_EDITION}"
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
