"""The memory of the arrays and lists that kernels make, which numba's runtime would manage.

numba's code counts the references to a block of memory in a header, and calls these four
functions. An array's data follows its header. A list's is apart, so that it can grow.
"""

from typing import Any

from llvmlite import ir

_WORD, _POINTER, _VOID = ir.IntType(64), ir.IntType(8).as_pointer(), ir.VoidType()
_RELEASE = ir.FunctionType(_VOID, [_POINTER])
# numba reads the count and the data. A list also has a function that releases its elements.
_HEADER = ir.LiteralStructType([_WORD, _POINTER, _POINTER, _POINTER])
_COUNT, _RELEASE_ELEMENTS, _DATA = 0, 1, 3
_HEADER_BYTES = _WORD(32)


def allocator() -> ir.Module:
    module = ir.Module()
    malloc = ir.Function(module, ir.FunctionType(_POINTER, [_WORD]), "malloc")
    realloc = ir.Function(module, ir.FunctionType(_POINTER, [_POINTER, _WORD]), "realloc")
    free = ir.Function(module, _RELEASE, "free")

    def define(name: str, returns: Any, *takes: Any) -> tuple[Any, ...]:
        function = ir.Function(module, ir.FunctionType(returns, takes), f"NRT_MemInfo_{name}")
        return ir.IRBuilder(function.append_basic_block()), *function.args

    code, size, _ = define("alloc_aligned", _POINTER, _WORD, ir.IntType(32))
    header = _or_fail(code, code.call(malloc, [code.add(size, _HEADER_BYTES)]))
    _return_new(code, header, _POINTER(None), code.gep(header, [_HEADER_BYTES]))

    code, size, release = define("new_varsize_dtor", _POINTER, _WORD, _POINTER)
    data = _or_fail(code, code.call(malloc, [size]))
    _return_new(code, _or_fail(code, code.call(malloc, [_HEADER_BYTES])), release, data)

    code, header, size = define("varsize_realloc", _POINTER, _POINTER, _WORD)
    data = _or_fail(code, code.call(realloc, [code.load(_field(code, header, _DATA)), size]))
    code.store(data, _field(code, header, _DATA))
    code.ret(data)

    code, header = define("call_dtor", _VOID, _POINTER)
    release, data = (code.load(_field(code, header, each)) for each in (_RELEASE_ELEMENTS, _DATA))
    with code.if_then(code.icmp_unsigned("!=", release, _POINTER(None))):
        code.call(code.bitcast(release, _RELEASE.as_pointer()), [data])
        code.call(free, [data])
    code.call(free, [header])
    code.ret_void()
    return module


def _or_fail(code: Any, address: Any) -> Any:
    """If there was no memory, return null, at which numba's code raises MemoryError."""
    with code.if_then(code.icmp_unsigned("==", address, _POINTER(None)), likely=False):
        code.ret(address)
    return address


def _return_new(code: Any, header: Any, release_elements: Any, data: Any) -> None:
    for field, value in {
        _COUNT: _WORD(1),
        _RELEASE_ELEMENTS: release_elements,
        _DATA: data,
    }.items():
        code.store(value, _field(code, header, field))
    code.ret(header)


def _field(code: Any, header: Any, field: int) -> Any:
    index = ir.IntType(32)
    return code.gep(code.bitcast(header, _HEADER.as_pointer()), [index(0), index(field)])
