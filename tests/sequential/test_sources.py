"""Shapes of source, kinds of time, and bad input."""

import gzip
from datetime import timedelta

import pandas as pd
import pytest

import sqlmine
from tests.sequential.support import COLUMNS, COUNTS_ONLY, mine, parse, spelled
from tests.support import CASES, objects, records

ABC = {"a": 1, "b": 1, "c": 1}
DATES = {"object": "customer", "time": "day", "item": "item", "min_count": 1}


def timed(time_type, *times):
    rows = ", ".join(f"('{time}', '{item}')" for time, item in zip(times, "abc", strict=False))
    return f"select 1 as object, t::{time_type} as time, item from (values {rows}) v(t, item)"


def run(con, source, **options):
    return sqlmine.sequences(source, db=con, **{**COLUMNS, "min_count": 1, **options})


# From a to b is exactly the duration, and from b to c the least bit more.
@pytest.mark.parametrize(
    ("time_type", "times", "duration"),
    [
        ("tinyint", (-120, 0, 121), 120),
        ("ubigint", (2**64 - 8, 2**64 - 5, 2**64 - 1), "3"),
        ("decimal(9, 3)", ("0.1", "0.4", "0.701"), 0.3),
        ("decimal(38, 20)", ("-0.1", "0.2", "0.6"), 0.3),
        ("double", ("0.1", "0.4", "0.7000001"), 0.3),
        ("float", ("0.1", "0.4", "0.71"), "0.3"),
        ("varchar", ("9.5", "10", "10.51"), 0.5),
        ("date", ("2024-02-01", "2024-03-02", "2024-04-02"), "30 days"),
        ("date", ("1901-02-01", "1901-02-15", "1901-03-02"), "2 Weeks"),
        ("timestamp", ("2024-01-01", "2024-01-01 01:30", "2024-01-01 03:00:00.000001"), "1h 30min"),
        ("timestamp_s", ("2024-01-01", "2024-01-02", "2024-01-03 00:00:01"), timedelta(days=1)),
        ("timestamp_ns", [f"2024-01-01 00:00:00.00000000{n}" for n in (1, 3, 6)], "2 ns"),
        ("time", ("09:00", "09:10", "09:21"), pd.Timedelta(minutes=10)),
    ],
)
def test_limits_are_exact_and_inclusive(con, time_type, times, duration):
    source = timed(time_type, *times)
    assert spelled(run(con, source, max_gap=duration, **COUNTS_ONLY)) == ABC | {"a b": 1}
    assert "a b c" in spelled(run(con, source, min_gap=duration, **COUNTS_ONLY))
    assert {
        p for p in spelled(run(con, source, window=duration, **COUNTS_ONLY)) if " " not in p
    } == {*ABC, "ab"}


def test_a_float_with_every_digit_in_use(con):
    source = timed("double", 0.1 + 0.2, 1e6 / 3, 1e9)
    assert spelled(run(con, source, max_gap=1e6)) == ABC | {"a b": 1}


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kolkata"])
def test_a_day_is_24_hours_in_every_time_zone(con, zone):
    con.execute(f"set timezone = '{zone}'")
    times = ("2024-03-09 17:00:00+00", "2024-03-10 17:00:00+00", "2024-03-11 17:00:01+00")
    for time_type in ("timestamptz", "varchar"):
        result = run(con, timed(time_type, *times), max_span="1 day", counting="cwin")
        assert spelled(result) == {"a": 2, "b": 2, "c": 1, "a b": 1}


def test_a_step_between_two_times(con):
    result = mine([parse("a@1 b@2")], db=con, counting="cwin", max_span=2, step=0.5, min_count=1)
    assert spelled(result) == {"a": 5, "b": 5, "a b": 3}


@pytest.mark.parametrize("order", ["day", "month"])
def test_dates_in_a_file(con, order):
    result = sqlmine.sequences(CASES / f"files/dates_{order}_first.csv", db=con, **DATES)
    assert spelled(result) == ABC | {"a b": 1, "a c": 1, "b c": 1, "a b c": 1}


