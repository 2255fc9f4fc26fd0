"""A program that compiles kernels, each given as MODULE:NAME, and prints a pickle of their code.

The code needs neither numba nor Python, and runs on any processor that numpy runs on.
"""

import pickle
import platform
import re
import sys
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from sqlmine.engine.machine.allocator import allocator
from sqlmine.engine.machine.signatures import ArrayKind, Kind, TupleKind, signature, uses

_PROCESSOR = "x86-64-v2" if platform.machine().lower() in ("x86_64", "amd64") else "generic"
# Most loops allocate nothing, so they can do without numba's reference counts (`_nrt`), which are
# atomic and would be paid on every call.
_FLAGS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True}
# All that the code may call outside itself. Any other name would crash the process that loads it.
_C_LIBRARY = re.compile(r"malloc|calloc|realloc|free|mem(cpy|move|set)|sqrt|log|exp|pow|llvm\..*")


def object_code(kernel: FunctionType) -> bytes:
    takes, returns = signature(kernel)
    types = tuple(map(_type, takes.parts.values()))
    function = _for_numba(kernel)
    function.compile(_type(returns)(*types))
    module = llvm.parse_assembly(function.inspect_llvm(types))
    module.get_function(function.overloads[types].fndesc.llvm_func_name).name = "kernel"
    module.link_in(llvm.parse_assembly(str(allocator())))
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration:
            each.linkage = "external" if each.name in ("kernel", "NRT_decref") else "internal"

    triple = llvm.get_process_triple()
    machine = llvm.Target.from_triple(triple).create_target_machine(
        _PROCESSOR, opt=3, reloc="static" if triple.startswith("x86") else "default", jit=True
    )
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    outside = [
        each.name for each in (*module.functions, *module.global_variables) if each.is_declaration
    ]
    if missing := [name for name in outside if not _C_LIBRARY.fullmatch(name)]:
        raise TypeError(f"{kernel.__name__} needs parts of numba that are not loaded: {missing}")
    return bytes(machine.emit_object(module))


def _type(kind: Kind) -> Any:
    if isinstance(kind, ArrayKind):
        return numba.types.Array(numba.from_dtype(kind.dtype), kind.dimensions, "C")
    if isinstance(kind, TupleKind):
        parts = [_type(part) for part in kind.parts.values()]
        return numba.types.BaseTuple.from_types(parts, kind.named)
    return {int: numba.int64, float: numba.float64, bool: numba.boolean, None: numba.void}[kind]


def _for_numba(loop: Any) -> Any:
    """numba gets a copy of the function, with only the globals that the store accounts for."""
    names = {name: _callee(each) for name, each in uses(loop).items()}
    copy = FunctionType(
        loop.__code__, names | {"__name__": loop.__module__}, None, loop.__defaults__
    )
    return numba.njit(no_cfunc_wrapper=True, **_FLAGS | loop.numba_flags)(copy)


def _callee(value: Any) -> Any:
    return _marked(value) if hasattr(value, "numba_flags") else value


@cache
def _marked(loop: FunctionType) -> Any:
    if loop.__module__ == "sqlmine.engine.compile":
        return intrinsic(_INSTRUCTIONS[loop.__name__])
    return _for_numba(loop)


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

if __name__ == "__main__":
    numba.config.CPU_NAME, numba.config.CPU_FEATURES = _PROCESSOR, ""
    named = (argument.split(":") for argument in sys.argv[1:])
    kernels = [getattr(import_module(module), name).__wrapped__ for module, name in named]
    pickle.dump([object_code(kernel) for kernel in kernels], sys.stdout.buffer)
