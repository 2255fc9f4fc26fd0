"""`Baskets`: what every reader gives, and every miner takes."""

from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.inputs.labels import find_labels
from sqlmine.inputs.lines import Lines, read_lines
from sqlmine.options.inputs import BasketOptions


@dataclass(frozen=True)
class Baskets:
    """Baskets and items as small whole numbers."""

    lines: Table  # basket (from 0, with gaps), rank. A line may repeat.
    items: Table  # rank (from 1, most lines first), item, line_count.
    labels: Name | None  # rank, label. Without it, an item is its own label.
    item_type: str
    count: int  # N.
    rows_read: int
    skipped: dict[str, int]  # Rows, by reason.


def read_baskets(work: Workspace, source: object, options: BasketOptions) -> Baskets:
    work.observer.stage("Reading the source")
    with work.transaction():  # One snapshot of a table, however many times it is scanned.
        lines = read_lines(work, source, options)
        numbered, count = _number_baskets(work, lines)
        skipped = dict(lines.skipped)
        if options.max_width:
            wide = work.table("inputs/wide_baskets", lines=numbered, max_width=options.max_width)
            if wide.row_count:
                reason = f"in {counted(wide.row_count, 'basket')} wider than {options.max_width:,}"
                skipped[reason] = work.value("inputs/line_total", baskets=wide)
                numbered = subquery("inputs/without_baskets", lines=numbered, baskets=wide)
                count -= wide.row_count
        items = work.table("inputs/items", lines=numbered)
        encoded = work.table("inputs/encode", lines=numbered, items=items)
        labels = find_labels(work, numbered, items, lines.item_type, options)
        if without_item := lines.rows_read - sum(skipped.values()) - encoded.row_count:
            skipped["with no item"] = without_item
    work.release(*lines.scratch)
    return Baskets(encoded, items, labels, lines.item_type, count, lines.rows_read, skipped)


def _number_baskets(work: Workspace, lines: Lines) -> tuple[Sql, int]:
    """The lines with a `basket` number in place of their key, and N."""
    low, high = lines.key_range or (None, None)
    if low is not None and high is not None and high - low < min(4 * lines.rows_read + 1000, 10**9):
        count = work.value("inputs/count_keys", lines=lines.relation, low=low, high=high)
        return subquery("inputs/shift_keys", lines=lines.relation, low=low), count or 0
    values = {"lines": lines.relation, "key_count": lines.key_count}
    keys = work.table("inputs/keys", **values)
    return subquery("inputs/number_keys", keys=keys, **values), keys.row_count
