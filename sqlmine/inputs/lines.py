"""The one reader: rows of data as lines, each with a key and one item.

Baskets (`baskets.py`) and events (`sequential/events.py`) are two ways to number these lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlmine.engine.quoting import Name, Sql, Table, name, quote
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.attributes import attribute_items
from sqlmine.inputs.lists import list_items
from sqlmine.inputs.onehot import one_hot_items
from sqlmine.inputs.orders import LACKS_AMOUNT, fetched
from sqlmine.inputs.roles import Carry, Roles, columns_of, find_roles, may_be_computed
from sqlmine.inputs.rows import NOT_MEETING_WHERE, data_rows, having_target, meeting_where
from sqlmine.inputs.shapes import choose_shape
from sqlmine.inputs.source import open_source, unapplied
from sqlmine.inputs.spelling import note_key_spellings, one_spelling
from sqlmine.inputs.table import FLOATS, WHOLE_NUMBERS, Hints, Source, Typed, names
from sqlmine.inputs.target import NO_TARGET, read_target, target_skips
from sqlmine.inputs.typed import amount, computed, condition, number
from sqlmine.inputs.typed import time as typed_time
from sqlmine.options.inputs import BasketOptions

Columns = list[tuple[str, str]]  # Names and types.
_IS_SKIPPED = Sql("skip_reason > 0")


@dataclass(frozen=True)
class Reading:
    """How a source's rows became lines: for the run log, and to lead back to the source."""

    shape: str
    rows_read: int
    skipped: dict[str, int]  # Rows, by skip reason.
    key_columns: Columns  # `basket` or `object`, then `by`.
    carried_columns: Columns
    # The `kinds` and `bins` that make the same items of other rows.
    resolved: dict[str, Any] = field(default_factory=dict)
    # By quantity column: the lines that count, but may be returns.
    returns: dict[str, int] = field(default_factory=dict)
    # Once the baskets are numbered: a query of basket, key_1 and so on, for each of the N baskets.
    keys: Sql = field(default_factory=Sql)
    wide_count: int = 0  # The baskets that `max_width` left out.


@dataclass(frozen=True)
class Lines:
    """The lines that count. One with a NULL item keeps its basket or object in N."""

    relation: Sql  # key_1 and so on, item, label, carried_1 and so on, and an event's time.
    count: int
    item_type: str  # Text may be held as integers: see `Hints.hasty`.
    reading: Reading
    source: Source  # Every row, even those that do not count.
    key_range: tuple[int, int] | None = None  # The least and greatest, of one whole-number key.
    scratch: tuple[Table | None, ...] = ()  # What `relation` reads, to release when done with it.


@dataclass(frozen=True)
class Contents:
    """What a row of the source holds, as SQL on that row."""

    shape: str
    item: Sql
    item_type: str
    depth: int = 0  # How many lists `item` is inside.
    time: Sql | None = None  # An event's. Without it, that is the event's place in its list.


def read_lines(
    work: Workspace,
    source: object,
    options: BasketOptions,
    carry: Sequence[Carry],
    *,
    hasty: bool = False,
) -> Lines:
    """The lines of baskets. For `hasty`, see `Hints.hasty`."""
    opened = _open(work, source, options, carry, hasty)
    options = unapplied(options, opened)
    roles = find_roles(opened, options, "basket", options.basket or (), carry)
    opened = fetched(work, opened, roles, options)
    taken = {*roles.keys, *roles.amounts, *(opened.find(column) for _, column, _ in carry)}
    target = next((text for option, text, _ in carry if option == "target"), None)
    taken.update(columns_of(opened, "target", target) if target else ())
    free = [column for column in opened.types if column not in taken]
    rows = data_rows(work, opened, roles, options, numbered=not _names_lines(options))
    shape = choose_shape(work, rows, roles, free, options)
    if shape == "lines":
        contents = Contents(shape, *opened.typed(str(roles.item)))
        return select_lines(work, opened, rows, roles, contents, carry, options.where)
    rows = meeting_where(work, rows, options.where, options.missing, numbered=True)
    rows = having_target(work, rows, target) if target else rows
    resolved: dict[str, Any] = {}
    if shape == "attributes":
        rows, items, resolved = attribute_items(work, rows, free, options)
    else:
        items = (list_items if shape == "lists" else one_hot_items)(work, rows, free, options)
    roles, contents = replace(roles, unnamed_quantity=None), Contents(shape, *items, depth=1)
    lines = select_lines(work, opened, rows, roles, contents, carry, None)
    return replace(lines, reading=replace(lines.reading, resolved=resolved))


