"""Fields that an export writes once for each order, and leaves blank on the order's other lines."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlmine.engine.quoting import Sql, name, quote
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Row, Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.roles import Roles
from sqlmine.inputs.table import Source, is_nested, names
from sqlmine.options.inputs import ItemOptions

LACKS_AMOUNT = name("sqlmine lacks amount")  # True on a line whose amount is only its order's.
HEAD_ROWS = 1000
_BEYOND_CHANCE = 3  # Odds of a thousand to one, as a logarithm.
_MANY_ORDERS = 10

Fields = dict[str, list[str]]  # For each field of an order, the columns that name the order.


@dataclass(frozen=True)
class _Evidence:
    """How a column is filled within the orders. A "long" order is one of several lines."""

    field: str
    order_key: list[str]
    are_runs: bool  # Each order's lines are together, and have one key.
    is_in_all: bool  # In every order.
    long_count: int
    first_count: int  # The long orders that have it on their first line alone.
    late_count: int  # Those that have it, but not on their first line.
    repeat_count: int  # Those that have it on several lines.
    conflict_count: int  # Those that have two values of it.
    shown: int  # Those that have it at all.
    odds: float  # Against a line's own field being on those first lines alone, as a logarithm.
    varies: bool  # It has several values, unlike a flag.
    example: int | None  # The first row that has it, in an order with other lines that do not.
    conflict: int | None  # The last row that has it, in the first order with two values.


def fetched(work: Workspace, source: Source, roles: Roles, options: ItemOptions) -> Source:
    """The source with its rows at hand. From elsewhere, only the columns in use travel."""
    if not source.fetch:
        return source
    # Without a key, the advice on which column to name needs them all.
    is_named = roles.keys or (roles.item and is_nested(source.types[roles.item]))
    given = filter(None, map(source.find, options.order_fields or ()))
    rows = source.fetch({*roles.columns(source), *given} if is_named else source.types)
    infers = roles.keys and roles.shared and not (options.order_fields or options.order_key)
    if infers and len(rows.types) < len(source.types):
        cells = [_value(rows, column) for column in [*roles.keys, *roles.shared]]
        with work.blame(f"Cannot read {source.title}."):
            blanks = work.row("inputs/rows.partly_blank", source=rows.relation, columns=cells)
        if any(blanks):  # Then any other column may be the one that names the orders.
            rows = source.fetch(source.types)
    return replace(rows, decimal=source.decimal, date_format=source.date_format)


def with_whole_orders(
    work: Workspace, rows: Source, whole: Source, roles: Roles, options: ItemOptions
) -> Source | None:
    """`whole` with its blank keys and order fields filled in. None if there are none to fill.

    `rows` are the same rows, quicker to scan, with only the columns in use.
    """
    fills_keys = options.blank_keys == "fill" and bool(roles.keys)
    whole = replace(whole, as_integers={})  # Only the text is filled in.
    if fills_keys:
        order = options.order_key and str(whole.column(options.order_key, "order_key"))
        rows, whole = _keys_filled(rows, roles, order), _keys_filled(whole, roles, order)
    fields = order_fields(work, rows, whole, roles, options)
    if not fields:
        return whole if fills_keys else None
    amounts = [column for column in roles.amounts if column in fields]
    filled = subquery(
        "inputs/orders.filled",
        source=whole.relation,
        fields=fields,
        values={field: _value(whole, field) for field in fields},
        amounts=amounts,
        lacks_amount=LACKS_AMOUNT,
    )
    return replace(whole, relation=filled, added=whole.added + (LACKS_AMOUNT,) * bool(amounts))


def _keys_filled(rows: Source, roles: Roles, order: str | None) -> Source:
    """Blank keys take the value above them, but not across the orders that `order` names."""
    relation = rows.relation
    for keys, within in [([order], None), (roles.keys, order)] if order else [(roles.keys, None)]:
        values = {"keys": names(keys), "within": within, "is_empty": _is_empty(rows, roles)}
        relation = subquery("inputs/orders.keys_filled", source=relation, **values)
    return replace(rows, relation=relation)


def order_fields(
    work: Workspace, source: Source, whole: Source, roles: Roles, options: ItemOptions
) -> Fields:
    """Those of the columns in use that belong to whole orders. `whole` has the others too."""
    order_key = (
        [str(whole.column(options.order_key, "order_key"))] if options.order_key else roles.keys
    )
    if options.order_fields == ("none",) or not order_key:
        return {}
    own = {roles.item, roles.label, roles.quantity, *roles.own}
    own.update(order_key if options.order_key else ())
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
    blanks = cells and work.row("inputs/rows.partly_blank", source=source.relation, columns=cells)
    columns = [column for column, has_blanks in zip(columns, blanks, strict=True) if has_blanks]
    if not columns:
        return {}
    plain = [column for column, kind in whole.types.items() if not is_nested(kind)]
    head = work.run("inputs/rows.head", source=whole.relation, columns=plain, most=HEAD_ROWS)
    others = [] if options.order_key else [c for c in plain if c not in {*own, *roles.amounts}]
    fields, doubts = {}, []
    for column in columns:
        unsure = []
        for key in _likely_orders(head, plain, column, order_key, others, is_ordered=whole.is_text):
            is_given = key == order_key
            scanned, nested_in = (source, []) if is_given else (whole, roles.keys)
            values = {"field": _value(scanned, column), "order_key": key, "nested_in": nested_in}
            figures = work.row("inputs/orders.evidence", source=scanned, **values)
            found = _Evidence(column, key, *figures)
            belongs = _belongs(found, is_given=is_given, is_file=source.is_text)
            if belongs:
                fields[column] = key
                break
            if belongs is None and not (column in roles.keys and options.blank_keys):
                unsure.append(found)
        if unsure and column not in fields:
            doubts.append(min(unsure, key=lambda each: each.shown - each.first_count))
    if doubts:
        raise _refusal(source, doubts, fields, roles)
    if fields:
        work.notes.append(
            f"Read as the whole order's, since only one of its lines has it: {listing(fields)}."
        )
    return fields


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

    def tally(key: list[str]) -> tuple[int, int]:
        """The long orders that have the field as an order's would be, and those that do not."""
        places, orders = [columns.index(c) for c in key], dict[Row, list[bool]]()
        for row in head:
            if None not in (order := tuple(row[place] for place in places)):
                orders.setdefault(order, []).append(bool(row[at]))
        shown = [lines for lines in orders.values() if len(lines) > 1 and any(lines)]
        in_any_order = key == order_key and not is_ordered
        fitting = sum(sum(lines) == 1 and (lines[0] or in_any_order) for lines in shown)
        return fitting, len(shown) - fitting

    if field not in order_key and set(order_key) <= set(columns):
        fitting, odd = tally(order_key)
        if odd <= max(fitting, 1):
            yield order_key
    for other in others:  # A customer's lines, say, may be those of several orders.
        if other != field and [other] != order_key:
            fitting, odd = tally([other])
            if fitting >= max(2 * odd, 1):
                yield [other]


