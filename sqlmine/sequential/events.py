"""From a source to `Events`: objects, times and items as whole numbers."""

from dataclasses import replace

from sqlmine.engine.quoting import quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.naming import Named, flagged
from sqlmine.frequent.segments import note_split_keys
from sqlmine.inputs.items import find_labels, rank_items
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.model import Events
from sqlmine.sequential.opening import read_timed_lines
from sqlmine.sequential.times import LONGEST, set_clock, too_fine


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
    given = {Named.exclude: options.exclude, Named.include: options.include}
    named = {flag: names for flag, names in given.items() if names}
    flags = flagged(work, nodes, item_type, named) if named else None

    with work.blame(f"Cannot read {time.title}."):
        clock = set_clock(work, lines, time, options)
        keyed = {"lines": lines, "key_count": len(read.reading.key_columns), "clock": clock}
        objects = work.table("sequential/events.objects", segment_count=len(by), **keyed)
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
        flags=flags,
        include=int(Named.include),
        exclude=int(Named.exclude),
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
    as_baskets = subquery("sequential/events.as_baskets", objects=objects)
    reading = replace(read.reading, keys=as_baskets)
    note_split_keys(work, reading, objects.row_count, len(by))
    return Events(
        rows=rows,
        items=items,
        segments=segments,
        segment_types=[kind for _, kind in by],
        names=nodes,
        has_include=bool(options.include),
        limits=clock.limits,
        totals=totals,
        floors=floors,
        count=objects.row_count,
        has_dates=not time.is_number,
        item_count=ranked.row_count,
        item_type=item_type,
        carried=as_baskets,
        reading=reading,
    )
