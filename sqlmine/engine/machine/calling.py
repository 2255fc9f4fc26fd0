"""Loading a kernel's machine code, and calling it as numba's own code would.

That code takes the addresses of its result and of an exception, and then its arguments with every
tuple and array spelled out as numbers. It returns whether it raised that exception.
"""

import ctypes
import pickle
import threading
import weakref
from collections.abc import Iterator, Sequence
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite import binding as llvm

from sqlmine.engine.machine.signatures import ArrayKind, Kind, TupleKind, signature
from sqlmine.engine.machine.store import machine_code

_C_TYPES: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
_RAISED = 1
_loaded: dict[FunctionType, "Loaded"] = {}
_lock = threading.Lock()


class _Raised(ctypes.Structure):
    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


def loaded(kernel: FunctionType) -> "Loaded":
    if kernel not in _loaded:
        with _lock:
            if kernel not in _loaded:
                _loaded[kernel] = Loaded(kernel)
    return _loaded[kernel]


class Loaded:
    def __init__(self, kernel: FunctionType) -> None:
        self._name = kernel.__name__
        self._takes, self._returns = signature(kernel)
        self._result_words = ctypes.c_int64 * max(len(_c_types(self._returns)), 1)
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(machine_code(kernel)))
        engine.finalize_object()
        takes = ctypes.c_void_p, ctypes.c_void_p, *_c_types(self._takes)
        self._call = ctypes.CFUNCTYPE(ctypes.c_int32, *takes)(engine.get_function_address("kernel"))
        self._release = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(
            engine.get_function_address("NRT_decref")
        )
        engine.detach()  # The code stays until the process ends: a thread may be running it.

    def __call__(self, arguments: Sequence[Any]) -> Any:
        numbers: list[Any] = []
        self._spell_out(self._takes, arguments, numbers)
        result, raised = self._result_words(), ctypes.pointer(_Raised())
        if self._call(result, ctypes.byref(raised), *numbers) == _RAISED:
            error, message, _ = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].size))
            raise error(*message)
        return self._gather(self._returns, iter(result))

    def _spell_out(self, group: TupleKind, values: Sequence[Any], numbers: list[Any]) -> None:
        """Machine code checks nothing, so a value of the wrong kind must not reach it."""
        for (name, kind), value in zip(group.parts.items(), values, strict=True):
            if isinstance(kind, ArrayKind):
                if (value.dtype, value.ndim) != kind or not value.flags.c_contiguous:
                    raise TypeError(f"{name} of {self._name} must be a contiguous {kind}.")
                numbers += (0, 0, value.size, value.itemsize, value.ctypes.data)
                numbers += value.shape + value.strides
            elif isinstance(kind, TupleKind):
                self._spell_out(kind, value, numbers)
            elif kind is int and not -(2**63) <= value < 2**63:
                raise OverflowError(f"{name} of {self._name} must fit in 64 bits.")
            else:
                numbers.append(value)

    def _gather(self, kind: Kind, words: Iterator[int]) -> Any:
        if isinstance(kind, TupleKind):
            return tuple(self._gather(part, words) for part in kind.parts.values())
        if isinstance(kind, ArrayKind):
            owner, _, size, item_size, address, *shape = (next(words) for _ in _c_types(kind))
            memory = (ctypes.c_char * (size * item_size)).from_address(address)
            weakref.finalize(memory, self._release, owner).atexit = False
            return np.frombuffer(memoryview(memory), kind.dtype).reshape(shape[: kind.dimensions])
        return kind and _C_TYPES[kind].from_buffer(ctypes.c_int64(next(words))).value


def _c_types(kind: Kind) -> list[Any]:
    """An array is its owner, parent, size, item size and address, then its shape and strides."""
    if isinstance(kind, TupleKind):
        return [each for part in kind.parts.values() for each in _c_types(part)]
    if isinstance(kind, ArrayKind):
        return [ctypes.c_int64] * (5 + 2 * kind.dimensions)
    return [_C_TYPES[kind]] if kind else []
