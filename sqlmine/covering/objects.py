"""The objects that hold each sequence."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from sqlmine.covering.patterns import Patterns, too_many
from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.taxonomy import Nodes
from sqlmine.offers.matching import Matched, match
from sqlmine.options.matches import MatchesOptions
from sqlmine.sequential.counting.chunks import Columns, EventChunks, load
from sqlmine.sequential.counting.counter import ChunkCounter
from sqlmine.sequential.model import Events

_ROWS_PER_FRAME = 500_000


def load_events(work: Workspace, events: Events, patterns: Patterns) -> tuple[Matched, EventChunks]:
    """The numbered patterns, and the events of their items, with `Matched.known`'s keys as codes.

    Call this in the transaction that read the events.
    """
    matched = match(work, patterns.as_rules, events, Nodes(events.names, events.item_type))
    keys = work.table("covering/objects.keys", events=events, matched=matched)
    narrowed = replace(
        events,
        rows=subquery("covering/objects.rows", rows=events.rows, keys=keys),
        items=work.table("covering/objects.items", known=matched.known, keys=keys),
        limits=replace(events.limits, counting="cobj"),
    )
    return matched, load(work, narrowed, with_rare=False)


def matching_objects(
    work: Workspace,
    chunks: EventChunks,
    matched: Matched,
    patterns: Patterns,
    options: MatchesOptions,
) -> Table:
    """Rows of rule, basket and has_consequent, where a basket is an object's number."""
    work.observer.stage("Finding each sequence's objects")
    rules, steps = arrays.whole(
        work.arrow("covering/objects.steps", patterns=patterns.rows, matched=matched)
    )
    firsts = np.flatnonzero(np.diff(rules, prepend=-1))

    def frames() -> Iterator[Any]:
        waiting, row_count, stored = [_rows(0, steps[:0], True)], 0, 0
        for read in chunks.readers:
            paths = zip(rules[firsts], np.split(steps, firsts[1:]), strict=False)
            for rows in _matches(chunks, read(), paths, options.consequent):
                waiting.append(rows)
                row_count += rows.shape[1]
                if row_count > options.max_patterns:
                    raise too_many(options)
                if row_count - stored > _ROWS_PER_FRAME:
                    yield _frame(waiting)
                    waiting, stored = [rows[:, :0]], row_count
        yield _frame(waiting)

    with work.budget.lending(chunks.bytes):
        return work.store(frames())


def _matches(
    chunks: EventChunks, columns: Columns, paths: Iterator[tuple[int, Array]], consequent: str
) -> Iterator[Array]:
    """The matches in one chunk, a pattern at a time."""
    counter, objects = ChunkCounter(chunks, columns, threads=1), columns["object"]
    for rule, path in paths:
        whole = objects[counter.cover(path)]
        if consequent != "absent":
            yield _rows(rule, whole, True)
        if consequent != "present":
            antecedent = path[: np.flatnonzero(path & 1)[-1]]
            begun = objects[counter.cover(antecedent)]
            yield _rows(rule, np.setdiff1d(begun, whole, assume_unique=True), False)


def _rows(rule: int, objects: Array, has_consequent: bool) -> Array:
    return np.stack(np.broadcast_arrays(rule, objects, has_consequent), dtype=np.int32)


def _frame(rows: list[Array]) -> Any:
    rules, objects, flags = np.concatenate(rows, axis=1)
    return arrays.frame(rule=rules, basket=objects, has_consequent=flags)
