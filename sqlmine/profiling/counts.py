"""Counting each distinct value of some columns. Every statistic comes from those counts."""

import math

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

Rows = tuple[Name | Sql, int]  # A relation, and its number of rows.
_MANY_ROWS = 300_000
_SAMPLE, _MOST_REPEATS = 50_000, 500
_BYTES_PER_HASH = 24


def count_values(
    work: Workspace, rows: Rows, values: list[Sql], weight: Sql | None, *, is_text: bool
) -> Table:
    """slot, value, count and any weight. A slot is a place in `values`, which have one type."""
    relation, row_count = rows
    cells = subquery("profiling/counts.cells", rows=relation, values=values, weight=weight)
    repeated = None
    # Texts that are equal under a collation may differ in their hashes.
    if row_count >= _MANY_ROWS and not is_text:
        repeats = work.value("profiling/counts.repeats", cells=cells, sample=_SAMPLE)
        if repeats <= _MOST_REPEATS:
            repeated = _repeated_hashes(work, cells, row_count)
    counts = work.table("profiling/counts.counts", cells=cells, repeated=repeated, weighted=weight)
    work.release(repeated)
    return counts


def _repeated_hashes(work: Workspace, cells: Sql, row_count: int) -> Table:
    """Where few values repeat, sorting their hashes finds those far sooner than grouping does."""
    from sqlmine.engine import arrays  # On first use, as it loads numpy.

    parts = math.ceil(row_count * _BYTES_PER_HASH / work.budget.spare)

    def repeated(part: int) -> object:
        values = {"cells": cells, "parts": parts, "part": part}
        (hashes,) = arrays.whole(work.arrow("profiling/counts.hashes", **values))
        hashes.sort()
        return arrays.frame(hashed=hashes[1:][hashes[1:] == hashes[:-1]])

    with work.budget.lending(row_count * _BYTES_PER_HASH):
        return work.store(map(repeated, range(parts)))
