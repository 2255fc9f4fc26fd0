"""The one reader: rows of data as typed lines, each of which counts or has a skip reason.

Baskets (`baskets.py`) and events (`sequential/events.py`) are two encodings of these lines.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlmine.engine.quoting import Name, Sql, Table, name, quote
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted, listing
from sqlmine.inputs.carried import check_amounts, read_carried
from sqlmine.inputs.files import is_file
from sqlmine.inputs.roles import ROW_NUMBER, Carry, Roles, find_roles, may_be_computed, names
from sqlmine.inputs.rows import NOT_MEETING_WHERE, Items, data_rows, meeting_where
from sqlmine.inputs.shapes import READERS, choose_shape
from sqlmine.inputs.source import open_source
from sqlmine.inputs.spelling import FLOATS, note_key_spellings, one_spelling
from sqlmine.inputs.stored import Rows
from sqlmine.inputs.suggestions import no_item, suggestion
from sqlmine.inputs.table import WHOLE_NUMBERS, Hints, Source, is_nested
from sqlmine.inputs.typed import condition, number
from sqlmine.options.inputs import BasketOptions

# A function or a subquery, which may be slow, or differ each time.
_CALL = re.compile(
    r"(?i)\b(?!(?:in|and|or|not)\b)\w+\"?\s*\(|\b(select|from|like|ilike|similar)\b|~"
)

Columns = list[tuple[str, str]]  # Names and types.


@dataclass
class Lines:
    """The lines that count. A NULL item keeps its basket or object in N."""

    shape: str
    key_columns: Columns
    carried_columns: Columns
    source: Source  # Every row, even those that do not count.
    # key_1 and so on, item, label, carried_1 and so on, and an event's time.
    relation: Sql = field(init=False)
    count: int = 0
    key_range: list[int] | None = None  # The least and greatest of one whole-number key.
    item_range: list[int] | None = None  # The same for items, if none is NULL.
    item_type: str = "VARCHAR"
    item_is_twin: bool = False  # `item` holds whole numbers that stand for text.
    rows_read: int = 0
    skipped: dict[str, int] = field(default_factory=dict)  # Rows, by reason.
    resolved: dict[str, Any] = field(default_factory=dict)
    scratch: tuple[Table, ...] = ()
    returns: dict[str, int] = field(default_factory=dict)  # Likely ones that count, by column.

    @property
    def reading(self) -> "Lines":
        """How the source's rows became these lines."""
        return self


@dataclass(frozen=True)
class Values:
    """What a line holds, as SQL on a row of the source."""

    keys: Sequence[Name | Sql]
    item: Sql
    carried: Sequence[Name | Sql] = ()
    time: Sql | None = None
    is_parsed: bool = False  # Some are dear to work out, so the lines are stored.


def read_lines(
    work: Workspace,
    source: object,
    options: BasketOptions,
    carry: Sequence[Carry],
    *,
    hasty: bool = False,
    ranged: bool = True,
) -> Lines:
    """The lines of baskets. `ranged`: find `key_range` and `item_range`, which takes a scan."""
    opened = _open(work, source, options, carry, hasty)
    roles = find_roles(opened, options, "basket", options.basket or (), carry)
    taken = {*roles.keys, *roles.amounts, *(opened.find(column) for _, column, _ in carry)}
    free = [column for column in opened.types if column not in taken]
    by = [str(opened.column(column, option)) for option, column, _ in carry if option == "by"]
    keys = roles.keys + [column for column in by if column not in roles.keys]
    numbered = not (roles.has_lines and options.shape in (None, "lines") and not options.separator)
    rows = data_rows(
        work, opened, roles, options, numbered=numbered, is_query=is_query(source, opened)
    )
    shape = choose_shape(work, rows.source, roles, free, options)
    lines = Lines(shape, [(key, opened.types[key]) for key in keys], [], opened)
    if shape == "lines":
        items = _one_item(work, opened, roles)
        lines.item_is_twin = roles.item in rows.source.whole_twins
    else:
        rows = meeting_where(work, rows, options.where, options.missing, numbered=True)
        items = READERS[shape](work, rows, free, options)
        roles = replace(roles, unheeded=None)
        if not roles.keys:
            keys.insert(0, str(ROW_NUMBER))
            lines.key_columns.insert(0, ("row_number", "BIGINT"))
    lines.item_type, lines.resolved = items.type, items.resolved
    carried = read_carried(work, rows, carry)
    for (_, text, _), reading in zip(carry, carried, strict=True):
        lines.carried_columns.append((opened.find(text) or text, reading.type))
    is_parsed = opened.is_text and bool(roles.amounts)
    values = Values(names(keys), items.sql, [each.sql for each in carried], is_parsed=is_parsed)
    whole_key = len(keys) == 1 and rows.source.types.get(keys[0], "BIGINT") in WHOLE_NUMBERS
    whole_item = lines.item_is_twin or items.type in WHOLE_NUMBERS
    where = options.where if shape == "lines" else None
    select_lines(
        work, rows, roles, values, lines, where, (ranged and whole_key, ranged and whole_item)
    )
    check_amounts(work, lines.relation, opened.title, carry, carried)
    if not opened.is_text:
        types = {f"key_{n}": kind for n, (_, kind) in enumerate(lines.key_columns, 1)}
        spelled = {column: kind for column, kind in types.items() if kind in FLOATS}
        spelled |= {f"carried_{n}": lines.carried_columns[n - 1][1] for n in range(1, len(by) + 1)}
        lines.relation = one_spelling(work, lines.relation, spelled | {"item": items.type})
    return lines


