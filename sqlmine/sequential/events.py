"""From a source to `Events`: objects, times and items as whole numbers."""

from dataclasses import replace

from sqlmine.engine.quoting import Sql, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.naming import find_named
from sqlmine.frequent.segments import number_segments
from sqlmine.inputs.items import find_labels, rank_items
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.clock import LONGEST, set_clock, too_fine
from sqlmine.sequential.model import Events
from sqlmine.sequential.opening import read_timed_lines


def read_events(work: Workspace, source: object, options: SequenceOptions) -> Events:
    """Call this in a transaction, and fetch `rows` in the same one: they read the source."""
    read, time, options = read_timed_lines(work, source, options)
    lines, item_type, by = read.relation, read.item_type, read.reading.carried_columns
    if has_moment := time.needs_digits and not options.measures_time:  # Only their order matters.
        lines = quote(work.table("sequential/times.ranked", lines=lines))
        time = replace(time, type="BIGINT")

    lines, ranked = rank_items(work, lines, item_type, options)
    labels = find_labels(work, lines, ranked, item_type, options)
    nodes = subquery(
        "frequent/taxonomy.own_nodes", items=ranked, labels=labels, item_type=item_type
    )
    exclude = _named(work, nodes, item_type, "exclude", options.exclude)
    include = _named(work, nodes, item_type, "include", options.include)

    with work.blame(f"Cannot read {time.title}."):
        clock = set_clock(work, lines, time, options)
        keyed = {"lines": lines, "key_count": len(read.reading.key_columns), "clock": clock}
        objects = work.table("sequential/events.objects", segment_count=len(by), **keyed)
    if by:
        sizes = subquery("sequential/events.segment_sizes", objects=objects)
        found = number_segments(work, sizes, by)
        objects = work.table("sequential/events.in_segments", objects=objects, segments=found)
    segments = subquery(
        "sequential/events.segments", objects=objects, segment_count=len(by), limits=clock.limits
    )
    figures = work.run("sequential/events.segment_totals", segments=segments)
    totals = [total for total, *_ in figures]
    if max([sum(totals), *(extent for _, extent, _ in figures)]) >= LONGEST:
        raise too_fine(time)
    floors = [
        options.least_count(total if options.min_support else count) for total, _, count in figures
    ]

    numbered = subquery(
        "sequential/events.numbered", objects=objects, has_moment=has_moment, **keyed
    )
    items = work.table(
        "sequential/events.items",
        ranked=ranked,
        segmented=numbered if by else None,
        item_type=item_type,
        include=include,
        exclude=exclude,
        # Only cwin can count an item more often than it occurs.
        least=1 if options.counting == "cwin" else min(floors, default=1),
    )
    rows = subquery(
        "sequential/events.rows",
        numbered=numbered,
        items=items,
        has_segments=bool(by),
        has_moment=has_moment,
        contiguous=clock.limits.contiguous,
        with_rare=options.writes_rules,
    )
    return Events(
        rows=rows,
        items=items,
        segments=segments,
        segment_types=[kind for _, kind in by],
        labels=nodes if labels else None,
        include=include,
        item_type=item_type,
        limits=clock.limits,
        totals=totals,
        floors=floors,
        count=objects.row_count,
        item_count=ranked.row_count,
        rows_read=read.reading.rows_read,
        skipped=read.reading.skipped,
    )


def _named(
    work: Workspace, nodes: Sql, item_type: str, option: str, names: tuple[str, ...] | None
) -> list[str]:
    """The items that an option names, by their text or their label, as text."""
    if not names:
        return []
    texts = find_named(work, nodes, item_type, option, names)
    labelled = work.run("sequential/events.labelled", nodes=nodes, named=names)
    return [*texts, *(text for (text,) in labelled)]
