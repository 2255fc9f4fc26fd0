"""Any shape of source as lines: a row per object, time and item."""

import re
from dataclasses import dataclass, replace

from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted, listing
from sqlmine.inputs import typed
from sqlmine.inputs.files import is_file
from sqlmine.inputs.table import Source, is_nested, is_textual
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.opening import item_values, open_sequences
from sqlmine.sequential.times import Time, check_durations, read_time

_SKIP_REASONS = (
    "with no object",
    "with no time",
    "not meeting where",
    "with a quantity of zero or less",
    "with no item",
)
_LIST = re.compile(r"\[\d*\]$")


@dataclass(frozen=True)
class Lines:
    """The lines that count. A NULL item keeps its object in N."""

    relation: Name | Sql  # segment_1 and so on, key_1 and so on, time, item, label.
    segment_types: list[str]
    key_count: int
    item_type: str
    time: Time
    rows_read: int
    skipped: dict[str, int]
    options: SequenceOptions  # With the columns that the source names by itself.


def read_lines(work: Workspace, source: object, options: SequenceOptions) -> Lines:
    opened, options = open_sequences(work, source, options)
    item = opened.column(options.item, "item")
    keys = [opened.column(column, "object") for column in options.object or ()]
    values, whole_type = item_values(work, opened, item, options)
    shape = _shape(work, opened, item, whole_type, keys, options)
    segments = [opened.column(column, "by") for column in options.by or ()]
    item_type, depth = _item_type(item, whole_type, shape, options)
    has_order = not opened.is_table and (is_file(source) or not isinstance(source, str))
    time = _time(work, opened, shape, options, has_order=has_order)
    check_durations(time, options)
    where = options.where and typed.condition(work, opened, options.where)
    quantity = opened.column(options.quantity, "quantity") if options.quantity else None
    unheeded = None if quantity else opened.find("quantity") or opened.find("qty")
    rows: Name | Sql = subquery(
        "sequential/rows",
        source=opened.relation,
        segments=segments,
        keys=keys,
        time=time.sql,
        item=values,
        is_string=shape == "strings",
        label=options.label and opened.column(options.label, "label"),
        where=where,
        quantity=quantity and typed.number(work, opened, quantity, signs_only=True),
        unheeded=unheeded and name(unheeded),
    )
    with work.blame(f"Cannot read {opened.title}."):
        if where or not opened.is_table or not time.sql:
            rows = work.table("engine/select", relation=rows)
        rows_read, infinite, returns, *skips = work.row(
            "sequential/row_counts", rows=rows, time=time
        )
    if infinite:
        raise InputError(
            f'{time.title} holds "{infinite}", which is no time. Correct that value, or leave it '
            "out with `where`."
        )
    if returns:
        work.notes.append(
            f'{counted(returns, "row")} with a "{unheeded}" of zero or less counted as events. '
            f"If they are returns, give `quantity` {unheeded}."
        )
    skipped = {reason: count for reason, count in zip(_SKIP_REASONS, skips, strict=True) if count}
    lines: Name | Sql = subquery("inputs/kept_rows", rows=rows, any_skipped=any(skips[:-1]))
    if depth:
        lines = work.table("sequential/unnest", rows=lines, has_time=bool(time.sql), depth=depth)
    if time.needs_digits and not options.measures_time:
        lines, time = (
            work.table("sequential/ranked_times", lines=lines),
            replace(time, type="BIGINT"),
        )
    rows_read, skipped = rows_read + sum(opened.skipped.values()), opened.skipped | skipped
    types = [opened.types[column.parts[0]] for column in segments]
    key_count = len(keys) if time.sql and keys else 1
    return Lines(lines, types, key_count, item_type, time, rows_read, skipped, options)


def _shape(
    work: Workspace,
    source: Source,
    item: Name,
    item_type: str,
    keys: list[Name],
    options: SequenceOptions,
) -> str:
    holds = "lists" if _LIST.search(item_type) else "strings" if is_textual(item_type) else "lines"
    shape = options.shape or ("lines" if options.time else holds)
    if item in keys:
        raise InputError(f'"{item}" is both `object` and `item`. They must be different columns.')
    if shape == "lines":
        if not keys and options.counting == "cobj":
            raise InputError(
                "Give `object`, the column that says whose event a row is. If the source is one "
                "long sequence, give a `counting` other than cobj, such as cdist."
            )
        return shape
    if shape != holds:
        raise InputError(f'`shape` is {shape}, but `item` "{item}" is of type {item_type}.')
    if options.time and shape == "strings":
        raise InputError("In `shape` strings, position is the time. Leave out `time`.")
    if options.time:
        return _shape(work, source, item, item_type, keys, replace(options, shape="lines"))
    with work.blame(f"Cannot read {source.title}."):
        repeats = keys and work.value("sequential/keys_repeat", source=source.relation, keys=keys)
    if repeats:
        raise InputError(
            "An `object` has several rows, so give `time`, the column that says when. Or leave "
            f"out `object`, and each row is a sequence. The columns: {listing(source.types)}."
        )
    if shape == "strings" and not options.shape:
        work.notes.append(
            f'With no `time`, each "{item}" was read as a sequence of characters. If it is a list, '
            "give `shape` lists; if each row is an event, `shape` lines."
        )
    return shape


def _item_type(item: Name, whole: str, shape: str, options: SequenceOptions) -> tuple[str, int]:
    """The type of one item, and how many lists it is inside."""
    whole = "VARCHAR[]" if shape == "strings" else whole
    item_type, depth = whole, 0
    while depth < (1 if shape == "lines" else 2) and _LIST.search(item_type):
        item_type, depth = _LIST.sub("", item_type), depth + 1
    if is_nested(item_type):
        raise InputError(
            f'`item` "{item}" is of type {whole}, but must hold plain items, lists of them or, '
            "with no `time`, lists of such lists. Unnest it in a SELECT, and mine that."
        )
    if depth and options.label:
        raise InputError("A row holds several items, so `label` cannot name them. Give `labels`.")
    return item_type, depth


def _time(
    work: Workspace, source: Source, shape: str, options: SequenceOptions, *, has_order: bool
) -> Time:
    if shape != "lines":
        return Time(None)
    if not options.time and has_order:
        work.notes.append("With no `time`, the order of the rows is the time.")
        return Time(render("sequential/position"))
    return read_time(work, source, options)
