"""The comparisons. Each module lists its `SUITES`; a suite takes the number of repeats."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator

from benchmarks.timing import Comparison

SUITES: dict[str, Callable[[int], Iterator[Comparison]]] = {
    suite.__name__: suite
    for module in pkgutil.iter_modules(__path__)
    for suite in importlib.import_module(f"{__name__}.{module.name}").SUITES
}
