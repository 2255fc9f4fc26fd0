"""Keeping each kernel's machine code in a `compiled-code` folder beside its module.

A file opens with a digest of its code and of all the source that went into it. If that does not
match, as after an edit or on another kind of machine, the module is compiled again.
"""

import hashlib
import os
import pickle
import platform
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType

from sqlmine.engine.machine.signatures import signature, uses
from sqlmine.errors import SqlmineError

_COMPILER = [Path(__file__).with_name(f"{name}.py") for name in ("compiling", "allocator")]
_compiled: dict[FunctionType, bytes] = {}  # By this process, which may have nowhere to write.


def machine_code(kernel: FunctionType) -> bytes:
    if code := _compiled.get(kernel) or _read(kernel):
        return code
    build([sys.modules[kernel.__module__]])
    return _compiled[kernel]


def build(modules: Sequence[ModuleType]) -> None:
    """Compile those of the modules' kernels that are missing or out of date.

    numba runs in a process of its own, as its choice of processor holds for a whole process.
    """
    every = [kernel for module in modules for kernel in _kernels(module)]
    if not (stale := [kernel for kernel in every if not _read(kernel)]):
        return
    names = [f"{kernel.__module__}:{kernel.__name__}" for kernel in stale]
    environment = {key: text for key, text in os.environ.items() if not key.startswith("NUMBA_")}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    command = [sys.executable, "-P", "-m", "sqlmine.engine.machine.compiling", *names]
    ran = subprocess.run(command, env=environment, capture_output=True, check=False)
    if ran.returncode:
        raise SqlmineError(
            "numba could not compile sqlmine's loops for this machine. Install sqlmine again "
            f"here.\n{ran.stderr.decode(errors='replace')}"
        )
    for kernel, code in zip(stale, pickle.loads(ran.stdout), strict=True):
        _compiled[kernel] = code
        with suppress(OSError):  # Then the next process compiles it again.
            _file(kernel).parent.mkdir(exist_ok=True)
            _file(kernel).write_bytes(_seal(kernel, code) + code)


def _kernels(module: ModuleType) -> list[FunctionType]:
    marked = (each for each in vars(module).values() if hasattr(each, "numba_flags"))
    kernels = (each.__wrapped__ for each in marked if hasattr(each, "__wrapped__"))
    return [kernel for kernel in kernels if kernel.__module__ == module.__name__]


def _file(kernel: FunctionType) -> Path:
    source = Path(kernel.__globals__["__file__"])
    return source.with_name("compiled-code") / f"{source.stem}.{kernel.__name__}.bin"


def _read(kernel: FunctionType) -> bytes | None:
    with suppress(OSError):
        stored = _file(kernel).read_bytes()
        seal, code = stored[:32], stored[32:]
        if seal == _seal(kernel, code):
            return code
    return None


def _seal(kernel: FunctionType, code: bytes) -> bytes:
    target = sys.platform, platform.machine(), *map(_digest, _COMPILER)
    return hashlib.sha256(
        repr((target, signature(kernel), _stamp(kernel))).encode() + code
    ).digest()


@cache
def _stamp(loop: FunctionType) -> str:
    """A digest of a loop's file, its constants, and the same of each function that it calls."""
    parts = [_digest(Path(loop.__globals__["__file__"]))]
    for value in uses(loop).values():
        if isinstance(value, FunctionType):
            parts.append(_stamp(value))
        elif not isinstance(value, ModuleType):
            parts.append(repr(getattr(value, "_fields", value)))
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@cache
def _digest(source: Path) -> str:
    return hashlib.sha256(source.read_text("utf-8").encode()).hexdigest()
