"""Any shape of source as lines: a row per basket and item."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted, listing
from sqlmine.inputs.rows import ROW_NUMBER, by_reason, counted_rows
from sqlmine.inputs.shapes import READERS, choose_shape
from sqlmine.inputs.source import open_source
from sqlmine.inputs.table import WHOLE_NUMBERS, Hints, Source, is_nested
from sqlmine.inputs.typed import condition, number
from sqlmine.options.inputs import BasketOptions

QUANTITY_NAMES = ("quantity", "qty")

Carry = tuple[str, str, bool]  # The option, the column that it names, and whether as numbers.
Columns = list[tuple[str, str]]  # Names and types.


@dataclass
class Lines:
    """The lines that count. A NULL item keeps its basket in N."""

    shape: str
    key_columns: Columns
    carried_columns: Columns
    source: Source  # Every row, even those that do not count.
    relation: Sql = field(init=False)  # key_1 and so on, item, label, carried_1 and so on.
    count: int = 0
    key_range: list[int] | None = None  # The least and greatest of one whole-number key.
    item_range: list[int] | None = None  # The same for items, if none is NULL.
    item_type: str = "VARCHAR"
    item_is_twin: bool = False  # `item` holds whole numbers that stand for text.
    rows_read: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    resolved: dict[str, Any] = field(default_factory=dict)
    scratch: tuple[Table, ...] = ()
    returns: dict[str, int] = field(default_factory=dict)  # Likely ones that count, by column.


def read_lines(
    work: Workspace,
    source: object,
    options: BasketOptions,
    carry: Sequence[Carry],
    *,
    hasty: bool,
    ranged: bool = True,
) -> Lines:
    """`ranged`: find `key_range` and `item_range`, which takes a scan of those columns."""
    opened = _open(work, source, options, carry, hasty)
    keys = [opened.column(column, "basket") for column in options.basket or ()]
    carried = [(opened.column(column, option), as_number) for option, column, as_number in carry]
    by = [opened.column(column, option) for option, column, _ in carry if option == "by"]
    segments = [column for column in by if column not in keys]
    taken = {str(column) for column in [*keys, *(column for column, _ in carried)]}
    free = [column for column in opened.types if column not in taken]
    lines = Lines(
        choose_shape(work, opened, free, options),
        [(str(key), opened.types[str(key)]) for key in keys + segments],
        [(str(c), "DOUBLE" if as_number else opened.types[str(c)]) for c, as_number in carried],
        opened,
    )
    if lines.shape == "lines":
        values = _line_values(work, opened, keys, options, lines)
        lines.skipped = dict(opened.skipped)
    else:
        kept = counted_rows(work, opened, options.where, options.missing, numbered=True)
        opened, lines.skipped, lines.scratch = kept.source, kept.skipped, kept.scratch
        items = READERS[lines.shape](work, kept, free, options)
        lines.item_type, lines.resolved = items.type, items.resolved
        lines.rows_read = kept.count
        values = {"keys": keys or [ROW_NUMBER], "item": items.sql, "row_number": ROW_NUMBER}
        if not keys:
            lines.key_columns.insert(0, ("row_number", "BIGINT"))
    values["segments"] = segments
    values["carried"] = [number(work, opened, c) if as_number else c for c, as_number in carried]
    _count(work, opened, lines, values, ranged)
    return lines


def note_returns(work: Workspace, returns: dict[str, int]) -> None:
    for column, count in returns.items():
        work.notes.append(
            f'{counted(count, "line")} with a "{column}" of zero or less counted as '
            f"purchases. If they are returns, give `quantity` {column}."
        )


def _open(
    work: Workspace, source: object, options: BasketOptions, carry: Sequence[Carry], hasty: bool
) -> Source:
    named = [*(options.basket or ()), options.item, options.label, options.quantity]
    named += [column for _, column, _ in carry]
    named += [column for column, kind in options.kinds or () if kind != "ignore"]
    ragged: bool | None = False
    if not any(named) and not options.bins and options.shape in (None, "lists"):
        ragged = True if options.shape else None
    twins: tuple[str, ...] = ()
    if hasty and options.basket and options.item and options.shape in (None, "lines"):
        twins = (*options.basket, options.item)
    hints = Hints(ragged, options.separator, options.shape == "lists" and not options.item, twins)
    return open_source(work, source, options, [column for column in named if column], hints)


def _line_values(
    work: Workspace, source: Source, keys: list[Name], options: BasketOptions, lines: Lines
) -> dict[str, Any]:
    """What inputs/rows.sql takes, for a source that is in lines already."""
    if not keys:
        raise InputError(
            f"Give `basket`, the basket column of {source.title}. Or, if each `item` is a list "
            f'such as "milk, tea", give `shape` lists. Its columns: {listing(source.types)}.'
        )
    item = source.column(options.item, "item")
    if item in keys:
        raise InputError(f'"{item}" is both `basket` and `item`. They must be different columns.')
    lines.item_type = source.types[str(item)]
    if is_nested(lines.item_type):
        raise InputError(
            f'`item` "{item}" is of type {lines.item_type}, but a line names one plain item. '
            "Unnest it in a SELECT, and mine that."
        )
    twins = source.whole_twins
    lines.item_is_twin = str(item) in twins and not options.label
    values = {
        "keys": [twins.get(str(key), key) for key in keys],
        "item": twins[str(item)] if lines.item_is_twin else item,
        "label": options.label and source.column(options.label, "label"),
        "where": options.where and condition(work, source, options.where),
        # A header among whole numbers makes the hasty reading fail.
        "header": source.is_text and twins.keys().isdisjoint(map(str, keys)) and [*keys, item],
    }
    if options.quantity:
        quantity = source.column(options.quantity, "quantity")
        return values | {"quantity": number(work, source, quantity, signs_only=True)}
    unheeded = next(filter(None, map(source.find, QUANTITY_NAMES)), None)
    return values | {"unheeded": unheeded and name(unheeded)}


def _count(
    work: Workspace, source: Source, lines: Lines, given: dict[str, Any], ranged: bool
) -> None:
    """Store the lines if they are dear to make again, and count them by their fate."""
    values = dict.fromkeys(("label", "where", "quantity", "unheeded", "header", "row_number"))
    values |= given
    rows: Name | Sql = subquery(
        "inputs/rows", source=source.relation, is_text=source.is_text, **values
    )
    key, *other_keys = given["keys"] + given["segments"]
    whole_key = not other_keys and source.types.get(str(key), "BIGINT") in WHOLE_NUMBERS
    whole_item = lines.item_is_twin or lines.item_type in WHOLE_NUMBERS
    fates = [
        1,
        values["where"] and 2,
        values["quantity"] and 3,
        *((4, 6) if values["header"] else ()),
    ]
    with work.blame(f"Cannot read {source.title}."):
        if lines.shape != "lines":
            rows = work.table("inputs/shapes/unnest", rows=rows)
            work.release(*lines.scratch)
            lines.scratch = (rows,)
        elif values["where"] or not source.is_table:
            rows = work.table("engine/select", relation=rows)
            lines.scratch = (rows,)
        values |= {"whole_key": ranged and whole_key, "whole_item": ranged and whole_item}
        total, keys, items, returns, *skips = work.row(
            "inputs/row_counts", rows=rows, fates=fates, **values
        )
    lines.key_range, lines.item_range = (
        r if r and r[0] is not None else None for r in (keys, items)
    )
    if returns:
        lines.returns = {str(values["unheeded"]): returns}
        note_returns(work, lines.returns)
    if skips[0] and source.is_workbook:
        work.notes.append(
            "Rows with no basket are skipped. If the basket's cells are merged, only the first "
            "holds the value: unmerge them and fill it down."
        )
    lines.count = total - sum(skips)
    lines.rows_read = (total if lines.shape == "lines" else lines.rows_read) + sum(
        lines.skipped.values()
    )
    lines.skipped |= by_reason(skips)
    lines.relation = subquery("inputs/kept_rows", rows=rows, any_skipped=any(skips))
