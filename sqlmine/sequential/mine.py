"""From the options to the sequences that are kept."""

from dataclasses import dataclass

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.counter import Counter
from sqlmine.sequential.gsp import frequent_levels
from sqlmine.sequential.ledger import Ledger, too_many
from sqlmine.sequential.levels import as_frame, fetch
from sqlmine.sequential.model import MOST, Events

_FIRST_SEARCH = 20_000  # Patterns. Small data is then mined down to the floor at once.
_WIDER = 5


@dataclass(frozen=True)
class Sequences:
    found: Name  # Every frequent pattern: segment, codes, size, count.
    kept: Name | Sql  # Those to publish.
    row_count: int
    longest: int  # The most items in a kept pattern, or 0.
    thresholds: list[int]  # By segment.


def mine(work: Workspace, events: Events, counter: Counter, options: SequenceOptions) -> Sequences:
    if options.keep != "all" or options.include or (options.min_size or 1) > 1:
        sequences = _mine_and_filter(work, events, counter, options)
    else:
        top = options.top_wanted
        ledger = _search(work, events, counter, options, top, None if top else options.max_patterns)
        found = work.register(as_frame(ledger.levels, counter.segments))
        rows, longest = sum(map(len, ledger.levels)), sum(map(bool, ledger.levels))
        sequences = Sequences(found, found, rows, longest, ledger.thresholds.tolist())
    if sequences.row_count > options.max_patterns:
        raise too_many(options.max_patterns, "; a lower `top`" if options.top_wanted else "")
    if sequences.thresholds != events.floors and sequences.longest < max(2, options.min_size or 1):
        raise InputError(
            f"More than {options.top_wanted:,} sequences tie at the highest count, "
            f"{max(sequences.thresholds) - 1:,}, so no threshold leaves any of them within `top`. "
            "Give a lower `max_size`, a higher `top`, or `keep` closed."
        )
    return sequences


def _search(
    work: Workspace,
    events: Events,
    counter: Counter,
    options: SequenceOptions,
    top: int | None,
    limit: int | None = None,
) -> Ledger:
    work.levels.clear()
    limit = limit or options.work_limit
    ledger = Ledger(counter.segments, events.floors, top, limit, work.memory_limit)
    # `keep` judges a pattern by those of one item more, whatever `max_size` is.
    max_size = (options.max_size or MOST) + (options.keep != "all")
    frequent_levels(work, counter, ledger, options, max_size)
    return ledger


def _mine_and_filter(
    work: Workspace, events: Events, counter: Counter, options: SequenceOptions
) -> Sequences:
    """`top` counts only what the filters leave, so the search widens until that is enough."""
    top = options.top_wanted
    width = top and max(top * _WIDER, _FIRST_SEARCH)
    while True:
        ledger = _search(work, events, counter, options, width)
        found = work.register(as_frame(ledger.levels, counter.segments))
        eligible = work.table(
            "sequential/eligible",
            found=found,
            items=events.items,
            item_type=events.item_type,
            options=options,
        )
        thresholds = ledger.thresholds
        if not top or not width:
            break
        values = {"eligible": eligible, "searched": _by_segment(work, thresholds), "top": top}
        thresholds = fetch(work.arrow("sequential/top_thresholds", **values))["threshold"]
        if ((thresholds > ledger.thresholds) | (thresholds == events.floors)).all():
            break
        work.release(eligible)
        width *= _WIDER
    kept = subquery("sequential/kept", eligible=eligible, thresholds=_by_segment(work, thresholds))
    rows, longest = work.row("sequential/kept_summary", kept=kept)
    return Sequences(found, kept, rows, longest, thresholds.tolist())


def _by_segment(work: Workspace, thresholds: Array) -> Name:
    segments = arrays.to_arrow(np.arange(len(thresholds)))
    return work.register(arrays.frame(segment=segments, threshold=arrays.to_arrow(thresholds)))
