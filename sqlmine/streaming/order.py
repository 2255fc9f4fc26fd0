"""Which batches are the latest. A wrong order would expire the wrong ones, so doubt is refused."""

import re
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.errors import InputError
from sqlmine.inputs.table import WHOLE_NUMBERS, is_number
from sqlmine.streaming.names import Names

_DAY = 86_400  # Seconds.
_LONGEST_CYCLE = 366  # The days of a year.
_LEAP = 10  # Times the longer steps between batches.
# Dates that are written as digits alone, and do not sort as numbers. A whole number has lost its 0.
_YEAR_LAST = re.compile(r"[0-3]?\d[0-3]\d(19|20)\d\d")
_SHORT_YEAR_LAST = re.compile(r"[0-3]\d[0-3]\d\d\d|[01]\d(19|20)\d\d")


class _PlacedBatch(NamedTuple):
    name: str
    arrives: bool  # It is new, or has changed.
    is_seen: bool
    was_known: bool
    was_held: bool


@dataclass(frozen=True)
class Order:
    latest_first: list[str]
    ahead: int  # So many of the latest are far after the others, and may be mistyped.


def batch_order(names: Names, batches: Sql, last: int) -> Order:
    placed = subquery("streaming/names.placed", batches=batches)
    keys, is_time = sort_keys(names, placed)
    by_name = {
        row[1]: _PlacedBatch(*row[1:])
        for row in names.work.run("engine/tables.select", relation=placed)
    }
    rows, positions = [by_name[each] for each in keys], _positions(list(keys.values()))
    if positions and positions[-1] <= _LONGEST_CYCLE and not is_time:
        _check_no_new_cycle(names, rows)
    return Order(list(reversed(keys)), _far_ahead(rows, positions, last, is_time=is_time))


def sort_keys(names: Names, batches: Name | Sql) -> tuple[dict[str, Any], bool]:
    """Each batch's name, earliest first, with what it sorts by; and whether those are times."""
    kind = names.work.columns(batches)["batch"]
    is_time = bool(re.fullmatch(r"DATE|TIME[\w ]*", kind))
    rows = names.work.run(
        "streaming/names.positions", batches=batches, is_time=is_time, is_number=is_number(kind)
    )
    keys: dict[str, Any] = dict(rows)
    if not keys or (kind != "VARCHAR" and kind not in WHOLE_NUMBERS):
        return keys, is_time
    digits = {each.zfill(8) if len(each) == 7 else each: each for each in keys}
    meanings = names.meanings(digits if names.source.date_format else keys)
    if meanings.doubt:
        raise meanings.doubt
    keys = {digits.get(each, each): key for each, key in meanings.keys.items()}
    if any(isinstance(key, str) for key in keys.values()):
        keys = _numbers_within(names, list(keys))
    elif not meanings.is_time:
        _check_not_dates(names, list(keys), kind)
    return dict(sorted(keys.items(), key=lambda each: each[1])), meanings.is_time


def _numbers_within(names: Names, spelled: list[str]) -> dict[str, tuple[int, ...]]:
    """For names that are worded alike around one number, or around several with a year first."""
    wording = re.sub("[0-9]+", "0", spelled[-1].casefold())
    numbers = {each: tuple(map(int, re.findall("[0-9]{1,100}", each))) for each in spelled}
    for each, found in numbers.items():
        is_plain = len(found) == 1 or (found and found[0] >= 1000)
        if not is_plain or re.sub("[0-9]+", "0", each.casefold()) != wording:
            raise _doubt(names, f'such as "{each}", are not all dates or all whole numbers')
    # 2024.10 follows 2024.9 as a month, and comes before it as a decimal.
    if re.fullmatch("0[.,]0", wording) and len(set(map(len, spelled))) > 1:
        raise _doubt(names, f'such as "{spelled[-1]}", may be decimals or numbered periods')
    return numbers


def _check_not_dates(names: Names, numbers: list[str], kind: str) -> None:
    forms = [_YEAR_LAST, _SHORT_YEAR_LAST] if kind == "VARCHAR" else [_YEAR_LAST]
    is_year_first = all(re.match(r"(19|20)\d\d(0[1-9]|1[0-2])", each) for each in numbers)
    if not is_year_first and any(all(map(form.fullmatch, numbers)) for form in forms):
        raise _doubt(names, f'such as "{numbers[0]}", may be dates with the year last')


def _doubt(names: Names, cause: str) -> InputError:
    return InputError(
        f'`last` needs the order of the batches, but those of "{names.column}", {cause}. '
        "Correct them, give `date_format`, or make them dates or numbers in a SELECT."
    )


def _positions(keys: list[Any]) -> list[float]:
    """Each sorted key as one number, to measure gaps by. Empty if the keys are not numeric."""
    if not keys or None in keys:
        return []
    if not isinstance(keys[0], tuple):
        return [float(key) for key in keys]
    periods = max(key[1] if len(key) > 1 else 1 for key in keys)  # In a year, say.
    return [float(key[0] * periods + sum(key[1:2])) for key in keys]


def _check_no_new_cycle(names: Names, rows: list[_PlacedBatch]) -> None:
    """Month 1 after month 12 may be an early batch that comes late, or the latest of all."""
    held = [place for place, each in enumerate(rows) if each.was_held]
    if not held or not rows[-1].was_known:
        return
    for batch in rows[: held[0]]:
        if batch.arrives and not (batch.was_known and rows[-1].is_seen):
            raise InputError(
                f'`last` needs the order of the batches, but "{batch.name}" came after '
                f'"{rows[-1].name}", as if "{names.column}" started again each year or month. Give '
                "a `batch` that has the year too, such as date_trunc('month', day). If it really "
                "is an early batch, `forget` it, or take it in by one run without `last`."
            )


def _far_ahead(
    rows: list[_PlacedBatch], positions: list[float], last: int, *, is_time: bool
) -> int:
    """How many of the latest batches follow a gap far longer than usual, and so may be mistyped.

    A gap no longer counts once the stream has gone on past it, unless it leads into the future.
    """
    if not positions:
        return 0
    horizon = time.time() + 366 * _DAY if is_time else float("inf")
    first_held = next((place for place, each in enumerate(rows) if each.was_held), len(rows))
    last_known = max((place for place, each in enumerate(rows) if each.was_known), default=-1)
    goes_on = last_known < len(rows) - 1
    for place in range(1, len(rows)):
        ahead = len(rows) - place
        is_behind = ahead > last and (place <= first_held or (goes_on and place <= last_known))
        if is_behind and positions[place] <= horizon:
            continue
        earlier = range(max(place - 100, 1), place)
        steps = sorted(positions[each] - positions[each - 1] for each in earlier)
        usual = steps[-2:][0] if steps else 31 * _DAY if is_time else 1
        if positions[place] - positions[place - 1] > _LEAP * usual:
            return ahead
    return 0
