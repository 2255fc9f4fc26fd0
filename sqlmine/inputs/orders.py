"""Fields that an export writes once for each order, and leaves blank on the order's other lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlmine.engine.quoting import Sql, name, quote
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Row, Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.roles import Roles, names
from sqlmine.inputs.stored import Rows
from sqlmine.inputs.table import Source, is_nested
from sqlmine.options.inputs import ItemOptions

LACKS_AMOUNT = name("sqlmine lacks amount")  # True on a line whose amount is only its order's.
HEAD_ROWS = 1000
_BEYOND_CHANCE = 3  # Odds of a thousand to one, as a logarithm.
_MANY_ORDERS = 10

Fields = dict[str, list[str]]  # For each field of an order, the columns that name the order.


@dataclass(frozen=True)
class _Evidence:
    """How a column is filled within the orders. A long order has several lines."""

    is_once: bool  # On no more than one line of any order.
    is_first: bool  # Only ever on an order's first line.
    are_runs: bool  # Each order's lines are together, and have one key.
    is_in_all: bool  # In every order.
    long_count: int
    filled_long_count: int
    odds: float  # Against a line's own field being on first lines only, as a logarithm.
    varies: bool  # It has several values, unlike a flag.
    example: int | None  # The row that fills it in the first long order.


def with_whole_orders(
    work: Workspace, rows: Rows, whole: Rows, roles: Roles, options: ItemOptions
) -> Rows | None:
    """`whole` with its blank keys and order fields filled in. None if there are none to fill.

    `rows` are the same rows, quicker to scan, with only the columns in use.
    """
    fills_keys = options.blank_keys == "fill" and bool(roles.keys)
    if fills_keys:
        rows, whole = _keys_filled(rows, roles), _keys_filled(whole, roles)
    fields = order_fields(work, rows, whole, roles, options)
    if not fields:
        return whole if fills_keys else None
    amounts = [column for column in roles.amounts if column in fields]
    values: dict[str, object] = {"fields": fields, "amounts": amounts, "lacks_amount": LACKS_AMOUNT}
    values["values"] = {field: _value(whole.source, field) for field in fields}
    filled = _with_relation(
        whole, subquery("inputs/orders/filled", source=whole.source.relation, **values)
    )
    return replace(filled, added=filled.added + (LACKS_AMOUNT,) * bool(amounts))


def _keys_filled(rows: Rows, roles: Roles) -> Rows:
    values = {"keys": names(roles.keys), "is_empty": _is_empty(rows.source, roles)}
    return _with_relation(
        rows, subquery("inputs/orders/keys_filled", source=rows.source.relation, **values)
    )


def _with_relation(rows: Rows, relation: Sql) -> Rows:
    return replace(rows, source=replace(rows.source, relation=relation, whole_twins={}))


def order_fields(
    work: Workspace, rows: Rows, every_column: Rows, roles: Roles, options: ItemOptions
) -> Fields:
    """Those of the columns in use that belong to whole orders."""
    source, whole = rows.source, every_column.source
    order_key = (
        [str(whole.column(options.order_key, "order_key"))] if options.order_key else roles.keys
    )
    if options.order_fields == ("none",) or not order_key:
        return {}
    own = {
        roles.item,
        roles.label,
        roles.quantity,
        *roles.own,
        *(order_key if options.order_key else ()),
    }
    columns = [
        column
        for column in dict.fromkeys([*roles.keys, *roles.shared])
        if column not in own and not is_nested(source.types[column])
    ]
    if options.order_fields:
        given = {str(whole.column(column, "order_fields")) for column in options.order_fields}
        return _checked(work, source, {c: order_key for c in columns if c in given})
    if not source.is_text and not roles.shared:  # In a table, a NULL key means just that.
        return {}
    cells = [_value(source, column) for column in columns]
    blanks = cells and work.row(
        "inputs/rows/queries.partly_blank", source=source.relation, columns=cells
    )
    columns = [column for column, has_blanks in zip(columns, blanks, strict=True) if has_blanks]
    if not columns:
        return {}
    plain = [column for column, kind in whole.types.items() if not is_nested(kind)]
    head = work.run(
        "inputs/rows/queries.head", source=whole.relation, columns=plain, most=HEAD_ROWS
    )
    others = [] if options.order_key else [c for c in plain if c not in {*own, *roles.amounts}]
    fields = {}
    for column in columns:
        for key in _likely_orders(head, plain, column, order_key, others, is_ordered=whole.is_text):
            if _belongs(
                work,
                rows if key == order_key else every_column,
                column,
                key,
                roles,
                key == order_key,
            ):
                fields[column] = key
                break
    note_fields(work, list(fields))
    return fields


def note_fields(work: Workspace, columns: Sequence[str]) -> None:
    if columns:
        work.notes.append(
            f"Read as the whole order's, since only one of its lines has it: {listing(columns)}."
        )


def _likely_orders(
    head: list[Row],
    columns: list[str],
    field: str,
    order_key: list[str],
    others: list[str],
    *,
    is_ordered: bool,
) -> Iterator[list[str]]:
    """The columns that may name the orders of a field, as far as the first rows show."""
    at = columns.index(field)

    def orders_by(key: list[str]) -> list[list[bool]]:
        """For each order, which of its lines have the field."""
        places, orders = [columns.index(c) for c in key], dict[Row, list[bool]]()
        for row in head:
            if None not in (order := tuple(row[place] for place in places)):
                orders.setdefault(order, []).append(bool(row[at]))
        return list(orders.values())

    if field not in order_key and set(order_key) <= set(columns):
        orders = orders_by(order_key)
        if all(sum(lines) <= (lines[0] or not is_ordered) for lines in orders):
            yield order_key
    for other in others:  # A customer's lines, say, may be those of several orders.
        if other != field and [other] != order_key:
            orders = orders_by([other])
            if all(sum(lines) == lines[0] for lines in orders) and any(
                lines[0] and len(lines) > 1 for lines in orders
            ):
                yield [other]


def _belongs(
    work: Workspace, rows: Rows, field: str, order_key: list[str], roles: Roles, is_given: bool
) -> bool:
    """Whether a column is a field of these orders. It is refused if it could be either."""
    source = rows.source
    found = _Evidence(
        *work.row(
            "inputs/orders/evidence",
            source=source.relation,
            field=_value(source, field),
            order_key=order_key,
            nested_in=[] if is_given else roles.keys,
            row_number=rows.row_number,
        )
    )
    shown = found.filled_long_count
    if not (found.is_once and shown):
        return False
    is_in_most = shown > max(found.long_count / 2, 1) and found.varies
    if not is_given:
        is_sure = found.odds > _BEYOND_CHANCE or (shown > 1 and found.is_in_all)
        return found.is_first and found.are_runs and is_sure
    if found.is_first:
        is_in_all = found.is_in_all and (shown > 1 or source.is_text)
        if is_in_all or is_in_most or found.odds > _BEYOND_CHANCE:
            return True
        in_doubt = source.is_text
    else:  # A table's rows may be in any order, and a file's are not.
        if not source.is_text and is_in_most and (found.is_in_all or shown >= _MANY_ORDERS):
            return True
        in_doubt = not source.is_text and found.is_in_all and shown > 1
    if in_doubt:
        raise InputError(
            f'{source.place(found.example or 1)} has a "{field}", and the other lines of its order '
            f"have none. If that is the whole order's, give `order_fields` {field}. If it is that "
            "line's alone, give `order_fields` none."
        )
    return False


def _checked(work: Workspace, source: Source, fields: Fields) -> Fields:
    for field, order_key in fields.items():
        values = {"source": source.relation, "field": _value(source, field), "order_key": order_key}
        for one, other in work.run("inputs/orders/conflict", **values):
            raise InputError(
                f'`order_fields` names "{field}", but one {listing(order_key)} of {source.title} '
                f'has both "{one:.60}" and "{other:.60}". Give `order_key`, the column that names '
                "the order, or leave that field out."
            )
    return fields


def refuse_blank_keys(work: Workspace, rows: Rows, roles: Roles) -> None:
    """Skipping the rows with no key would be a guess, if they may continue the row above."""
    source = rows.source
    row = work.value(
        "inputs/orders/blank_keys",
        rows=source.relation,
        keys=names(roles.keys),
        has_no_key=render("inputs/rows/queries.any_null", columns=names(roles.keys)),
        is_empty=_is_empty(source, roles),
        row_number=rows.row_number,
    )
    if row:
        raise InputError(
            f"{source.place(row)} has an item, but no {listing(roles.keys)}. If it is in the "
            f"{roles.unit} above it, as with merged cells, give `blank_keys` fill. If it is in "
            "none, give `blank_keys` skip."
        )


def _value(source: Source, column: str) -> Sql:
    """NULL where the column is blank. A table loaded from a file may have empty text for that."""
    may_be_empty = source.types[column] == "VARCHAR" and not source.is_text
    return Sql(f"nullif({quote(name(column))}, '')") if may_be_empty else quote(name(column))


def _is_empty(source: Source, roles: Roles) -> Sql:
    if roles.item:
        return render("inputs/rows/queries.any_null", columns=[name(roles.item)])
    cells = [Sql(f"{quote(column)}::varchar") for column in names(source.types)]
    return render("inputs/rows/queries.all_null", columns=cells)
