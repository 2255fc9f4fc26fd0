"""The columns that an error suggests for options that were left out. They decide nothing."""

import re
from itertools import pairwise

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.roles import Roles
from sqlmine.inputs.table import Source, is_nested

Cells = tuple[str | None, ...]  # Those of one column.

_ROWS, _COLUMNS = 2000, 100
_SEVERAL_TIMES = 1.05  # Times for each key, on average.
_NAMES = {
    "basket": r"order|basket|invoice|receipt|transaction|ticket|bill|cart|session|^tid$",
    "object": r"customer|user|member|client|visitor|session|patient|household|account|object",
    "item": r"(item|product|article|sku|stock|page|event|description)(?!.*(price|quantity|count))",
    "time": r"date|time|_at$|_on$|day|step|when",
}
_MEASURE = re.compile(r"-?\d*[.,]\d*[1-9]\d*|-\d+")
_MOMENT = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d+:\d\d.*")


def no_item(
    work: Workspace, source: Source, roles: Roles, *, with_time: bool = False
) -> InputError:
    likely = suggestion(work, source, roles, with_time=with_time)
    return InputError(
        f"Give `item`, the item column of {source.title}.{likely} "
        f"Its columns: {listing(source.types)}."
    )


def suggestion(work: Workspace, source: Source, roles: Roles, *, with_time: bool = False) -> str:
    """A sentence to append to a message, or nothing if the first rows do not look like lines."""
    columns = [column for column, kind in source.types.items() if not is_nested(kind)][:_COLUMNS]
    if len(columns) < 2:
        return ""
    with work.blame(f"Cannot read {source.title}."):
        rows = work.run("inputs/rows.head", source=source.relation, columns=columns, most=_ROWS)
    cells = dict(zip(columns, zip(*rows, strict=True), strict=False))
    moments = [column for column in cells if _share(_MOMENT, cells[column]) > 0.9]
    plain = [
        c
        for c in cells
        if c not in moments and c != roles.unnamed_quantity and _share(_MEASURE, cells[c]) < 0.1
    ]
    named = [column for column in cells if _is_named(column, "time")]
    time = next(iter(moments or named), None) if roles.unit == "object" else None
    keys = [key for key in roles.keys[:1] or plain if key in cells and key != time]
    items = [
        item for item in ([roles.item] if roles.item else plain) if item in cells and item != time
    ]
    if time and not roles.keys:  # An object has events at several times, and an order has not.
        keys = [
            key
            for key in keys
            if _pair_count(cells[key], cells[time]) > len(set(cells[key])) * _SEVERAL_TIMES
        ]
    pairs = [
        (
            _fit(cells[key], cells[item]) + _is_named(key, roles.unit) + _is_named(item, "item"),
            key,
            item,
        )
        for key in keys
        for item in items
        if key != item
    ]
    score, key, item = max(pairs, key=lambda pair: pair[0], default=(0, "", ""))
    if score < 1:
        return ""
    likely = {
        roles.unit: not roles.keys and key,
        "item": not roles.item and item,
        "time": with_time and time,
    }
    given = [
        f"`{option}` {_typed(column)}"
        for option, column in likely.items()
        if isinstance(column, str)
    ]
    return f" Most likely: {' '.join(given)}." if given else ""


def _fit(keys: Cells, items: Cells) -> float:
    """Up to 2, if the keys come in runs, and the items recur across keys but not within one."""
    lines, key_count, item_count = len(keys), len(set(keys)), len(set(items))
    if key_count in (1, lines) or item_count == 1:
        return -1
    in_runs = sum(one == other for one, other in pairwise(keys)) / (lines - key_count)
    pair_count = _pair_count(keys, items)
    return in_runs * (pair_count / lines) + (item_count < pair_count) * (pair_count / lines) ** 2


def _pair_count(one: Cells, other: Cells) -> int:
    return len(set(zip(one, other, strict=True)))


def _is_named(column: str, option: str) -> bool:
    return bool(re.search(_NAMES[option], column, re.IGNORECASE))


def _share(pattern: re.Pattern[str], cells: Cells) -> float:
    filled = [cell for cell in cells if cell]
    return sum(bool(pattern.fullmatch(cell)) for cell in filled) / max(len(filled), 1)


def _typed(column: str) -> str:
    return column if re.fullmatch(r"[\w.-]+", column) else f'"{column}"'
