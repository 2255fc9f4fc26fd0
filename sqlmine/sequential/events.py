"""From a source to `Events`."""

from sqlmine.engine.quoting import Sql, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import find_named
from sqlmine.inputs.labels import find_labels
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.clock import LONGEST, set_clock, too_fine
from sqlmine.sequential.lines import Lines, read_lines
from sqlmine.sequential.model import Events


def read_events(work: Workspace, source: object, options: SequenceOptions) -> Events:
    """Call this in a transaction, and fetch `rows` in the same one: they read the source."""
    lines = read_lines(work, source, options)
    labels = _labels(work, lines)
    values = {
        "lines": lines.relation,
        "segment_count": len(lines.segment_types),
        "key_count": lines.key_count,
        "item_type": lines.item_type,
        "exclude": _named(work, labels, lines.item_type, "exclude", options.exclude),
    }
    with work.blame(f"Cannot read {lines.time.title}."):
        clock = set_clock(work, lines.relation, lines.time, options)
        objects = work.table("sequential/objects", clock=clock, **values)
    segments = subquery("sequential/segments", objects=objects, clock=clock, **values)
    figures = work.run("sequential/segment_totals", segments=segments)
    totals = [total for total, _ in figures]
    if max([sum(totals), *(extent for _, extent in figures)]) >= LONGEST:
        raise too_fine(lines.time)
    floors = [options.least_count(n if options.min_support else objects.row_count) for n in totals]
    numbered = subquery("sequential/numbered", objects=objects, clock=clock, **values)
    # Only cwin can count an item more often than it occurs.
    least = 1 if options.counting == "cwin" else min(floors, default=1)
    items = work.table("sequential/items", numbered=numbered, least=least, **values)
    return Events(
        rows=subquery(
            "sequential/events", numbered=numbered, items=items, limits=clock.limits, **values
        ),
        items=items,
        segments=segments,
        segment_types=lines.segment_types,
        labels=labels,
        include=_named(work, labels, lines.item_type, "include", options.include),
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


def _labels(work: Workspace, lines: Lines) -> Sql | None:
    """None if no names were given, and no option names an item."""
    options = lines.options
    if options.labels is None and not (options.label or options.include or options.exclude):
        return None
    items = work.table("inputs/items", lines=lines.relation, is_twin=False)
    labels = find_labels(work, quote(lines.relation), items, lines.item_type, options)
    return subquery("sequential/labels", items=items, labels=labels, item_type=lines.item_type)


def _named(
    work: Workspace, labels: Sql | None, item_type: str, option: str, names: tuple[str, ...] | None
) -> list[str]:
    """The items that an option names, by their text or their label, as text."""
    if not names or not labels:
        return []
    texts = find_named(work, labels, item_type, option, names)
    labelled = work.run("sequential/labelled", labels=labels, named=names)
    return [*texts, *(text for (text,) in labelled)]
