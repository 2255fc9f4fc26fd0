"""The `lines` shape: a row per basket and item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.source import open_source
from sqlmine.inputs.table import WHOLE_NUMBERS, Source
from sqlmine.inputs.typed import condition, number
from sqlmine.options.inputs import BasketOptions

_SKIP_REASONS = ("with no basket", "not meeting where", "with a quantity of zero or less")
_QUANTITY_NAMES = ("quantity", "qty")

Carry = tuple[str, str, bool]  # The option, the column that it names, and whether as numbers.
Columns = list[tuple[str, str]]  # Names and types.


@dataclass(frozen=True)
class Lines:
    """The lines that count. A NULL item keeps its basket in N."""

    relation: Sql  # key_1, key_2 and so on, item, label, carried_1 and so on.
    key_columns: Columns
    carried_columns: Columns
    key_range: list[int | None] | None  # The least and greatest, if the key is one whole number.
    item_type: str
    rows_read: int
    skipped: dict[str, int]
    scratch: tuple[Table, ...]


def read_lines(
    work: Workspace, source: object, options: BasketOptions, carry: Sequence[Carry]
) -> Lines:
    named = [*(options.basket or ()), options.item, options.label, options.quantity]
    named += [column for _, column, _ in carry]
    opened = open_source(work, source, options, [column for column in named if column])
    keys = [opened.column(column, "basket") for column in options.basket or [None]]
    item = opened.column(options.item, "item")
    item_type = _item_type(opened, item, keys)
    carried = [(opened.column(column, option), as_number) for option, column, as_number in carry]
    by = [opened.column(column, option) for option, column, _ in carry if option == "by"]
    segments = [column for column in by if column not in keys]
    unheeded = (
        None if options.quantity else next(filter(None, map(opened.find, _QUANTITY_NAMES)), None)
    )
    where = options.where and condition(work, opened, options.where)
    quantity = options.quantity and number(
        work, opened, opened.column(options.quantity, "quantity"), signs_only=True
    )
    rows: Name | Sql = subquery(
        "inputs/rows",
        source=opened.relation,
        keys=keys,
        segments=segments,
        carried=[number(work, opened, c) if as_number else c for c, as_number in carried],
        item=item,
        label=options.label and opened.column(options.label, "label"),
        where=where,
        quantity=quantity,
        unheeded=unheeded and name(unheeded),
    )
    scratch: tuple[Table, ...] = ()
    with work.blame(f"Cannot read {opened.title}."):
        if where or not opened.is_table:
            rows = stored = work.table("engine/select", relation=rows)
            scratch = (stored,)
        whole_key = len(keys + segments) == 1 and opened.types[keys[0].parts[0]] in WHOLE_NUMBERS
        rows_read, key_range, returns, *skips = work.row(
            "inputs/row_counts", rows=rows, whole_key=whole_key
        )
    if returns:
        work.notes.append(
            f'{counted(returns, "line")} with a "{unheeded}" of zero or less counted as purchases. '
            f"If they are returns, give `quantity` {unheeded}."
        )
    skipped = {reason: count for reason, count in zip(_SKIP_REASONS, skips, strict=True) if count}
    kept = subquery("inputs/kept_rows", rows=rows, any_skipped=bool(skipped))
    key_columns = [(str(key), opened.types[str(key)]) for key in keys + segments]
    carried_columns = [(str(c), "DOUBLE" if n else opened.types[str(c)]) for c, n in carried]
    return Lines(
        kept, key_columns, carried_columns, key_range, item_type, rows_read, skipped, scratch
    )


def _item_type(source: Source, item: Name, keys: list[Name]) -> str:
    if item in keys:
        raise InputError(f'"{item}" is both `basket` and `item`. They must be different columns.')
    item_type = source.types[item.parts[0]]
    if re.search(r"^(STRUCT|MAP|UNION|VARIANT)|\]$", item_type):
        raise InputError(
            f'`item` "{item}" is of type {item_type}, but a line names one plain item. '
            "Unnest it in a SELECT, and mine that."
        )
    return item_type
