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

__version__ = VERSION
_forks.watch()

# Where each public name is defined. Like the verbs, they load on first use.
_MODULES = {
    "Result": "catalog.result",
    "Run": "catalog.runlog",
    "export": "integrations",
    "report": "reporting",
    "run": "jobs",
}


@_needing_threads()
def _load(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name == "jobs":  # For sqlmine.jobs.JobsFailed.
        return importlib.import_module("sqlmine.jobs")
    if name in _MODULES:
        return getattr(importlib.import_module(f"sqlmine.{_MODULES[name]}"), name)
    if name in VERBS:
        return globals().setdefault(name, VERBS[name].function())
    raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")


def __dir__() -> list[str]:
    errors = ["InputError", "SqlmineError", "TooManyPatterns", "WarehouseError"]
    return ["__version__", *errors, *_MODULES, *VERBS]


# Editors read api.pyi, which docs/stub.py generates. Were they to see __getattr__ too, they would
# accept any misspelt name.
if TYPE_CHECKING:
    from sqlmine import jobs as jobs
    from sqlmine.api import *  # noqa: F403
    from sqlmine.integrations import export as export
    from sqlmine.reporting import report as report
else:
    __getattr__ = _load