def _belongs(found: _Evidence, *, is_given: bool, is_file: bool) -> bool | None:
    """Whether a column is a field of these orders. None if it could be either."""
    shown, first = found.shown, found.first_count
    if not shown or not (is_given or found.are_runs):
        return False
    is_in_most = is_given and shown > max(found.long_count / 2, 1) and found.varies
    if first == shown:
        is_in_all = found.is_in_all and (shown > 1 or (is_file and is_given))
        if is_in_all or is_in_most or found.odds > _BEYOND_CHANCE:
            return True
        return None if is_file else False
    if is_given and not is_file:  # A table's rows may be in any order, and a file's are not.
        if not found.repeat_count and is_in_most and (found.is_in_all or shown >= _MANY_ORDERS):
            return True
        if found.is_in_all and shown - found.repeat_count > max(found.repeat_count, 1):
            return None
    # A few stray cells do not make it each line's own.
    is_plain = found.odds > _BEYOND_CHANCE * max(found.late_count + found.conflict_count, 1)
    is_likely = is_file and not found.late_count and first >= found.repeat_count
    return None if is_plain or is_likely else False


def _refusal(source: Source, doubts: list[_Evidence], sure: Fields, roles: Roles) -> InputError:
    """`order_fields` replaces all that is inferred, so the advice names the `sure` fields too."""

    def advice(fields: Fields) -> str:
        order = next((key[0] for key in fields.values() if key != roles.keys), None)
        options = [("order_key", order)] if order else []
        options += [("order_fields", field) for field in fields or ["none"]]
        return "give " + " and ".join(f"`{option}` {shlex.quote(text)}" for option, text in options)

    doubt, *others = doubts
    conflict = next(filter(None, (each.conflict for each in doubts)), None)
    sentences = [
        f'{source.place(doubt.example or 1)} has its "{doubt.field}", and the other lines of '
        "the order have none.",
        others and f"The same goes for {listing(each.field for each in others)}.",
        "If that is the whole order's, "
        f"{advice(sure | {each.field: each.order_key for each in doubts})}.",
        conflict and f"{source.place(conflict)} has a second value for its order: correct it too.",
        _blank_keys_advice(roles)
        if doubt.field in roles.keys
        else f"If it is that line's alone, {advice(sure)}.",
    ]
    return InputError(" ".join(str(each) for each in sentences if each))


def _blank_keys_advice(roles: Roles) -> str:
    return (
        f"If every line without one is in the {roles.unit} above it, as with merged cells, give "
        "`blank_keys` fill. If such lines are in none, give `blank_keys` skip."
    )


def _checked(work: Workspace, source: Source, fields: Fields) -> Fields:
    for field, order_key in fields.items():
        values = {"source": source.relation, "field": _value(source, field), "order_key": order_key}
        for one, other in work.run("inputs/orders.conflict", **values):
            raise InputError(
                f'`order_fields` names "{field}", but one {listing(order_key)} of {source.title} '
                f'has both "{one:.60}" and "{other:.60}". Give `order_key`, the column that names '
                "the order, or leave that field out."
            )
    return fields


def refuse_blank_keys(work: Workspace, source: Source, roles: Roles) -> None:
    """Skipping the rows with no key would be a guess, if they may continue the row above."""
    keys, is_empty = names(roles.keys), _is_empty(source, roles)
    row = work.value("inputs/orders.blank_keys", source=source, keys=keys, is_empty=is_empty)
    if row:
        raise InputError(
            f"{source.place(row)} has an item, but no {listing(roles.keys)}. "
            + _blank_keys_advice(roles)
        )


def _value(source: Source, column: str) -> Sql:
    """NULL where the column is blank. A table loaded from a file may have empty text for that."""
    may_be_empty = source.types[column] == "VARCHAR" and not source.is_text
    return Sql(f"nullif({quote(name(column))}, '')") if may_be_empty else quote(name(column))


def _is_empty(source: Source, roles: Roles) -> Sql:
    if roles.item:
        return render("inputs/rows.any_null", columns=[name(roles.item)])
    cells = [Sql(f"{quote(column)}::varchar") for column in names(source.types)]
    return render("inputs/rows.all_null", columns=cells)
