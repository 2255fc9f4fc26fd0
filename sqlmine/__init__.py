"""Pattern mining that lives in the warehouse."""

import importlib
from collections.abc import Callable
from typing import Any

from sqlmine.catalog.result import Result
from sqlmine.catalog.runlog import Run
from sqlmine.errors import InputError, SqlmineError, TooManyPatterns, WarehouseError
from sqlmine.verbs import VERBS
from sqlmine.version import VERSION as __version__

# The functions that are not verbs, and the packages that they load from on first use.
_LAZY = {"export": "integrations", "report": "reporting", "run": "jobs"}
globals().update({name: verb.function() for name, verb in VERBS.items()})

__all__ = ["InputError", "Result", "Run", "SqlmineError", "TooManyPatterns", "WarehouseError"]
__all__ += ["__version__", *VERBS]


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in _LAZY:
        raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")
    function: Callable[..., Any] = getattr(importlib.import_module(f"sqlmine.{_LAZY[name]}"), name)
    return function


def __dir__() -> list[str]:
    return [*__all__, *_LAZY]
