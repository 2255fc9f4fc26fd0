"""Dates and times written as text. The column as a whole tells the order of day and month."""

import re

from sqlmine.engine.quoting import Name, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.table import ColumnValueError, Source, Typed, note_once

_MOST_LAYOUTS = 2000  # Each month, weekday and suffix makes one.
_LONGEST = 100  # Characters.
_ORDERS = ("dmy", "mdy", "ymd")
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NAMES = {
    spelling: code
    for names, short, long in ((_MONTHS, "%b", "%B"), (_WEEKDAYS, "%a", "%A"))
    for word in names.split()
    for spelling, code in ((word, long), (word[:3], short))
} | {"sept": "%bt"}
_FILLERS = ("st", "nd", "rd", "th", "t", "at", "of")
_CLOCK = re.compile(
    r"(?<!\d)\d\d?:\d\d(?P<seconds>:\d\d(?P<fraction>[.,]\d+)?)?(?P<half>\s*[ap]m)?"
    r"(?:(?P<gap>\s*)(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?))?",
    re.IGNORECASE,
)


def find_layouts(work: Workspace, source: Source, columns: list[Name]) -> dict[Name, list[str]]:
    """For each of these columns, an example of each way in which its values are laid out."""
    values = {"source": source.relation, "columns": columns, "most": _MOST_LAYOUTS}
    with work.blame(f"Cannot read the dates of {source.title}."):
        examples: dict[int, list[str]] = dict(work.run("inputs/dates.layouts", **values))
    return {column: examples.get(slot, []) for slot, column in enumerate(columns)}


def read_dates(
    work: Workspace,
    source: Source,
    column: Name,
    date_format: str | None,
    examples: list[str] | None = None,
) -> Typed:
    """A text column as dates, times of day, or timestamps in UTC. See `find_layouts`."""
    subject = f'The column "{column}" of {source.title}'
    values = {"source": source.relation, "column": column}
    with work.blame(f"Cannot read the dates of {source.title}."):
        if date_format:
            readings = [[date_format]]
        else:
            examples = examples or find_layouts(work, source, [column])[column]
            readings = _readings(examples, subject)
        if not readings[0]:  # The column is empty.
            readings = [["%Y-%m-%d"]]
        surveys = work.run("inputs/dates.survey", readings=readings, **values)
    fitting = [position for position, (stray, *_) in enumerate(surveys) if stray is None]
    if not fitting:
        raise _not_a_date(subject, surveys[0][0], date_format)
    best, *others = fitting
    for other in others:
        _, span, differs, _ = surveys[other]
        # Nearly any 13/03/24 could be 2013-03-24 too. That is a doubt if it spans less time.
        if span < surveys[best][1] if _ORDERS[other] == "ymd" else differs:
            example = differs or min(examples or [])
            raise InputError(
                f'{subject} holds dates such as "{example}", and none of them shows '
                f"which number is the day. Give `date_format`: {readings[best][0]} or "
                f"{readings[other][0]}."
            )
    codes = set(re.findall(r"%-?(.)", "".join(readings[best])))
    if "y" in codes:
        note_once(
            work.notes, f'"{column}" is read as {readings[best][0]}, with years from 1969 to 2068.'
        )
    has_day, has_clock = codes - set("HIMSfgnpzZXT"), codes & set("HIMXTc")
    # A workbook gives every date the time 00:00.
    kind = "TIME" if has_clock and not has_day else "DATE" if surveys[best][3] else "TIMESTAMP"
    sql = render("inputs/dates.date", column=quote(column), formats=readings[best], type=kind)
    return Typed(sql, kind)


def read_serials(work: Workspace, source: Source, column: Name) -> Typed | None:
    """A text column as the times that a spreadsheet means by its numbers, if all can be such."""
    with work.blame(f"Cannot read {source.title}."):
        are_days = work.value("inputs/dates.only_serials", source=source.relation, column=column)
    if are_days is None:
        return None
    note_once(
        work.notes,
        f'The numbers in "{column}" are read as a spreadsheet\'s dates: 45292 is 2024-01-01.',
    )
    kind = "DATE" if are_days else "TIMESTAMP"
    return Typed(render("inputs/dates.serial", column=quote(column), type=kind), kind)


def _not_a_date(subject: str, value: str, date_format: str | None) -> ColumnValueError:
    like = f"of the form {date_format}" if date_format else "like the others"
    return ColumnValueError(
        f'{subject} must hold dates, but "{value:.60}" is not one {like}. Correct that value, or '
        "say how they are written in `date_format`, such as %d/%m/%Y."
    )


def _readings(examples: list[str], subject: str) -> list[list[str]]:
    """For each order of day, month and year, the formats that read these examples."""
    readings: list[list[str]] = []
    for order in _ORDERS:
        formats = {_format(example, order): example for example in reversed(examples)}
        if None in formats:
            raise _not_a_date(subject, formats[None], None)
        # %Y would take 24 for the year 24, so short years get the first try.
        readings.append(sorted(filter(None, formats), key=lambda each: ("%Y" in each, each)))
    return readings


def _format(example: str, order: str) -> str | None:
    if len(example) > _LONGEST or "\0" in example:
        return None
    clock = _CLOCK.search(example)
    day = example.replace(clock[0], "\0") if clock else example
    if re.fullmatch(r"(19|20)\d{6}(\W*T?\0)?", day):
        return "%Y%m%d" + day[8:].replace("\0", _clock_format(clock))
    tokens = re.findall(r"\d+|[^\W\d]+|.", day.replace("%", "?"), re.DOTALL)
    numbers = [token for token in tokens if token.isdecimal()]
    words = {token.lower() for token in tokens if token.isalpha()}.difference(_FILLERS)
    if words - _NAMES.keys() or any(len(number) not in (1, 2, 4) for number in numbers):
        return None
    has_year = any(len(number) == 4 for number in numbers)
    if numbers and len(numbers[0]) == 4:
        fields = "md"
    else:
        fields = order.replace("ymd", "dm").replace("y", "") if has_year else order
    if any(_NAMES[word][:2] in ("%b", "%B") for word in words):
        fields = fields.replace("m", "")
    short = len(numbers) - has_year
    if has_year and short == len(fields) - 1 and not set(day) & set(".,"):
        fields = fields.replace("d", "")  # A month, such as 2024-03.
    if short != len(fields) and day != "\0":
        return None
    codes = (f"%{field}" for field in fields)
    parts = [
        ("%Y" if len(token) == 4 else next(codes, "?"))
        if token.isdecimal()
        else _NAMES.get(token.lower(), token)
        for token in tokens
    ]
    return "".join(parts).replace("\0", _clock_format(clock))


def _clock_format(clock: re.Match[str] | None) -> str:
    if clock is None:
        return ""
    text = "%I:%M" if clock["half"] else "%H:%M"
    if clock["seconds"]:
        text += ":%S"
    if fraction := clock["fraction"]:
        text += fraction[0] + ("%n" if len(fraction) > 7 else "%f")
    if clock["half"]:
        text += clock["half"][:-2] + "%p"
    if zone := clock["zone"]:
        text += clock["gap"] + (zone if zone.isalpha() else "%z")
    return text
