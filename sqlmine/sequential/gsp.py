"""GSP: level by level, join, count and prune."""

import time
from dataclasses import replace

import numpy as np

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.census import Census
from sqlmine.sequential.forecast import refuse_explosion
from sqlmine.sequential.frames import fetch, send, send_patterns
from sqlmine.sequential.ledger import Ledger
from sqlmine.sequential.levels import Candidates, Patterns
from sqlmine.sequential.model import MOST, Search, Sequences


def frequent_levels(work: Workspace, census: Census, search: Search) -> Sequences:
    """Every frequent pattern."""
    work.levels.clear()
    ledger, started = Ledger(work, search, census.segments, census.room), time.perf_counter()
    items = census.items()
    level = ledger.add(items)
    work.record(Level(1, len(level), len(items), 0, time.perf_counter() - started))
    while len(level) and level.size < search.max_size:
        work.observer.stage(f"Counting sequences of {level.size + 1} items")
        started = time.perf_counter()
        with work.budget.lending(2 * ledger.bytes):
            candidates = _join(work, level)
            if not len(candidates):
                break
            refuse_explosion(census.in_hand, ledger, candidates)
            reached = _count(census, ledger, level, candidates)
            kept = _prune(work, reached, level, census.segments) if search.prunes else reached
            figures = len(candidates), len(reached) - len(kept)
            del candidates, reached
            level = ledger.add(kept)
        if len(level) and level.counts.max() == MOST:
            raise InputError(
                f"A sequence of {level.size} items has more than 2^63 occurrences, which is past "
                f"counting. Give `max_size` {level.size - 1}, or a limit such as `max_span`."
            )
        work.record(Level(level.size, len(level), *figures, time.perf_counter() - started))
    found, thresholds = ledger.found(), ledger.thresholds.tolist()
    longest = max((each.size for each in ledger.levels if len(each)), default=0)
    return Sequences(found, found, len(ledger), longest, thresholds, census.runner.is_compiled)


def _join(work: Workspace, level: Patterns) -> Candidates:
    ids, opens = np.arange(len(level)), level.paths[:, -1] & 1
    links = send(work, id=ids, parent=level.parents, suffix=level.suffixes, opens=opens)
    template = "sequential/join_items" if level.size == 1 else "sequential/join"
    joins = np.column_stack(list(fetch(work, template, level=links).values()))
    _release(work, links)
    order = np.argsort(2 * joins[:, 0] + joins[:, 1])  # Cheaper here than in the statement.
    if level.size == 1:  # The last are counted first, and common items raise a threshold early.
        order = order[np.argsort(level.counts[joins[order, 0]], kind="stable")]
    joins = joins[order]
    return Candidates(level.paths, level.last_items, joins, level.counts[joins[:, 0]])


def _count(census: Census, ledger: Ledger, level: Patterns, candidates: Candidates) -> Patterns:
    def review(found: Array) -> None:
        ledger.review(level.extended(candidates, found))

    review(np.empty((0, 3), np.int64))  # The level is there, even if nothing is found.
    census.count(candidates, ledger.floors, review)
    return ledger.gathered()


def _prune(work: Workspace, reached: Patterns, level: Patterns, segments: Array) -> Patterns:
    if reached.is_settled.all():
        return reached
    longer, shorter = (send_patterns(work, [each], segments) for each in (reached, level))
    kept = fetch(work, "sequential/prune", candidates=longer, level=shorter)
    _release(work, longer, shorter)
    return replace(reached.take(kept["id"]), strengths=kept["strength"])


def _release(work: Workspace, *sent: Name) -> None:
    work.release(*(each for each in sent if isinstance(each, Table)))
