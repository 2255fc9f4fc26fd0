"""numba's cache of compiled code, made safe to go stale, to be damaged, or to have no folder.

numba itself looks only at a kernel's own file, though the code holds its callees and constants too.
"""

import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*|.*)|^import ([\w.]+)", re.MULTILINE)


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


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], stamp: str) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: object, context: Any) -> Any:
        """numba would first load all that compiling needs, which takes longer than a small job."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):  # The next process compiles it again.
            super().save_overload(signature, result)


def kernel_cache(function: Callable[..., Any], compiler: str) -> Any:
    """`compiler` is the module whose flags and instructions shape the function's code."""
    try:
        return _Cache(function, _stamp(function.__module__, compiler))
    except (RuntimeError, OSError):  # No folder can be written, or the source is not in files.
        return NullCache()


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
