"""GSP: level by level, join, count and prune."""

import time
from dataclasses import replace

import numpy as np

from sqlmine.engine.observer import Level
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.counter import Counter
from sqlmine.sequential.forecast import surely_frequent
from sqlmine.sequential.ledger import Ledger
from sqlmine.sequential.levels import Patterns, as_frame, fetch
from sqlmine.sequential.model import MOST

_FORECAST_FROM = 50_000  # Patterns in one level.


def frequent_levels(
    work: Workspace, counter: Counter, ledger: Ledger, options: SequenceOptions, max_size: int
) -> None:
    """Fill the ledger with every frequent pattern of up to `max_size` items."""
    can_grow = options.counts_can_grow
    can_forecast = not (can_grow or options.has_reach or ledger.top)
    started = time.perf_counter()
    level = ledger.add(counter.items())
    work.record(Level(1, len(level), len(counter.segments), 0, time.perf_counter() - started))
    while len(level) and level.size < max_size:
        work.observer.stage(f"Counting sequences of {level.size + 1} items")
        started = time.perf_counter()
        joins = _join(work, level)
        if not len(joins):
            break
        is_large = can_forecast and len(level) > _FORECAST_FROM
        if is_large and surely_frequent(counter, ledger, joins, max_size) > ledger.limit:
            raise ledger.refusal()
        reached = _count(counter, ledger, level, joins, is_sure=not can_grow or level.size == 1)
        # A count that cannot grow has passed every subsequence's test by reaching the threshold.
        survivors = _prune(work, reached, level, counter.segments) if can_grow else reached
        level = ledger.add(survivors)
        if len(level) and level.counts.max() == MOST:
            raise InputError(
                f"A sequence of {level.size} items has more than 2^63 occurrences, which is past "
                f"counting. Give `max_size` {level.size - 1}, or a limit such as `max_span`."
            )
        candidates, pruned = int((joins[:, 3] - joins[:, 2]).sum()), len(reached) - len(survivors)
        seconds = time.perf_counter() - started
        work.record(Level(level.size, len(level), candidates, pruned, seconds))


def _join(work: Workspace, level: Patterns) -> Array:
    template = "sequential/join_items" if level.size == 1 else "sequential/join"
    joins = fetch(work.arrow(template, level=work.register(level.links())))
    order = np.argsort(2 * joins["id"] + joins["opens"])  # Cheaper here than in the statement.
    return np.column_stack(list(joins.values()))[order]


def _count(
    counter: Counter, ledger: Ledger, level: Patterns, joins: Array, *, is_sure: bool
) -> Patterns:
    def review(found: Array) -> None:
        ledger.review(level.extended(found), is_sure=is_sure)

    counter.count(level, joins, ledger.floors, review)
    return ledger.gathered()


def _prune(work: Workspace, reached: Patterns, level: Patterns, segments: Array) -> Patterns:
    if (reached.paths & 1).all() or reached.size == 2:
        return reached  # Its only contiguous subsequences are the two that were joined.
    longer, shorter = (work.register(as_frame([each], segments)) for each in (reached, level))
    kept = fetch(work.arrow("sequential/prune", candidates=longer, level=shorter))
    return replace(reached.take(kept["id"]), strengths=kept["strength"])
