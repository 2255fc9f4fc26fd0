"""Which batches are the latest. A wrong order would expire the wrong ones, so doubt is refused."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlmine.engine.quoting import Sql
from sqlmine.errors import InputError
from sqlmine.inputs.table import WHOLE_NUMBERS, is_nested
from sqlmine.streaming.names import Names

_DAY = 86_400  # Seconds.
_LEAP = 10  # Times the longer steps between batches.
# By length. The first of each is in order as a number too.
_COMPACT = {8: ("%Y%m%d", "%d%m%Y", "%m%d%Y"), 6: ("%Y%m", "%m%Y", "%y%m%d", "%d%m%y", "%m%d%y")}
# The last quarter, weekday, month, hour, day of a month, week and day of a year.
_CYCLE_ENDS = {4, 7, 12, 23, 24, 28, 29, 30, 31, 52, 53, 365, 366}


class _Batch(NamedTuple):
    name: str
    position: float | None  # Of a date, in seconds; or of a number.
    is_seen: bool
    differs: bool
    was_known: bool
    was_held: bool


@dataclass(frozen=True)
class Order:
    latest_first: list[str]
    ahead: int  # So many of the latest are far after the others, and may be mistyped.


def batch_order(names: Names, batches: Sql, last: int) -> Order:
    kind = names.work.columns(batches)["batch"]
    is_time = bool(re.fullmatch(r"DATE|TIME[\w ]*", kind))
    is_number = kind in WHOLE_NUMBERS or kind.startswith(("FLOAT", "DOUBLE", "DECIMAL"))
    is_number &= not is_nested(kind)
    values = {"batches": batches, "is_time": is_time, "is_number": is_number}
    rows = [_Batch(*row) for row in names.work.run("streaming/positions", **values)]
    keys: dict[str, Any] = {each.name: each.position for each in rows}
    if rows and (kind == "VARCHAR" or kind in WHOLE_NUMBERS):
        keys, is_time = _keys(names, list(keys), is_text=kind == "VARCHAR")
        rows.sort(key=lambda each: keys[each.name])
    positions = _positions([keys[each.name] for each in rows])
    if positions and not is_time:
        _check_no_new_cycle(names, rows, positions)
    ahead = _far_ahead(rows, positions, last, is_time=is_time)
    return Order([each.name for each in reversed(rows)], ahead)


def _keys(names: Names, spelled: list[str], *, is_text: bool) -> tuple[dict[str, Any], bool]:
    """What to sort by, and whether those are times."""
    if not is_text:
        dates = _compact_dates(names, spelled, is_text=False)
        return (dates, True) if dates else ({each: int(each) for each in spelled}, False)
    meanings = names.meanings(spelled)
    if meanings.doubt:
        raise meanings.doubt
    if meanings.kind == "dates":
        return meanings.keys, True
    if meanings.kind == "numbers":
        dates = _compact_dates(names, spelled, is_text=True)
        return (dates, True) if dates else (meanings.keys, False)
    values = {"batches": names.relation(spelled), "column": names.column}
    if doubtful := names.work.value("streaming/doubtful_batch", **values):
        raise _doubt(names, f'such as "{doubtful}", are not all dates or all numbers')
    numbers = {each: tuple(map(int, re.findall(r"[0-9]{1,100}", each))) for each in spelled}
    return numbers, False


def _compact_dates(names: Names, spelled: list[str], *, is_text: bool) -> dict[str, float]:
    """The times that digits such as 31122023 spell, if they all do."""
    # As a number, 01012024 has lost its 0.
    digits = {each: each.zfill(8) if len(each) == 7 else each.strip() for each in spelled}
    width = max(map(len, digits.values()))
    formats = _COMPACT.get(width, ()) if width == 8 or is_text else _COMPACT.get(width, ())[:1]
    readings = {form: _times(digits, form) for form in formats}
    if names.source.date_format and (given := _times(digits, names.source.date_format)):
        return given
    fitting = {form: times for form, times in readings.items() if times}
    fitting = {form: times for form, times in fitting.items() if "%Y" in form} or fitting
    orders = {tuple(sorted(times, key=times.__getitem__)) for times in fitting.values()}
    if fitting and all("%y" in form for form in fitting):  # They may well be plain numbers.
        orders.add(tuple(sorted(digits, key=int)))
    if len(orders) > 1:
        raise _doubt(names, f'such as "{min(digits)}", may be dates: {" or ".join(fitting)}')
    return next((times for form, times in fitting.items() if "%Y" in form), {})


def _times(digits: Mapping[str, str], form: str) -> dict[str, float]:
    try:
        times = {k: datetime.strptime(v, form).replace(tzinfo=UTC) for k, v in digits.items()}
    except (ValueError, re.error):
        return {}
    fits = all(1900 <= at.year < 2300 and at.strftime(form) == digits[k] for k, at in times.items())
    return {each: at.timestamp() for each, at in times.items()} if fits else {}


def _doubt(names: Names, cause: str) -> InputError:
    return InputError(
        f'`last` needs the order of the batches, but those of "{names.column}", {cause}. '
        "Correct them, give `date_format`, or make them dates or numbers in a SELECT."
    )


def _positions(keys: list[Any]) -> list[float]:
    """Sorted keys on one line, or nothing if they have no distances."""
    if not keys or any(key in (None, ()) for key in keys):
        return []
    if not isinstance(keys[0], tuple):
        return [float(key) for key in keys]
    periods = max(key[1] if len(key) > 1 else 1 for key in keys)  # In a year, say.
    return [float(key[0] * periods + sum(key[1:2])) for key in keys]


def _check_no_new_cycle(names: Names, rows: list[_Batch], positions: list[float]) -> None:
    """Month 1 after month 12 is the latest batch, though it sorts as the earliest."""
    known = [place for place, each in enumerate(rows) if each.was_known]
    if not known or positions[known[-1]] not in _CYCLE_ENDS:
        return
    latest = rows[known[-1]]
    for batch, position in zip(rows, positions, strict=True):
        is_back = not batch.was_known or not (batch.was_held or latest.is_seen)
        if position in (0, 1) and batch.is_seen and batch.differs and is_back:
            raise InputError(
                f'`last` needs the order of the batches, but "{batch.name}" came after '
                f'"{latest.name}", as if "{names.column}" started again each year or month. Give '
                "a `batch` that has the year too, such as date_trunc('month', day). If it really "
                "is an early batch, `forget` it, or take it in by one run without `last`."
            )


def _far_ahead(rows: list[_Batch], positions: list[float], last: int, *, is_time: bool) -> int:
    """How many of the latest come after a leap that the stream has not yet gone on from."""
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