def _names_lines(options: BasketOptions) -> bool:
    """Whether the options say that each row is one basket's one item."""
    is_lines = options.shape in (None, "lines") and not options.separator
    return bool(is_lines and options.basket and options.item)


def _open(
    work: Workspace, source: object, options: BasketOptions, carry: Sequence[Carry], hasty: bool
) -> Source:
    own = [column for column in (*(options.basket or ()), options.item) if column]
    named = [*own, *filter(None, (options.label, options.quantity))]
    named += [text for use, text, _ in carry if use != "across" and not may_be_computed(use, text)]
    named += [column for column, kind in options.kinds or () if kind != "ignore"]
    ragged: bool | None = False
    is_table = named or options.bins or options.has_target
    if not is_table and options.shape in (None, "lists"):
        ragged = True if options.shape or options.separator else None
    padded = options.shape == "lists" and not options.item
    hasty = hasty and _names_lines(options)
    hints = Hints(ragged, options.separator, padded, hasty=hasty, fetches=True)
    return open_source(work, source, options, named, hints)


def select_lines(
    work: Workspace,
    opened: Source,
    rows: Source,
    roles: Roles,
    contents: Contents,
    carry: Sequence[Carry],
    where: str | None,
) -> Lines:
    """The lines of those `rows` that have no skip reason. `opened` is the source that gave them."""
    is_event = roles.unit == "object"
    by = [str(opened.column(column, option)) for option, column, _ in carry if option == "by"]
    named = list(dict.fromkeys([*roles.keys, *by]))
    keys: list[Name | Sql] = [*names(named)]
    key_columns = [(key, opened.types[key]) for key in named]
    if not roles.keys:  # Each row is a basket or a sequence. Rows with a time are one sequence.
        keys.insert(0, Sql("0") if contents.time else rows.row_number)
        key_columns.insert(0, ("row_number", "BIGINT"))
    carried = _carried(work, rows, carry)
    skips = _skip_reasons(work, rows, roles, contents.time, where)
    if contents.shape == "lines" and carry and carry[-1][0] == "target":
        skips |= target_skips(work, rows, carried[-1], names(named), skips)
    if rows.is_text and len(roles.keys) == 1 and rows.types[roles.keys[0]] == "VARCHAR":
        note_key_spellings(work, rows, roles.keys[0], roles.unit)
    values = {"rows": rows, "roles": roles, "contents": contents, "skips": skips}
    relation = subquery("inputs/lines.judged", keys=keys, carried=carried, **values)

    # Later steps scan the lines several times, so any that take working out are stored.
    is_plain = rows.is_table and not (where or roles.quantity or roles.amounts or is_event)
    is_plain = is_plain and NO_TARGET not in skips
    has_range = len(keys) == 1 and (not roles.keys or rows.types[named[0]] in WHOLE_NUMBERS)
    stored = rows.stored
    with work.blame(f"Cannot read {rows.title}."):
        if not is_plain:
            relation = quote(stored := _in_place_of(work, stored, relation))
        total, low, high, returns, itemless, *counts = work.row(
            "inputs/lines.counts", judged=relation, roles=roles, skips=skips, has_range=has_range
        )
        count = total - sum(counts)
        if count < total:
            relation = subquery("inputs/rows.without", rows=relation, conditions=[_IS_SKIPPED])
        for level in range(contents.depth):
            adds_time = is_event and not contents.time and not level
            unnested = subquery("inputs/lines.unnested", lines=relation, adds_time=adds_time)
            stored = _in_place_of(work, stored, unnested)
            relation, count = quote(stored), stored.row_count

    skipped = dict(zip(skips, counts, strict=True)) | {"with no item": itemless}
    reading = Reading(
        shape=contents.shape,
        rows_read=total + sum(rows.skipped.values()),
        skipped=rows.skipping(relation, skipped).skipped,
        key_columns=key_columns,
        carried_columns=[
            (opened.find(text) or text, each.type)
            for (_, text, _), each in zip(carry, carried, strict=True)
        ],
        returns={str(roles.unnamed_quantity): returns} if returns else {},
    )
    note_returns(work, reading.returns)
    _check_amounts(work, relation, opened.title, carry, carried)
    if not opened.is_text:
        types = {f"key_{n}": kind for n, (_, kind) in enumerate(key_columns, 1) if kind in FLOATS}
        types |= {f"carried_{n}": each.type for n, each in enumerate(carried[: len(by)], 1)}
        relation = one_spelling(work, relation, types | {"item": contents.item_type})
    key_range = None if low is None else (low, high)
    return Lines(relation, count, contents.item_type, reading, opened, key_range, (stored,))


