"""From the options to the sequences that are kept: GSP's goal, and the filters after it."""

from dataclasses import replace

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.collector import too_many
from sqlmine.sequential.counting.chunks import EventChunks
from sqlmine.sequential.counting.support import SupportCounter
from sqlmine.sequential.gsp import frequent_sequences
from sqlmine.sequential.levels import Patterns, store_patterns
from sqlmine.sequential.model import MOST, Events, SequenceGoal, Sequences
from sqlmine.thresholds import Trial, all_tie, search


def find_sequences(
    work: Workspace, events: Events, chunks: EventChunks, options: SequenceOptions
) -> Sequences:
    top, min_size = options.top_wanted, options.min_size or 1
    filters = options.keep != "all" or options.include or min_size > 1
    goal = SequenceGoal(
        min_counts=events.floors,
        top=top,
        limit=options.work_limit if filters or top else options.max_patterns,
        # `keep` judges a sequence by those of one item more, whatever `max_size` is.
        max_size=(options.max_size or MOST) + (options.keep != "all"),
        counts_can_grow=options.counts_can_grow,
        is_downward_closed=not (options.counts_can_grow or options.has_reach),
    )
    # Objects without an included item add nothing to the count of a sequence that holds one.
    narrows, threads = options.include and not options.counts_can_grow, work.budget.threads
    with work.budget.lending(chunks.bytes):
        counter = SupportCounter(chunks.with_included_items() if narrows else chunks, threads)
        if filters:
            kept, every = _filtered(work, events, counter, goal, options)
        else:
            kept = every = frequent_sequences(work, counter, goal)
        del counter  # Two need not fit.
        if narrows and options.writes_rules and kept.row_count:
            rows = _recount_sides(work, SupportCounter(chunks, threads), kept.rows, every.rows)
            kept = replace(kept, rows=rows)
    if kept.row_count > options.max_patterns:
        raise too_many(options.max_patterns, "; a lower `top`" if top else "")
    if top and kept.min_counts != events.floors and kept.longest < max(2, min_size):
        raise all_tie(top, kept.min_counts, "sequences", ", or `keep` closed")
    return kept


def _filtered(
    work: Workspace,
    events: Events,
    counter: SupportCounter,
    goal: SequenceGoal,
    options: SequenceOptions,
) -> tuple[Sequences, Sequences]:
    """The sequences that pass `keep`, `include` and the sizes; and all those that were found."""
    earlier: list[Table] = []

    def trial(min_counts: list[int], width: int | None) -> Trial[tuple[Sequences, Table]]:
        work.release(*earlier)
        every = frequent_sequences(work, counter, replace(goal, min_counts=min_counts, top=width))
        eligible = work.table(
            "sequential/mine.eligible",
            found=every.rows,
            events=events,
            keep=options.keep,
            contiguous=options.has_reach,
            min_size=options.min_size or 1,
            max_size=options.max_size or MOST,
        )
        earlier.append(eligible)
        histogram = work.run("sequential/mine.histogram", eligible=eligible) if width else []
        return Trial((every, eligible), every.min_counts, histogram)

    if goal.top and events.count:
        (every, eligible), min_counts = search(
            trial, goal.min_counts, goal.top, goal.limit, is_monotone=options.keep != "maximal"
        )
    else:
        (every, eligible), min_counts = trial(goal.min_counts, None).found, goal.min_counts
    rows = subquery("sequential/mine.kept", eligible=eligible, min_counts=min_counts)
    row_count, longest = work.row("sequential/mine.summary", kept=rows)
    return Sequences(rows, row_count, longest, min_counts, every.levels), every


def _recount_sides(
    work: Workspace, counter: SupportCounter, kept: Name | Sql, found: Name | Sql
) -> Sql:
    """`kept`, with each antecedent and consequent counted in all the objects.

    They were counted in the objects with an included item, which a side itself may lack.
    """
    sizes, steps = arrays.whole(work.arrow("sequential/mine.sides", found=found, kept=kept))
    levels = []
    for size in np.unique(sizes):
        paths = steps[sizes == size].reshape(-1, size)
        segments = counter.segments[paths[:, 0] >> 1]
        levels.append(Patterns.first(paths, segments, counter.counts_of(paths)))
    sides = store_patterns(work, levels, counter.segments)
    return subquery("sequential/mine.with_sides", kept=kept, sides=sides)
