"""The window's `Baskets`, from its tally, without reading its lines."""

from contextlib import suppress
from dataclasses import replace

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.inputs.baskets import Baskets, Reading
from sqlmine.inputs.labels import find_labels
from sqlmine.inputs.lines import Lines
from sqlmine.inputs.spelling import settle_spellings
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.intake import Window
from sqlmine.streaming.tally import Tally

_MOST_COMMON = 5  # The items that a run's summary names.


def counted_lines(window: Window) -> Lines:
    """The window's lines, as if a source had held just those."""
    size = window.sizes["is_counted"]
    lines = replace(
        window.read,
        key_columns=[("basket", "INTEGER")],
        carried_columns=[
            (column, window.types[f"carried_{place}"])
            for place, (column, _) in enumerate(window.read.carried_columns[:-1], 1)
        ],
        item_type=window.types["item"],
        key_range=[0, size.baskets],
        count=size.lines,
        rows_read=size.lines,
        skipped={},
        scratch=(),
    )
    lines.relation = subquery("inputs/lines/queries.of_stream", lines=window.lines("is_counted"))
    return lines


def tallied_baskets(
    work: Workspace, window: Window, tally: Tally, options: StreamOptions
) -> Baskets:
    read, size = counted_lines(window), window.sizes["is_counted"]
    lines, items = (
        window.lines("is_counted"),
        work.table("streaming/tally.items", slots=tally.slots),
    )
    if read.item_type == "VARCHAR":
        settle_spellings(work, lines, items, merge=False)
    with_item = work.value("frequent/line_total", rows=items)
    encoded = subquery("inputs/encode", lines=lines, items=items, is_twin=False)
    view = _view(work, encoded, with_item)
    widths = work.run(
        "inputs/width_totals", widths=subquery("streaming/tally.widths", plan=window.plan)
    )
    singles = work.table("streaming/tally.singles", tally=tally, items=items)
    return Baskets(
        lines=view,
        items=items,
        labels=find_labels(work, lines, items, read.item_type, options),
        item_type=read.item_type,
        count=size.baskets,
        carried=None,
        reading=Reading(
            shape=read.shape,
            resolved=read.resolved,
            rows_read=size.lines,
            skipped={"with no item": size.lines - with_item} if with_item < size.lines else {},
            keys=subquery("inputs/shifted_keys", lines=lines, low=0, type="INTEGER"),
            key_columns=read.key_columns,
            carried_columns=[],
        ),
        common_counts=singles if singles.row_count >= _MOST_COMMON else None,
        known_widths={view: widths},
    )


def _view(work: Workspace, lines: Sql, row_count: int) -> Table:
    """The lines under a name until the run ends, so that only a step that reads them pays."""
    view = Table(work.new_name("lines").parts, row_count)

    def drop() -> None:
        with suppress(SqlmineError):  # An aborted transaction takes the view with it.
            work.run("catalog/drop", table=view, is_view=True)

    work.cleanup.callback(drop)
    work.run("catalog/replace", table=view, columns=["basket", "rank"], query=lines, is_view=True)
    return view