def _in_place_of(work: Workspace, earlier: Table | None, relation: Sql) -> Table:
    """Store a query's rows, and release the table that it read."""
    table = work.materialise(relation)
    work.release(earlier)
    return table


def _skip_reasons(
    work: Workspace, rows: Source, roles: Roles, time: Sql | None, where: str | None
) -> dict[str, Sql]:
    """The condition for each reason to skip a row, in the order that they are tried."""
    skips = {}
    if roles.keys and not rows.is_text:  # A text file has lost those rows already.
        keys = [
            Sql(f"nullif({quote(name(key))}, 'nan')") if rows.types[key] in FLOATS else name(key)
            for key in roles.keys
        ]
        skips[f"with no {roles.unit}"] = render("inputs/rows.any_null", columns=keys)
    if time:
        skips["with no time"] = Sql(f"{time} is null")
    if where:
        skips[NOT_MEETING_WHERE] = Sql(f"{condition(work, rows, where)} is not true")
    if roles.quantity:
        quantity = number(work, rows, name(roles.quantity), signs_only=True)
        skips["with a quantity of zero or less"] = Sql(f"{quantity} <= 0")
    return skips


def note_returns(work: Workspace, returns: dict[str, int]) -> None:
    for column, count in returns.items():
        work.notes.append(
            f'{counted(count, "line")} with a "{column}" of zero or less counted as '
            f"purchases. If they are returns, give `quantity` {column}."
        )


def _carried(work: Workspace, rows: Source, carry: Sequence[Carry]) -> list[Typed]:
    """The values to keep beside each line, such as those of `by`, `value` and `customer`."""
    carried = []
    is_stream = any(option == "batch" for option, _, _ in carry)  # Its state holds doubles.
    for option, text, is_amount in carry:
        if is_amount:
            value = amount(work, rows, text, exact=not is_stream)
            if LACKS_AMOUNT in rows.added:
                value = Typed(Sql(f"if({quote(LACKS_AMOUNT)}, null, {value.sql})"), value.type)
        elif option == "target":
            value = read_target(work, rows, text)
        elif option == "holdout_by":
            value = typed_time(work, rows, rows.column(text, option), rows.date_format)
        elif column := rows.find(text):
            value = rows.typed(column)
        elif option == "across":  # It names a column of the taxonomy.
            value = Typed(Sql("null::varchar"), "VARCHAR")
        else:
            value = computed(work, rows, text, option)
        carried.append(value)
    return carried


def _check_amounts(
    work: Workspace, lines: Sql, title: str, carry: Sequence[Carry], carried: Sequence[Typed]
) -> None:
    """Refuse NaN, infinity, and any amount too large for an exact sum."""
    for place, (option, text, is_amount) in enumerate(carry, 1):
        if is_amount and carried[place - 1].type not in WHOLE_NUMBERS:
            with work.blame(f'Cannot work out `{option}` "{text}" in {title}.'):
                column = name(f"carried_{place}")
                stray = work.value("inputs/lines.bad_amount", lines=lines, column=column)
            if stray:
                raise InputError(
                    f'`{option}` "{text}" is {stray} on a line of {title}, which cannot be added '
                    "up. Correct it, or leave that line out with `where`."
                )