def is_query(source: object, opened: Source) -> bool:
    """Whether the source is a SELECT or a view: dear to run again, and in no order."""
    return isinstance(source, str) and not is_file(source) and not opened.is_table


def select_lines(
    work: Workspace,
    rows: Rows,
    roles: Roles,
    values: Values,
    lines: Lines,
    where: str | None,
    ranges: tuple[bool, bool] = (False, False),
) -> None:
    """Give each row its skip reason, and complete `lines` with those that have none.

    `ranges` says whether to find `key_range` and `item_range`.
    """
    source, is_event = rows.source, roles.unit == "object"
    is_unnested = not is_event and lines.shape != "lines"
    skips = _skip_reasons(work, source, roles, values.time, where)
    others = (
        {"time": values.time} if is_event else {"source_row": ROW_NUMBER} if is_unnested else {}
    )
    named = {"skips": skips, "unheeded": roles.unheeded and name(roles.unheeded)}
    relation: Name | Sql = subquery(
        "inputs/lines/lines",
        source=source,
        keys=values.keys,
        carried=values.carried,
        item=values.item,
        label=roles.label and name(roles.label),
        others=others,
        **named,
    )
    if source.is_text and len(roles.keys) == 1 and source.types[roles.keys[0]] == "VARCHAR":
        note_key_spellings(work, source, roles.keys[0], roles.unit)
    lines.scratch = rows.scratch
    is_dear_where = where and (not source.is_text or _CALL.search(skips[NOT_MEETING_WHERE]))
    is_dear = is_dear_where or values.is_parsed or (source.is_text and roles.quantity)
    with work.blame(f"Cannot read {source.title}."):
        if is_unnested or is_dear or not source.is_table:
            template = "inputs/lines/queries.unnested" if is_unnested else "engine/tables.select"
            relation = work.table(template, relation=relation)
            work.release(*rows.scratch)
            lines.scratch = (relation,)
        total, keys, items, returns, itemless, *counts = work.row(
            "inputs/lines/counts",
            rows=relation,
            whole_key=ranges[0],
            whole_item=ranges[1],
            is_event=is_event,
            **named,
        )
    lines.key_range, lines.item_range = (
        r if r and r[0] is not None else None for r in (keys, items)
    )
    if returns:
        lines.returns = {str(roles.unheeded): returns}
        note_returns(work, lines.returns)
    lines.count = total - sum(counts)
    lines.rows_read = (rows.count if is_unnested else total) + sum(rows.skipped.values())
    skipped = Counter(rows.skipped) + Counter(dict(zip(skips, counts, strict=True)))
    lines.skipped = dict(skipped + Counter({"with no item": itemless}))
    lines.relation = subquery("inputs/lines/queries.kept", rows=relation, any_skipped=any(counts))


def _skip_reasons(
    work: Workspace, source: Source, roles: Roles, time: Sql | None, where: str | None
) -> dict[str, Sql]:
    """The condition for each reason to skip a row, in the order that they are tried."""
    skips = {}
    if roles.keys and not source.is_text:  # A text file has lost those rows already.
        keys = [
            Sql(f"nullif({quote(name(key))}, 'nan')") if source.types[key] in FLOATS else name(key)
            for key in roles.keys
        ]
        skips[f"with no {roles.unit}"] = render("inputs/rows/queries.any_null", columns=keys)
    if time:
        skips["with no time"] = Sql(f"{time} is null")
    if where:
        skips[NOT_MEETING_WHERE] = Sql(f"{condition(work, source, where)} is not true")
    if roles.quantity:
        quantity = number(work, source, name(roles.quantity), signs_only=True)
        skips["with a quantity of zero or less"] = Sql(f"{quantity} <= 0")
    return skips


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
    named += [
        text
        for option, text, _ in carry
        if option != "across" and not may_be_computed(option, text)
    ]
    named += [column for column, kind in options.kinds or () if kind != "ignore"]
    ragged: bool | None = False
    if not any(named) and not options.bins and options.shape in (None, "lists"):
        ragged = True if options.shape or options.separator else None
    twins: tuple[str, ...] = ()
    if (
        hasty
        and options.basket
        and options.item
        and options.shape in (None, "lines")
        and not options.separator
    ):
        twins = (*options.basket, options.item)
    hints = Hints(ragged, options.separator, options.shape == "lists" and not options.item, twins)
    return open_source(work, source, options, [column for column in named if column], hints)


def _one_item(work: Workspace, source: Source, roles: Roles) -> Items:
    if not roles.keys:
        raise InputError(
            f"Give `basket`, the basket column of {source.title}.{suggestion(work, source, roles)} "
            'Or, if each `item` is a list such as "milk, tea", give `shape` lists. '
            f"Its columns: {listing(source.types)}."
        )
    if not roles.item:
        raise no_item(work, source, roles)
    if is_nested(item_type := source.types[roles.item]):
        raise InputError(
            f'`item` "{roles.item}" is of type {item_type}, but a line names one plain item. '
            "Unnest it in a SELECT, and mine that."
        )
    return Items(quote(name(roles.item)), item_type)
