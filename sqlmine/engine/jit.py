"""Handing the loops that `compile.py` marks to numba, and keeping their compiled code.

Importing this module loads numba.
"""

import hashlib
import pickle
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.extending import intrinsic

# Most loops allocate nothing, so they can do without numba's reference counts (`_nrt`), which are
# atomic and would be paid on every call.
_FLAGS = {"nogil": True, "error_model": "numpy", "_nrt": False}
_dispatchers: dict[Callable[..., Any], Any] = {}
_lock = threading.RLock()
_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*|.*)|^import ([\w.]+)", re.MULTILINE)


def dispatcher(loop: Any) -> Any:
    """numba's form of a marked function. It compiles when it is first called."""
    with _lock:
        if loop not in _dispatchers:
            _define(loop)
        return _dispatchers[loop]


def _define(loop: Any) -> None:
    """numba gets a copy of the function, in whose globals the marked callees are numba's too."""
    if loop.__module__ == "sqlmine.engine.compile":
        _dispatchers[loop] = intrinsic(_INSTRUCTIONS[loop.__name__])
        return
    function = getattr(loop, "__wrapped__", loop)
    names = dict(function.__globals__)
    copy = FunctionType(function.__code__, names, argdefs=function.__defaults__)
    _dispatchers[loop] = numba.njit(**_FLAGS | loop.numba_flags)(copy)
    if function is not loop:  # A kernel.
        with suppress(RuntimeError, OSError):  # No folder can be written, or there is no source.
            _dispatchers[loop]._cache = _Cache(copy)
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


_INSTRUCTIONS = {"lowest_bit": _lowest_bit, "popcount": _popcount, "prefetch": _prefetch}


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, made safe to go stale or to be damaged.

    numba looks only at a kernel's own file, though the code holds its callees and constants too.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _stamp(function.__module__, __name__)
        self._cache_file = _SealedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: object, context: Any) -> Any:
        """numba would first load all that compiling needs, which takes longer than a small job."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):  # The next process compiles it again.
            super().save_overload(signature, result)


class _SealedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Each piece of code is stored with a digest of itself, its signature and its source.

    The index alone cannot vouch for it: numba writes that first, and may never write the code.
    """

    def load(self, key: object) -> Any:
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            seal, code = super().load(key)
            if seal == self._seal(key, code):
                return pickle.loads(code)
        return None

    def save(self, key: object, data: object) -> None:
        code = dumps(data)
        super().save(key, (self._seal(key, code), code))

    def _seal(self, key: object, code: bytes) -> bytes:
        return hashlib.sha256(f"{self._source_stamp}{key}".encode() + code).digest()

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}


@cache
def _stamp(*modules: str) -> str:
    """A digest of these modules, and of all that they import at the top from their own packages."""
    packages = {module.partition(".")[0] for module in modules}
    sources: dict[str, str] = {}
    pending = list(modules)
    while pending:
        module = pending.pop()
        file = getattr(sys.modules.get(module), "__file__", None)
        if file and module not in sources and module.partition(".")[0] in packages:
            sources[module] = Path(file).read_text("utf-8")
            for parent, names, whole in _IMPORT.findall(sources[module]):
                pending += [whole or parent, *(f"{parent}.{n}" for n in re.findall(r"\w+", names))]
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()
