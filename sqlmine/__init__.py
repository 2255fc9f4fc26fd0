"""Pattern mining that lives in the warehouse."""

from sqlmine.catalog.result import Result
from sqlmine.catalog.runlog import Run
from sqlmine.errors import InputError, SqlmineError, TooManyPatterns, WarehouseError
from sqlmine.verbs import VERBS
from sqlmine.version import VERSION as __version__

itemsets = VERBS["itemsets"].function()
rules = VERBS["rules"].function()

__all__ = [
    "InputError",
    "Result",
    "Run",
    "SqlmineError",
    "TooManyPatterns",
    "WarehouseError",
    "__version__",
    "itemsets",
    "rules",
]