def test_ambiguous_dates_need_a_format(con):
    file = CASES / "files/dates_ambiguous.csv"
    with pytest.raises(sqlmine.InputError, match="`date_format`"):
        sqlmine.sequences(file, db=con, **DATES)
    assert "a b" in spelled(sqlmine.sequences(file, db=con, date_format="%d/%m/%Y", **DATES))


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("from (values (1, 'aéa'), (2, 'éa'), (3, '')) t(id, s)", {"item": "s", "object": "id"}),
        ("from (values (['a', 'é', 'a']), (['é', null, 'a']), ([])) t(l)", {"item": "l"}),
        ("from (values ([['a'], ['é'], ['a', 'a']]), ([['é'], [], ['a']]), (null)) t(l)", {}),
        (["aéa", "éa", ""], {}),
        ([["a", "é", "a"], ["é", "a"], []], {"shape": "lists"}),
    ],
)
def test_a_sequence_to_a_row(con, source, options):
    result = sqlmine.sequences(source, db=con, min_count=2, **options)
    assert spelled(result) == {"a": 2, "é": 2, "é a": 2}
    assert result.run.basket_count == 3


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,é,a\n\né,a\n", {"shape": "lists"}),
        ("a>é>a\né > a\n", {"separator": ">"}),
        ('id,path\n1,"a, é, a"\n2,"é, a"\n', {"shape": "lists", "item": "path"}),
        ("id,path\n1,a>é>a\n2,é>a\n", {"separator": ">", "item": "path", "object": "id"}),
        ("aéa\néa\n", {"shape": "strings"}),
        ("id,page\n1,a\n2,é\n1,é\n2,a\n1,a\n", {"shape": "lines", "item": "page", "object": "id"}),
    ],
)
def test_sequences_in_text(con, tmp_path, text, options):
    (tmp_path / "s.csv").write_text(text, encoding="utf-8")
    result = sqlmine.sequences(tmp_path / "s.csv", db=con, min_count=2, **options)
    assert spelled(result) == {"a": 2, "é": 2, "é a": 2}
    assert result.run.basket_count == 2


def test_a_frame_has_an_order_and_a_query_has_none(con):
    options = {"db": con, "shape": "lines", "counting": "cdist", "min_count": 2}
    result = sqlmine.sequences(pd.DataFrame({"page": list("abab")}), **options)
    assert spelled(result) == {"a": 2, "b": 2, "a b": 2}
    with pytest.raises(sqlmine.InputError, match="Give `time`"):
        sqlmine.sequences("select 'a' as page", **options)


def test_a_bare_item_beside_elements(con):
    result = sqlmine.sequences([[["a", "b"], "c"], ["a", "c"]], db=con, min_count=1, min_size=2)
    assert spelled(result) == {"ab": 1, "a c": 2, "b c": 1, "ab c": 1}


def test_no_advice_to_go_below_one(con):
    notes = " ".join(sqlmine.sequences(["a"], db=con, min_count=1, min_size=2).run.notes)
    assert "even once" in notes
    assert "lower" not in notes


def test_a_list_at_a_time_is_an_element(con):
    source = "from (values (1, 5, [10, 9]), (1, 7, [3])) t(object, time, item)"
    rows = records(run(con, source, min_size=3).sequences)
    assert [(row["elements"], row["label"]) for row in rows] == [([[9, 10], [3]], "{9, 10} -> {3}")]


def test_substrings_are_broken_by_rare_items_but_not_by_excluded_ones(con):
    options = {"db": con, "contiguous": True, "min_count": 2, "min_size": 2}
    assert spelled(sqlmine.sequences(["axbc", "aybc"], **options)) == {"b c": 2}
    assert "a b c" in spelled(sqlmine.sequences(["axbc", "aybc"], exclude=["x", "y"], **options))


@pytest.mark.parametrize("file_name", ["s.txt", "s.spmf", "s.txt.gz"])
def test_spmf(con, tmp_path, file_name):
    text = "# a comment\r\n@ITEM=1=tea\r\n1 2 -1 3 -1 -2\r\n\r\n-2\r\n<4> 1 -1  <9> 3 -1 -2"
    pack = gzip.compress if file_name.endswith("gz") else bytes
    (tmp_path / file_name).write_bytes(pack(text.encode()))
    result = sqlmine.sequences(str(tmp_path / file_name), db=con, min_count=1, max_gap=4)
    assert spelled(result) == {"1": 2, "2": 1, "3": 2, "12": 1, "1 3": 1, "2 3": 1, "12 3": 1}
    assert result.run.basket_count == 3
    assert "{tea, 2} -> {3}" in {row["label"] for row in records(result.sequences)}


def test_a_line_that_is_not_spmf(con, tmp_path):
    (tmp_path / "s.txt").write_text("1 -1 -2\n1 2 3\n")
    with pytest.raises(sqlmine.InputError, match=r"Line 2 .* SPMF"):
        sqlmine.sequences(tmp_path / "s.txt", db=con)


