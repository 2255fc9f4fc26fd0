"""The columns that an error suggests for options that were left out. They decide nothing."""

import re
from itertools import pairwise, product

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
    times = moments or [column for column in cells if _is_named(column, "time")]
    time = times[0] if times and roles.unit == "object" else None
    taken = (*moments, time, roles.unnamed_quantity)
    plain = [c for c in cells if c not in taken and _share(_MEASURE, cells[c]) < 0.1]
    # An object has events at several times, and an order has not.
    keys = [c for c in plain if not time or _per_key(cells[c], cells[time]) > _SEVERAL_TIMES]
    scores = {}
    for key, item in product(roles.keys[:1] or keys, [roles.item] if roles.item else plain):
        if key != item and key in cells and item in cells:
            by_name = _is_named(key, roles.unit) + _is_named(item, "item")
            scores[key, item] = _fit(cells[key], cells[item]) + by_name
    if max(scores.values(), default=0) < 1:
        return ""
    key, item = max(scores, key=scores.__getitem__)
    likely = {roles.unit: key, "item": item, "time": time if with_time else None}
    known = (None, *roles.keys, roles.item)
    given = [f"`{option}` {_typed(str(c))}" for option, c in likely.items() if c not in known]
    return f" Most likely: {' '.join(given)}." if given else ""


def _fit(keys: Cells, items: Cells) -> float:
    """Up to 2, if the keys come in runs, and the items recur across keys but not within one."""
    lines, key_count, item_count = len(keys), len(set(keys)), len(set(items))
    if key_count in (1, lines) or item_count == 1:
        return -1
    in_runs = sum(one == other for one, other in pairwise(keys)) / (lines - key_count)
    pair_count = len(set(zip(keys, items, strict=True)))
    return in_runs * (pair_count / lines) + (item_count < pair_count) * (pair_count / lines) ** 2


def _per_key(keys: Cells, values: Cells) -> float:
    return len(set(zip(keys, values, strict=True))) / len(set(keys))


def _is_named(column: str, option: str) -> bool:
    return bool(re.search(_NAMES[option], column, re.IGNORECASE))


def _share(pattern: re.Pattern[str], cells: Cells) -> float:
    filled = [cell for cell in cells if cell]
    return sum(bool(pattern.fullmatch(cell)) for cell in filled) / max(len(filled), 1)


def _typed(column: str) -> str:
    return column if re.fullmatch(r"[\w.-]+", column) else f'"{column}"'
