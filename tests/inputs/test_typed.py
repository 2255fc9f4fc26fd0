"""Numbers and dates out of text."""

from datetime import date, datetime
from datetime import time as clock

import pyarrow as pa
import pytest

from sqlmine import InputError
from sqlmine.engine.quoting import name, quote
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.source import open_source
from sqlmine.inputs.typed import number, time
from sqlmine.options.source import SourceOptions
from sqlmine.options.warehouse import WarehouseOptions
from tests.support import CASES


def read(source, reader, *arguments, column="v", **options):
    if isinstance(source, list):
        source = pa.table({"v": source})
    with Workspace(WarehouseOptions()) as work:
        work.connection.execute("set timezone = 'Asia/Tokyo'")
        opened = open_source(work, source, SourceOptions(**options), [column])
        found = reader(work, opened, name(column), *arguments)
        sql = found.sql if reader is time else found
        rows = work.connection.sql(f"select {sql} from {quote(opened.relation)}").fetchall()
    return [value for (value,) in rows]


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1", " -2.5", "1e3", ".5", None, ""], [1, -2.5, 1000, 0.5, None, None]),
        (["1,5", "-2", "1.234,25", "1,5E-1"], [1.5, -2, 1234.25, 0.15]),
        (["1,234", "1,234,567", "12,34,567.5"], [1234, 1234567, 1234567.5]),
        (["1.234", "2"], [1.234, 2]),
        (["1.234", "0,5"], [1234, 0.5]),
        (["1 234,5", "1\u202f000", "\u22123", "4-"], [1234.5, 1000, -3, -4]),
        (["$1,200.50", "-$3", "($4.00)", "5 $", "USD 6", "50%"], [1200.5, -3, -4, 5, 6, 0.5]),
    ],
)
def test_numbers(texts, numbers):
    assert read(texts, number) == numbers


def test_a_mark_in_doubt_needs_the_option():
    with pytest.raises(InputError, match="`decimal`"):
        read(["1,234", "5"], number)
    assert read(["1,234", "5"], number, decimal="comma") == [1.234, 5]
    assert read(["1,234", "5"], number, decimal="point") == [1234, 5]
    assert read(["1.234", "5"], number, decimal="comma") == [1234, 5]


@pytest.mark.parametrize("texts", [["1", "NA"], ["1.5", "2,5"], ["nan"], ["12 34"], ["1_000"]])
def test_what_is_no_number_is_named(texts):
    with pytest.raises(InputError, match=f'must hold numbers.*"{texts[-1]}"'):
        read(texts, number)


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-13", "2024/3/13", "20240313", "13.03.2024", "3/13/24", "13-Mar-24"),
        *("13 March 2024", "Mar 13, 2024", "Wednesday, March 13th, 2024", "13MAR2024"),
    ],
)
def test_dates(text):
    assert read([text, None], time, None) == [date(2024, 3, 13), None]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-13 21:05", "2024-03-13T21:05:00Z", "2024-03-13T23:05:00.000+02:00"),
        *("3/13/2024 9:05 PM", "13/03/2024, 21:05:00", "Wed, 13 Mar 2024 21:05:00 GMT"),
        "2024-03-13 21:05:00.0000000",
    ],
)
def test_timestamps(text):
    expected = [datetime(2024, 3, 13, 21, 5), datetime(2024, 1, 2)]
    assert read([text, "2024-01-02"], time, None) == expected


def test_other_ways_to_say_when():
    assert read(["9:05", "21:05:30"], time, None) == [clock(9, 5), clock(21, 5, 30)]
    assert read(["2024-03", "Apr 2024"], time, None) == [date(2024, 3, 1), date(2024, 4, 1)]
    assert read(["10", "9"], time, None) == [10, 9]
    assert read(["2024.5", "2023.1"], time, None) == [2024.5, 2023.1]


@pytest.mark.parametrize("file", ["dates_day_first.csv", "dates_month_first.csv"])
def test_the_whole_column_tells_the_day_from_the_month(file):
    days = read(CASES / "files" / file, time, None, column="day")
    assert [(d.year, d.month, d.day) for d in days] == [(2024, 3, 2), (2024, 2, 3), (2024, 3, 13)]


def test_dates_in_doubt_need_a_format():
    file = CASES / "files/dates_ambiguous.csv"
    assert read(file, time, "%m/%d/%Y", column="day") == [date(2024, 2, 3), date(2024, 3, 2)]
    with pytest.raises(InputError, match="`date_format`"):
        read(file, time, None, column="day")
    for texts in (["24/03/02", "24/03/15"], ["13/01/2024", "01/13/2024"], ["2024-01-01", "soon"]):
        with pytest.raises(InputError, match="`date_format`"):
            read(texts, time, None)