def test_skipped_rows_are_counted(con):
    source = """from (values
        (1, 1, 'a', 1, 'Tea'), (1, 2, 'b', 1, 'Jam'), (null, 3, 'c', 1, ''), (1, null, 'c', 1, ''),
        (2, null, 'c', 1, ''), (1, 4, 'c', -1, ''), (1, 5, 'd', 1, ''), (3, 6, null, 1, '')
    ) t(object, time, item, n, name)"""
    result = run(con, source, quantity="n", where="item is distinct from 'd'", label="name")
    assert {row["label"] for row in records(result.sequences)} == {
        "{Tea}",
        "{Jam}",
        "{Tea} -> {Jam}",
    }
    by_name = run(con, source, label="name", include="Jam", exclude=["Tea", "c", "d"])
    assert spelled(by_name) == {"b": 1}
    assert (result.run.basket_count, result.run.rows_read, result.run.rows_skipped) == (2, 8, 6)
    assert result.run.skipped == {
        "with no object": 1,
        "with no time": 2,
        "not meeting where": 1,
        "with a quantity of zero or less": 1,
        "with no item": 1,
    }


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"where": "false"},
        {"keep": "maximal", "by": "shop"},
        {"counting": "cwin", "max_span": 1},
    ],
    ids=str,
)
@pytest.mark.parametrize("rows", [0, 1])
def test_an_empty_result_has_the_full_schema(con, rows, options):
    source = f"select 1 as object, 1.5 as time, 7 as item, 'x' as shop limit {rows}"
    result = sqlmine.sequences(source, db=con, **COLUMNS, top=5, **{"min_size": 2, **options})
    assert result.sequences.fetchall() == []
    assert str(result.sequences.select("elements").types[0]) == "INTEGER[][]"
    assert any("empty" in note for note in result.run.notes)


def test_names_stay_text(con):
    column, item = '"; drop table t; --', "it's {{ 7*7 }}"
    frame = pd.DataFrame({"time": [1, 1], "object": [1, 2], "count": item, column: "</script>"})
    options = {"object": "time", "time": "object", "item": "count", "include": [item, "its"]}
    result = run(con, frame, by=column, **options)
    assert spelled(result) == {item: 1, f"{item} {item}": 1}
    assert records(result.sequence_rules)[0][column] == "</script>"
    assert any('"its", which is not in the data' in note for note in result.run.notes)


NUMBERS, DAYS = timed("integer", 1, 2), timed("date", "2024-01-01", "2024-01-02")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (NUMBERS, {"max_gap": "30 days"}, "`max_gap` .* is a number"),
        (DAYS, {"max_span": 30}, '`max_span` 30 has no unit.* "30 days"'),
        (DAYS, {"window": "1 month"}, "`window` must be .* weeks or a smaller unit"),
        (DAYS, {"max_gap": "10m"}, "10min"),
        (DAYS, {"min_gap": "2 days", "max_gap": "30h"}, "`min_gap` is above `max_gap`"),
        (NUMBERS, {"min_gap": -1}, "`min_gap` must be a number of zero or more"),
        (DAYS, {"max_gap": "-3 days"}, "`max_gap` must be"),
        (DAYS, {"max_gap": timedelta(seconds=-1)}, "`max_gap` must be"),
        (NUMBERS, {"max_gap": float("nan")}, "`max_gap` must be"),
        (NUMBERS, {"counting": "cwin"}, "cwin needs `max_span`"),
        (NUMBERS, {"counting": "cminwin", "max_span": 2, "step": 0}, "`step` must be above"),
        (NUMBERS, {"counting": "cwin", "max_span": 10**30}, "shorter `max_span`"),
        (NUMBERS, {"contiguous": True, "window": 1}, "`contiguous` .* `window`"),
        (NUMBERS, {"keep": "closed", "counting": "cdist"}, "`keep` closed needs `counting` cobj"),
        (NUMBERS, {"time": None}, "give `time`"),
        (NUMBERS, {"object": None}, "Give `object`"),
        (NUMBERS, {"time": "tme"}, "Did you mean `time` time"),
        (NUMBERS, {"shape": "lists", "item": "time"}, "`shape` is lists"),
        (NUMBERS, {"by": "count"}, '"count" has the name of a result column'),
        (NUMBERS, {"columns": ["element"]}, "Did you mean `columns` elements"),
        (timed("varchar", "2024-01-01", "soon"), {}, '"time".*"soon"'),
        (timed("date", "2024-01-01", "infinity"), {}, '`time` "time" holds "infinity"'),
        (timed("double", 1, "nan"), {}, '`time` "time" holds "nan"'),
        (timed("boolean", True), {}, '`time` "time" is of type BOOLEAN'),
        (timed("bigint", -(2**62), 2**62), {}, "too many steps"),
        (NUMBERS, {"include": "a", "exclude": "a"}, "both `include` and `exclude`"),
    ],
)
def test_bad_input(con, source, options, message):
    with pytest.raises(sqlmine.InputError, match=message):
        run(con, source, **options)
    assert not objects(con)
