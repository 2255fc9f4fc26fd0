"""From the options to the sequences that are kept."""

from dataclasses import replace

import numpy as np

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.counting.bits import Array
from sqlmine.sequential.counting.census import Census
from sqlmine.sequential.counting.load import Loaded
from sqlmine.sequential.frames import fetch, send, send_patterns
from sqlmine.sequential.gsp import frequent_levels
from sqlmine.sequential.ledger import too_many
from sqlmine.sequential.levels import Patterns
from sqlmine.sequential.model import MOST, Events, Search, Sequences

_FIRST_SEARCH = 20_000  # Patterns. Small data is then mined down to the floor at once.
_WIDER = 5


def mine(work: Workspace, events: Events, loaded: Loaded, options: SequenceOptions) -> Sequences:
    filters = options.keep != "all" or options.include or (options.min_size or 1) > 1
    search = Search(
        floors=events.floors,
        top=options.top_wanted,
        limit=options.work_limit if filters or options.top_wanted else options.max_patterns,
        # `keep` judges a pattern by those of one item more, whatever `max_size` is.
        max_size=(options.max_size or MOST) + (options.keep != "all"),
        prunes=options.counts_can_grow,
        holds_parts=not (options.counts_can_grow or options.has_reach),
    )
    # Objects without an included item add nothing to the count of a pattern that holds one.
    narrows = options.include and not options.counts_can_grow
    with work.budget.lending(loaded.bytes):
        census = Census(work, loaded.with_included_items() if narrows else loaded)
        if filters:
            sequences = _mine_and_filter(work, events, census, search, options)
        else:
            sequences = frequent_levels(work, census, search)
        del census  # Two need not fit.
        if narrows and options.writes_rules and sequences.row_count:
            sequences = replace(
                sequences, kept=_with_true_sides(work, Census(work, loaded), sequences)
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


def _mine_and_filter(
    work: Workspace, events: Events, census: Census, search: Search, options: SequenceOptions
) -> Sequences:
    """`top` counts only what the filters leave, so the search widens until that is enough."""
    width = search.top and max(search.top * _WIDER, _FIRST_SEARCH)
    while True:
        every = frequent_levels(work, census, replace(search, top=width))
        eligible = work.table(
            "sequential/eligible", found=every.found, events=events, options=options
        )
        thresholds = searched = np.array(every.thresholds, np.int64)
        if not width:
            break
        values = {"eligible": eligible, "searched": _by_segment(work, searched), "top": search.top}
        thresholds = fetch(work, "sequential/top_thresholds", **values)["threshold"]
        if ((thresholds > searched) | (thresholds == search.floors)).all():
            break
        work.release(eligible)
        width *= _WIDER
    kept = subquery("sequential/kept", eligible=eligible, thresholds=_by_segment(work, thresholds))
    rows, longest = work.row("sequential/kept_summary", kept=kept)
    return replace(
        every, kept=kept, row_count=rows, longest=longest, thresholds=thresholds.tolist()
    )


def _with_true_sides(work: Workspace, census: Census, sequences: Sequences) -> Sql:
    """The kept sequences, with the sides of their rules counted in these objects."""
    rows = fetch(work, "sequential/rule_sides", found=sequences.found, kept=sequences.kept)
    levels = []
    for size in np.unique(rows["size"]):
        paths = rows["step"][rows["size"] == size].reshape(-1, size)
        segments = census.segments[paths[:, 0] >> 1]
        levels.append(Patterns.first(paths, segments, census.counts_of(paths)))
    sides = send_patterns(work, levels, census.segments)
    return subquery("sequential/with_sides", kept=sequences.kept, sides=sides)


def _by_segment(work: Workspace, thresholds: Array) -> Name:
    return send(work, segment=np.arange(len(thresholds)), threshold=thresholds)
