"""Fetching the population as arrays, a segment at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlmine.baseline.strata import Strata
from sqlmine.drivers.model import Numbers, Segment
from sqlmine.engine import arrays
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import WarehouseError
from sqlmine.frequent.naming import Named
from sqlmine.frequent.population import Population

_BATCH = 250_000
# What the search and the tests hold at once.
_LINE_BYTES, _AMOUNT_BYTES, _BASKET_BYTES = 12, 24, 120


def fetch_segments(
    work: Workspace,
    population: Population,
    targets: Table,
    strata: Strata | None,
    *,
    by_value: bool,
) -> Iterator[tuple[int, Segment]]:
    """Each segment in which the target varies, with its number. `targets` is from targets.py."""
    has_amounts = by_value and population.baskets.reading.shape == "lines"
    included = int(Named.include) if population.required else None
    items = work.table("drivers/segments.items", vocabulary=population.vocabulary, flag=included)
    lines = work.table(
        "drivers/segments.lines",
        lines=population.valued_lines if has_amounts else population.baskets.lines,
        items=items,
        has_amounts=has_amounts,
    )
    baskets = work.table("drivers/segments.baskets", targets=targets, lines=lines, strata=strata)
    line_bytes = _LINE_BYTES + _AMOUNT_BYTES * has_amounts
    for number, basket_count, line_count, item_count, first_included, by_width in work.run(
        "drivers/segments.sizes", baskets=baskets, items=items, strata=strata
    ):
        size = basket_count * _BASKET_BYTES + line_count * line_bytes
        if size > work.budget.memory:
            raise WarehouseError(
                f"Explaining {basket_count:,} baskets of {line_count:,} lines takes about "
                f"{size / 1e6:,.0f} MB more than the rest of the run. Raise `memory_limit`, or "
                "read less with `where`, or split the baskets with `by`."
            )
        with work.budget.lending(size):
            of_baskets = {"baskets": baskets, "segment": number}
            of_lines = of_baskets | {"lines": lines, "has_amounts": has_amounts}
            (codes,) = _fetch(
                work, "drivers/segments.codes", item_count, items=items, segment=number
            )
            target, lengths, cells, customers, totals = _fetch(
                work, "drivers/segments.basket_arrays", basket_count, **of_baskets
            )
            line_items, *amounts = _fetch(
                work, "drivers/segments.line_arrays", line_count, **of_lines
            )
            by_customer = strata and strata.by_customer
            yield (
                number,
                Segment(
                    target=target,
                    starts=np.cumsum(np.insert(lengths, 0, 0), dtype=np.uint64),
                    items=line_items,
                    codes=codes,
                    first_included=first_included,
                    cells=cells,
                    by_width=by_width,
                    customers=_renumbered(customers) if by_customer else np.zeros(0, np.uint32),
                    totals=totals if by_value else np.zeros(0),
                    amounts=amounts[0] if has_amounts else np.zeros(0),
                ),
            )


def _fetch(work: Workspace, template: str, row_count: int, **values: object) -> list[NDArray[Any]]:
    """A template's columns. Filled a batch at a time, they are never held twice."""
    whole: list[NDArray[Any]] = []
    start = 0
    for batch in work.arrow_batches(template, _BATCH, **values):
        parts = arrays.columns(batch)
        whole = whole or [np.empty(row_count, part.dtype) for part in parts]
        for column, part in zip(whole, parts, strict=True):
            column[start : start + len(batch)] = part
        start += len(batch)
    return whole


def _renumbered(customers: Numbers) -> Numbers:
    _, firsts, numbers = np.unique(customers, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[numbers].astype(np.uint32)
