"""`Baskets`: what every reader gives, and every miner takes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from sqlmine.engine.executor import LOCAL, Executor
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Row, Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.files import is_file
from sqlmine.inputs.items import find_labels, rank_items
from sqlmine.inputs.lines import Lines, Reading, read_lines
from sqlmine.inputs.roles import Carry
from sqlmine.options.inputs import BasketOptions


@dataclass(frozen=True)
class Baskets:
    """Baskets and items as small whole numbers."""

    lines: Table  # basket (from 0, with gaps), rank. A line may repeat.
    items: Table  # rank (from 1, most lines first), item, line_count.
    labels: Name | None  # rank, label. Without it, an item is its own label.
    item_type: str
    count: int  # N.
    carried: Table | None  # basket, rank (NULL if no item), carried_1 and so on: a row per line.
    reading: Reading
    scale: Fraction | None = None  # If these are a sample: the baskets that each stands for.
    executor: Executor = LOCAL  # Where `lines` and `carried` are.
    # Kept by widths.py once it has counted them. A changed copy starts without.
    widths: list[Row] = field(default_factory=list, init=False, compare=False)

    @property
    def item_count(self) -> int:
        return self.items.row_count


def read_baskets(
    work: Workspace,
    source: object,
    options: BasketOptions,
    carry: Sequence[Carry] = (),
) -> Baskets:
    """The baskets of a source, or of `Lines` that have been read already.

    `carry` names columns to keep beside each line. Those of the option `by` join the basket's key.
    """
    work.observer.stage("Reading the source")
    lines = source if isinstance(source, Lines) else None
    if is_file(source) and not work.in_transaction:  # A failure would abort that transaction.
        # If the quick way fails, the careful way mends the fault or explains it.
        with suppress(InputError), work.transaction():
            lines = read_lines(work, source, options, carry, hasty=True)
    with work.transaction():  # One snapshot of a table, however many times it is scanned.
        return _encode(work, lines or read_lines(work, source, options, carry), options)


def _encode(work: Workspace, lines: Lines, options: BasketOptions) -> Baskets:
    """Replace each line's key with a basket number, and its item with a rank."""
    reading, line_count, item_type = lines.reading, lines.count, lines.item_type
    respelled, items = rank_items(work, lines.relation, item_type, options)
    numbered, keys, count = _number_baskets(work, lines, respelled)
    if item_type == "VARCHAR" and count == line_count:
        note_lists(work, items, reading.shape, options)
    limit = {"max_width": options.max_width, "shape": reading.shape}
    wide = options.max_width and work.table("inputs/baskets.wide", lines=numbered, **limit)
    if wide and wide.row_count:
        wide_lines, wide_rows = work.row("inputs/baskets.totals", baskets=wide)
        skipped = reading.skipped | {too_wide(wide.row_count, options): wide_rows}
        reading = replace(reading, skipped=skipped, wide_count=wide.row_count)
        count, line_count = count - wide.row_count, line_count - wide_lines
        numbered = subquery("inputs/baskets.without", lines=numbered, baskets=wide)
        items = work.table("inputs/items", lines=numbered, weight=None, item_type=item_type)
    values = {"lines": numbered, "items": items}
    encoded = work.table("inputs/encode", **values)
    labels = find_labels(work, numbered, items, item_type, options)
    width = len(reading.carried_columns)
    carried = work.table("inputs/baskets.carried", width=width, **values) if width else None
    if without_item := line_count - encoded.row_count:
        reading = replace(reading, skipped=reading.skipped | {"with no item": without_item})
    else:
        work.release(*lines.scratch)
    in_n = numbered if without_item else encoded
    used = subquery("inputs/baskets.used_keys", keys=keys, lines=in_n, columns=reading.key_columns)
    reading = replace(reading, keys=used)
    return Baskets(encoded, items, labels, item_type, count, carried, reading)


def _number_baskets(work: Workspace, lines: Lines, rows: Sql) -> tuple[Sql, Name | Sql, int]:
    """The lines' `rows` with a `basket` column, a relation of each such number's key, and N."""
    low, high = lines.key_range or (0, -1)
    if 0 <= high - low < min(4 * lines.reading.rows_read + 1000, 10**9):
        # Whole numbers that lie close together already number the baskets, so no join is needed.
        return (
            subquery("inputs/baskets.shifted", lines=rows, low=low),
            subquery("inputs/baskets.key_range", low=low, high=high),
            work.value("inputs/baskets.count_keys", lines=lines.relation, low=low, high=high) or 0,
        )
    key_count = len(lines.reading.key_columns)
    keys = work.table("inputs/baskets.keys", lines=lines.relation, key_count=key_count)
    numbered = subquery("inputs/baskets.numbered", lines=rows, keys=keys, key_count=key_count)
    return numbered, keys, keys.row_count


def too_wide(basket_count: int, options: BasketOptions) -> str:
    """The skip reason that `max_width` gives."""
    return f"in {counted(basket_count, 'basket')} wider than {options.max_width or 0:,}"


def note_lists(work: Workspace, items: Table, shape: str, options: BasketOptions) -> None:
    """For baskets that each have one line of text: note it if such a text looks like a list."""
    if shape != "lines" or options.shape:
        return
    if listlike := work.value("inputs/baskets.listlike_item", items=items):
        work.notes.append(
            f'Every basket has one line, and "{listlike:.60}" is read as one item. '
            "If it is a list of items, give `shape` lists."
        )
