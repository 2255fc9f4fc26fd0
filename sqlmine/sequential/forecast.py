"""Seeing an explosion before it is built, where every part of a frequent pattern is frequent."""

import numpy as np

from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.counter import Counter
from sqlmine.sequential.ledger import Ledger

_LONGEST = 100
_BEAM = 200


def surely_frequent(counter: Counter, ledger: Ledger, joins: Array, max_size: int) -> int:
    """A number of frequent patterns that is certain: the subsequences of one long one."""
    paths = ledger.levels[-1].paths
    widest = np.argsort(joins[:, 2] - joins[:, 3], kind="stable")[:_BEAM]
    return _subsequences(_dive(counter, ledger, paths[np.unique(joins[widest, 0])]), max_size)


def _dive(counter: Counter, ledger: Ledger, paths: Array) -> list[int]:
    """The items of a long frequent pattern, by following the one with the most extensions."""
    items = ledger.levels[0].last_items
    while paths.shape[1] < _LONGEST:
        joins = [
            (left, opens, 0 if opens else np.searchsorted(items, last, "right"), len(items))
            for left, last in enumerate(paths[:, -1] >> 1)
            for opens in (0, 1)
        ]
        found = counter.worker(paths, items, ledger.floors)(np.array(joins, np.int64))
        if not len(found):
            break
        best = found[found[:, 0] == np.bincount(found[:, 0]).argmax()][:_BEAM]
        paths = np.column_stack([paths[best[:, 0]], best[:, 2].astype(np.int32)])
    return list(paths[0] >> 1)


def _subsequences(items: list[int], max_size: int) -> int:
    """How many distinct ones have at most `max_size` items."""
    by_size = [1] + [0] * min(len(items), max_size)
    ending_in: dict[int, list[int]] = {}
    for item in items:
        old, new = ending_in.get(item, [0] * len(by_size)), [0, *by_size[:-1]]
        by_size = [total + more - less for total, more, less in zip(by_size, new, old, strict=True)]
        ending_in[item] = new
    return sum(by_size[1:])
