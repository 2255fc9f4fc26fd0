"""Seeing an explosion before it is built, where every part of a frequent pattern is frequent."""

import numpy as np

from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.counter import Counter
from sqlmine.sequential.ledger import Ledger
from sqlmine.sequential.levels import Candidates
from sqlmine.sequential.model import MOST

_LARGE_LEVEL = 50_000
_LONGEST = 100
_BEAM = 200


def refuse_explosion(counter: Counter, ledger: Ledger, candidates: Candidates) -> None:
    """The subsequences of one long frequent pattern are certain, and may be too many."""
    search, joins = ledger.search, candidates.joins
    if not search.holds_parts or search.top or len(candidates.paths) <= _LARGE_LEVEL:
        return
    widest = np.argsort(joins[:, 2] - joins[:, 3], kind="stable")[:_BEAM]
    paths = candidates.paths[np.unique(joins[widest, 0])]
    if _subsequences(_dive(counter, ledger, paths), search.max_size) > search.limit:
        raise ledger.refusal()


def _dive(counter: Counter, ledger: Ledger, paths: Array) -> list[int]:
    """The items of a long frequent pattern, by following the one with the most extensions."""
    items = ledger.levels[0].last_items
    while paths.shape[1] < _LONGEST:
        joins = [
            (left, opens, 0 if opens else np.searchsorted(items, last, "right"), len(items))
            for left, last in enumerate(paths[:, -1] >> 1)
            for opens in (0, 1)
        ]
        candidates = Candidates(paths, items, np.array(joins, np.int64), np.full(len(joins), MOST))
        parts: list[Array] = []
        counter.count(candidates, ledger.floors, parts.append)
        found = np.concatenate(parts)
        if not len(found):
            break
        lefts = candidates.joins[found[:, 0], 0]
        best = candidates.paths_of(found[lefts == np.bincount(lefts).argmax()])
        paths = best[np.lexsort((best[:, -1], best[:, -1] & 1))][:_BEAM]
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
