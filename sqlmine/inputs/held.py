"""Numbering lines in memory, where the items are close whole numbers.

Arrays then do what takes DuckDB three scans and a table, and FP-growth reads them in place.
"""

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.engine.compile import kernel
from sqlmine.engine.quoting import Held, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.lines import Lines

Numbers = NDArray[np.uint32]


def hold(work: Workspace, numbered: Sql, span: int, lines: Lines) -> tuple[int, Table, Held]:
    """N, and the `items` and `lines` of `Baskets`. Every basket's number is under `span`."""
    low, high = lines.item_range or (0, 0)
    batches = arrays.chunks(work.arrow("inputs/held/fetch", lines=numbered, low=low))
    groups = range(min(work.budget.threads, len(batches), 1 + lines.count // (high - low + 1)))
    is_basket, tallies = (
        np.zeros(span, np.bool_),
        np.zeros((len(groups), high - low + 1), np.uint32),
    )

    def tally(group: int) -> None:
        for baskets, items in batches[group :: len(groups)]:
            _tally(baskets, items, is_basket, tallies[group])

    share(groups, work.budget.threads, lambda: tally)
    line_counts = tallies.sum(axis=0, dtype=np.int64)
    present = np.flatnonzero(line_counts)
    by_rank = present[np.argsort(-line_counts[present], kind="stable")]
    slot_of, slots = tallies[0], np.empty(lines.count, np.uint32)
    slot_of[by_rank] = np.arange(len(by_rank))
    parts = np.split(slots, np.cumsum([len(items) for _, items in batches[:-1]], dtype=np.int64))
    tasks = [(items, slot_of, part) for (_, items), part in zip(batches, parts, strict=True)]
    share(tasks, work.budget.threads, lambda: lambda task: _look_up(*task))
    batches = [(baskets, part) for (baskets, _), part in zip(batches, parts, strict=True)]

    columns = {"rank": np.arange(1, len(by_rank) + 1), "item": by_rank + low}
    columns["line_count"] = line_counts[by_rank]
    ranked = work.register(arrays.frame(**columns))
    items = work.table("inputs/held/items", items=ranked, item_type=lines.item_type)
    frame = work.register(arrays.from_chunks(batches, ["basket", "slot"]))
    held = Held(frame.parts, lines.count, subquery("inputs/held/lines", frame=frame), batches)
    return int(np.count_nonzero(is_basket)), items, held


@kernel
def _tally(baskets: Numbers, items: Numbers, is_basket: NDArray[np.bool_], counts: Numbers) -> None:
    for line in range(len(baskets)):
        is_basket[baskets[line]] = True
        counts[items[line]] += 1


@kernel
def _look_up(items: Numbers, slot_of: Numbers, slots: Numbers) -> None:
    for line in range(len(items)):
        slots[line] = slot_of[items[line]]
