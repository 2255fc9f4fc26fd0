"""Pattern mining that lives in the warehouse."""

import importlib
from typing import TYPE_CHECKING, Any

from sqlmine.engine import forks as _forks
from sqlmine.errors import InputError as InputError
from sqlmine.errors import SqlmineError as SqlmineError
from sqlmine.errors import TooManyPatterns as TooManyPatterns
from sqlmine.errors import WarehouseError as WarehouseError
from sqlmine.errors import needing_threads as _needing_threads
from sqlmine.verbs import VERBS
from sqlmine.version import VERSION

if TYPE_CHECKING:
    from sqlmine.catalog.result import Result as Result
    from sqlmine.catalog.runlog import Run as Run

__version__ = VERSION
_forks.watch()

# These, like the verbs, load on first use.
_MODULES = {
    "Result": "catalog.result",
    "Run": "catalog.runlog",
    "export": "integrations",
    "report": "reporting",
    "run": "jobs",
}


@_needing_threads()
def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name in _MODULES:
        return getattr(importlib.import_module(f"sqlmine.{_MODULES[name]}"), name)
    if name in VERBS:
        return globals().setdefault(name, VERBS[name].function())
    raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")


def __dir__() -> list[str]:
    errors = ["InputError", "SqlmineError", "TooManyPatterns", "WarehouseError"]
    return ["__version__", *errors, *_MODULES, *VERBS]
