"""From a source to `Events`."""

from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import find_named
from sqlmine.frequent.segments import number_segments
from sqlmine.inputs.labels import find_labels
from sqlmine.inputs.lines import Lines
from sqlmine.inputs.spelling import settle_spellings
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.clock import LONGEST, set_clock, too_fine
from sqlmine.sequential.model import Events
from sqlmine.sequential.opening import read_timed_lines


def read_events(work: Workspace, source: object, options: SequenceOptions) -> Events:
    """Call this in a transaction, and fetch `rows` in the same one: they read the source."""
    read = read_timed_lines(work, source, options)
    lines, segment_count = read.lines, len(read.lines.carried_columns)
    labels = _spelled_and_labelled(work, lines, read.options)
    values = {
        "lines": lines.relation,
        "segment_count": segment_count,
        "key_count": len(lines.key_columns),
        "item_type": lines.item_type,
        "has_moment": read.time.is_rank,
        "with_rare": options.writes_rules,
        "exclude": _named(work, labels, lines.item_type, "exclude", options.exclude),
    }
    with work.blame(f"Cannot read {read.time.title}."):
        clock = set_clock(work, lines.relation, read.time, options)
        objects = work.table("sequential/objects", clock=clock, **values)
    if segment_count:
        sizes = subquery(
            "sequential/lines.segment_sizes", objects=objects, segment_count=segment_count
        )
        found = number_segments(work, sizes, lines.carried_columns)
        objects = work.table("sequential/lines.in_segments", objects=objects, segments=found)
    segments = subquery("sequential/segments", objects=objects, clock=clock, **values)
    figures = work.run("sequential/segment_totals", segments=segments)
    totals = [total for total, *_ in figures]
    if max([sum(totals), *(extent for _, extent, _ in figures)]) >= LONGEST:
        raise too_fine(read.time)
    floors = [
        options.least_count(total if options.min_support else count) for total, _, count in figures
    ]
    numbered = subquery("sequential/numbered", objects=objects, clock=clock, **values)
    # Only cwin can count an item more often than it occurs.
    least = 1 if options.counting == "cwin" else min(floors, default=1)
    items = work.table("sequential/items", numbered=numbered, least=least, **values)
    if lines.item_type == "VARCHAR" and not options.ignore_case:
        ranked = subquery("sequential/lines.ranked_items", items=items)
        settle_spellings(work, lines.relation, ranked, merge=False)
    return Events(
        rows=subquery(
            "sequential/events", numbered=numbered, items=items, limits=clock.limits, **values
        ),
        items=items,
        segments=segments,
        segment_types=[kind for _, kind in lines.carried_columns],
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


def _spelled_and_labelled(work: Workspace, lines: Lines, options: SequenceOptions) -> Sql | None:
    """Apply `ignore_case` to the lines, and return each item's text and label if needed."""
    if options.ignore_case and lines.item_type == "VARCHAR":
        items = work.table("inputs/items", lines=lines.relation, is_twin=False)
        lines.relation = settle_spellings(work, lines.relation, items, merge=True) or lines.relation
    if options.labels is None and not (options.label or options.include or options.exclude):
        return None
    items = work.table("inputs/items", lines=lines.relation, is_twin=False)
    labels = find_labels(work, lines.relation, items, lines.item_type, options)
    values = {"items": items, "labels": labels, "item_type": lines.item_type}
    return subquery("frequent/taxonomy/own_nodes", **values)


def _named(
    work: Workspace, labels: Sql | None, item_type: str, option: str, names: tuple[str, ...] | None
) -> list[str]:
    """The items that an option names, by their text or their label, as text."""
    if not names or not labels:
        return []
    texts = find_named(work, labels, item_type, option, names)
    labelled = work.run("sequential/lines.labelled", labels=labels, named=names)
    return [*texts, *(text for (text,) in labelled)]
