"""A stream's window as `Lines` and as `Baskets`."""

from contextlib import suppress
from dataclasses import replace

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.items import find_labels
from sqlmine.inputs.lines import Lines, Reading
from sqlmine.inputs.spelling import settle_spellings
from sqlmine.inputs.widths import MOST_COMMON, TalliedLines
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.intake import Window
from sqlmine.streaming.tally import Tally


def counted_lines(window: Window) -> Lines:
    """The window's lines, as if a source had held just those."""
    read, size, types = window.read.reading, window.sizes["is_counted"], window.types
    columns = enumerate(read.carried_columns[:-1], 1)  # The last is the batch.
    carried = [(column, types[f"carried_{place}"]) for place, (column, _) in columns]
    reading = Reading(read.shape, size.lines, {}, [("basket", "INTEGER")], carried, read.resolved)
    relation = subquery("inputs/lines.of_stream", lines=window.lines("is_counted"))
    return Lines(
        relation, size.lines, types["item"], reading, window.read.source, (0, size.baskets)
    )


def tallied_baskets(
    work: Workspace, window: Window, tally: Tally, options: StreamOptions
) -> Baskets:
    """The window's baskets from its tally, without a scan of its lines."""
    read, lines = counted_lines(window), window.lines("is_counted")
    items = work.table("streaming/tally.items", slots=tally.slots)
    if read.item_type == "VARCHAR":
        settle_spellings(work, items, merge=False)
    with_item = work.value("inputs/baskets.line_count", items=items)
    widths = subquery("streaming/tally.widths", plan=window.plan)
    singles = work.table("streaming/tally.singles", tally=tally, items=items)
    encoded = TalliedLines(
        _view(work, subquery("inputs/encode", lines=lines, items=items)).parts,
        with_item,
        work.run("inputs/widths.totals", widths=widths),
        singles if singles.row_count >= MOST_COMMON else None,
    )
    count = window.sizes["is_counted"].baskets
    reading = replace(
        read.reading,
        skipped={"with no item": read.count - with_item} if with_item < read.count else {},
        keys=subquery("inputs/baskets.key_range", low=0, high=count - 1),
    )
    labels = find_labels(work, lines, items, read.item_type, options)
    return Baskets(encoded, items, labels, read.item_type, count, None, reading)


def _view(work: Workspace, lines: Sql) -> Name:
    """The lines under a name until the run ends, so that only a step that reads them pays."""
    view = work.new_name("lines")

    def drop() -> None:
        with suppress(SqlmineError):  # An aborted transaction takes the view with it.
            work.run("catalog/objects.drop", table=view, is_view=True)

    work.cleanup.callback(drop)
    work.run(
        "catalog/objects.replace", table=view, columns=["basket", "rank"], query=lines, is_view=True
    )
    return view
