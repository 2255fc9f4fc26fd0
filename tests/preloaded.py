"""What the server in processes.py imports before it forks."""

import gc
import importlib

import sqlmine

LIBRARIES = [
    "llvmlite.binding",
    "pandas",
    "pyarrow.compute",
    "rich.console",
    "sqlglot.dialects.duckdb",
]

for module in [*LIBRARIES, "sqlmine.cli.app", "sqlmine.jobs"]:
    importlib.import_module(module)
for verb in sqlmine.VERBS:
    getattr(sqlmine, verb)
gc.freeze()  # A fork that searched these objects for garbage would have to copy them.
