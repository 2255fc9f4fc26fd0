"""The process from which Spark forks its Python workers, with the slow imports done once."""

import gc
import importlib
from contextlib import suppress

from pyspark import daemon

if __name__ == "__main__":
    with suppress(ImportError):  # One test gives the workers no sqlmine.
        for module in ("sqlmine.cluster.reading", "sqlmine.cluster.miner", "pandas"):
            importlib.import_module(module)
    gc.freeze()
    daemon.manager()
