"""From the options to the sequences that are kept."""

from dataclasses import replace

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.counter import Counter
from sqlmine.sequential.counting.load import Loaded
from sqlmine.sequential.gsp import frequent_levels
from sqlmine.sequential.ledger import Ledger, too_many
from sqlmine.sequential.levels import Patterns, as_frame, fetch
from sqlmine.sequential.model import MOST, Events, Sequences

_FIRST_SEARCH = 20_000  # Patterns. Small data is then mined down to the floor at once.
_WIDER = 5


def mine(work: Workspace, events: Events, loaded: Loaded, options: SequenceOptions) -> Sequences:
    if options.keep != "all" or options.include or (options.min_size or 1) > 1:
        sequences = _mine_and_filter(work, events, loaded, options)
    else:
        top, counter = options.top_wanted, Counter(work, loaded, events.limits)
        ledger = _search(work, events, counter, options, top, None if top else options.max_patterns)
        found = work.register(as_frame(ledger.levels, counter.segments))
        rows, longest = sum(map(len, ledger.levels)), sum(map(bool, ledger.levels))
        sequences = Sequences(
            found, found, rows, longest, ledger.thresholds.tolist(), counter.is_compiled
        )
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
    work: Workspace, events: Events, loaded: Loaded, options: SequenceOptions
) -> Sequences:
    """`top` counts only what the filters leave, so the search widens until that is enough."""
    # Objects without an included item add nothing to the count of a pattern that holds one.
    narrows = options.include and not options.counts_can_grow
    searched = loaded.with_included_items() if narrows else loaded
    top, counter = options.top_wanted, Counter(work, searched, events.limits)
    width = top and max(top * _WIDER, _FIRST_SEARCH)
    while True:
        ledger = _search(work, events, counter, options, width)
        found = work.register(as_frame(ledger.levels, counter.segments))
        eligible = work.table(
            "sequential/eligible",
            found=found,
            events=events,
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
    if searched is not loaded and options.writes_rules:
        sides = fetch(work.arrow("sequential/rule_sides", found=found, kept=kept))["id"]
        found = _recount(work, Counter(work, loaded, events.limits), ledger.levels, sides)
    return Sequences(kept, found, rows, longest, thresholds.tolist(), counter.is_compiled)


def _recount(work: Workspace, counter: Counter, levels: list[Patterns], ids: Array) -> Name:
    """The patterns with these ids, which run on through the levels."""
    recounted = []
    for level in levels:
        own, ids = level.take(ids[ids < len(level)]), ids[ids >= len(level)] - len(level)
        recounted.append(replace(own, counts=counter.counts_of(own)))
    return work.register(as_frame(recounted, counter.segments))


def _by_segment(work: Workspace, thresholds: Array) -> Name:
    segments = arrays.to_arrow(np.arange(len(thresholds)))
    return work.register(arrays.frame(segment=segments, threshold=arrays.to_arrow(thresholds)))
