"""From a source to `Events`."""

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean
from sqlmine.inputs.labels import find_labels
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.clock import LONGEST, set_clock
from sqlmine.sequential.lines import Lines, read_lines
from sqlmine.sequential.model import Events


def read_events(work: Workspace, source: object, options: SequenceOptions) -> Events:
    """Call this in a transaction, and fetch `rows` in the same one: they read the source."""
    lines = read_lines(work, source, options)
    values = {
        "lines": lines.relation,
        "segment_count": len(lines.segment_types),
        "key_count": lines.key_count,
        "item_type": lines.item_type,
        "exclude": options.exclude,
    }
    with work.blame(f"Cannot read {lines.time_title}."):
        clock = set_clock(work, lines.relation, lines.time_type, options)
        objects = work.table("sequential/objects", clock=clock, **values)
    segments = subquery("sequential/segments", objects=objects, clock=clock, **values)
    figures = work.run("sequential/segment_totals", segments=segments)
    totals = [total for total, _ in figures]
    if max([sum(totals), *(extent for _, extent in figures)]) >= LONGEST:
        raise InputError(
            f"{lines.time_title} has too many steps from first to last to count in 64 bits. "
            "Round it, or give a shorter `max_span` or a longer `step`."
        )
    floors = [options.least_count(n if options.min_support else objects.row_count) for n in totals]
    numbered = subquery("sequential/numbered", objects=objects, clock=clock, **values)
    # Only cwin can count an item more often than it occurs.
    least = 1 if options.counting == "cwin" else min(floors, default=1)
    items = work.table("sequential/items", numbered=numbered, least=least, **values)
    _report_unknown(work, items, lines.item_type, options)
    return Events(
        rows=subquery(
            "sequential/events", numbered=numbered, items=items, limits=clock.limits, **values
        ),
        items=items,
        segments=segments,
        segment_types=lines.segment_types,
        labels=_labels(work, lines, lines.options),
        item_type=lines.item_type,
        limits=clock.limits,
        totals=totals,
        floors=floors,
        count=objects.row_count,
        item_count=(
            work.value("sequential/item_count", items=items) if options.by else items.row_count
        ),
        rows_read=lines.rows_read,
        skipped=lines.skipped,
    )


def _labels(work: Workspace, lines: Lines, options: SequenceOptions) -> Sql | None:
    if options.label is None and options.labels is None:
        return None
    items = work.table("inputs/items", lines=lines.relation)
    labels = find_labels(work, lines.relation, items, lines.item_type, options)
    return subquery("sequential/labels", items=items, labels=labels)


def _report_unknown(
    work: Workspace, items: Table, item_type: str, options: SequenceOptions
) -> None:
    named = [
        (option, item)
        for option in ("include", "exclude")
        for item in getattr(options, option) or ()
    ]
    if not named:
        return
    known = set(work.value("sequential/item_texts", items=items, item_type=item_type))
    for option, item in named:
        if item not in known:
            hint = did_you_mean(item, sorted(known))
            work.notes.append(f'`{option}` names "{item}", which the data lacks.{hint}')
