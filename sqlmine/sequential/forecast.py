"""Refusing an explosion before it is built.

Where every subsequence of a frequent sequence is frequent, one long sequence proves that there are
very many. A beam search looks for one.
"""

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.sequential.counting.counter import ChunkCounter
from sqlmine.sequential.levels import Candidates, Patterns
from sqlmine.sequential.model import SequenceGoal

_LARGE_LEVEL = 50_000  # Sequences. After a smaller level, the search is not worth its time.
_LONGEST = 100
_BEAM = 200


def will_explode(
    counter: ChunkCounter, goal: SequenceGoal, thresholds: Array, items: Array, level: Patterns
) -> bool:
    """Whether more than `goal.limit` sequences are sure to be frequent.

    `items` are the frequent ones, and `thresholds` is by item.
    """
    if not goal.is_downward_closed or goal.top or len(level) <= _LARGE_LEVEL:
        return False
    partners = np.bincount(level.parents, minlength=level.suffixes.max() + 1)[level.suffixes]
    beam = level.paths[np.sort(np.argsort(-partners, kind="stable")[:_BEAM])]
    return _subsequences(_dive(counter, thresholds, items, beam), goal.max_size) > goal.limit


def _dive(counter: ChunkCounter, thresholds: Array, items: Array, paths: Array) -> list[int]:
    """The items of a long frequent sequence, found by following the most extensible path."""
    while paths.shape[1] < _LONGEST:
        joins = [
            (left, opens, 0 if opens else np.searchsorted(items, last, "right"), len(items))
            for left, last in enumerate(paths[:, -1] >> 1)
            for opens in (0, 1)
        ]
        candidates = Candidates.unbounded(paths, items, np.array(joins, np.int64))
        parts: list[Array] = []
        counter.count(candidates, thresholds, parts.append)
        found = np.concatenate(parts)
        if not len(found):
            break
        lefts = candidates.joins[found[:, 0], 0]
        best = candidates.paths_of(found[lefts == np.bincount(lefts).argmax()])
        paths = best[np.lexsort((best[:, -1], best[:, -1] & 1))][:_BEAM]
    return list(paths[0] >> 1)


def _subsequences(items: list[int], max_size: int) -> int:
    """The number of distinct subsequences of `items` that have at most `max_size` items."""
    by_size = [1] + [0] * min(len(items), max_size)
    ending_in: dict[int, list[int]] = {}
    for item in items:
        old, new = ending_in.get(item, [0] * len(by_size)), [0, *by_size[:-1]]
        by_size = [total + more - less for total, more, less in zip(by_size, new, old, strict=True)]
        ending_in[item] = new
    return sum(by_size[1:])
