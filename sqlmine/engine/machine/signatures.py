"""What a kernel's machine code depends on: its types, and the functions and constants it uses."""

from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple, get_args

import numpy as np


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    dimensions: int = 1


class TupleKind(NamedTuple):
    named: type | None  # Its class, if it is a NamedTuple.
    parts: dict[str | int, "Kind"]


Kind = type[int] | type[float] | type[bool] | ArrayKind | TupleKind | None


def signature(kernel: FunctionType) -> tuple[TupleKind, Kind]:
    """The kinds of its arguments, and of its result."""
    kinds: dict[Any, Kind] = {name: _kind(hint) for name, hint in kernel.__annotations__.items()}
    result = kinds.pop("return")
    return TupleKind(None, kinds), result


def _kind(hint: Any) -> Kind:
    if hint in (int, float, bool, None):
        return hint  # type: ignore[no-any-return]
    if hasattr(hint, "__metadata__"):
        dtype, *dimensions = hint.__metadata__
        return ArrayKind(np.dtype(dtype), *dimensions)
    if hasattr(hint, "_fields"):
        return TupleKind(hint, {name: _kind(each) for name, each in hint.__annotations__.items()})
    if getattr(hint, "__origin__", None) is tuple:
        return TupleKind(None, dict(enumerate(map(_kind, get_args(hint)))))
    raise TypeError(f"A kernel cannot take or return {hint}. engine/compile.py has the types.")


def uses(loop: FunctionType) -> dict[str, Any]:
    """The marked functions, NamedTuples and constants that a loop names."""
    named = {name: loop.__globals__.get(name) for name in sorted(_names(loop.__code__))}
    return {
        name: getattr(value, "__wrapped__", value)
        for name, value in named.items()
        if hasattr(value, "numba_flags")
        or hasattr(value, "_fields")
        or isinstance(value, int | float | tuple | np.generic | np.dtype)
        or getattr(value, "__module__", getattr(value, "__name__", None)) in ("math", "numpy")
    }


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # A comprehension.
            yield from _names(constant)
