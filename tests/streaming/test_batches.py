"""Which batches a run takes in, and which count."""

from datetime import date

import pandas as pd
import pytest

import sqlmine
from sqlmine import InputError
from tests.streaming.support import check, frame, snapshot, stream, together
from tests.support import objects

DAYS = {day: [["tea", "milk"]] * day + [["tea", f"cake {day}"], []] for day in range(1, 6)}


def some(*days):
    return {day: DAYS[day] for day in days}


def test_running_it_twice_changes_nothing(con):
    first = stream(con, DAYS, min_count=2, last=3)
    before = snapshot(con)
    again = stream(con, frame(DAYS).sort_by("item"), min_count=2, last=3, threads=1)
    assert snapshot(con) == before
    assert "Nothing has changed, so nothing was published." in again.run.notes
    assert (again.tables, again.run.row_counts) == (first.tables, first.run.row_counts)
    assert {status for (status,) in again.changes.select("status").fetchall()} == {"new"}
    assert con.sql("select status from sqlmine_runs").fetchall() == [("done",)] * 2
    assert all(name.startswith(("s_", "sqlmine_runs", "sqlmine_levels")) for name in objects(con))


def test_changes_compares_with_the_rules_before_the_batch(con):
    stream(con, {1: [["a", "b"]] * 2}, min_count=2, last=2)
    stream(con, {2: [["c", "d"]] * 2}, min_count=2, last=2)
    result = stream(con, {3: [["e", "f"]] * 2}, min_count=2, last=2)
    statuses = dict(result.changes.select("antecedent_label, status").fetchall())
    assert [statuses[item] for item in "ace"] == ["dropped", "kept", "new"]
    assert "Batches: 2 in the result; 1 new, 0 changed, 1 expired." in result.run.notes


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([["a", "b"], ["c", "d"]], [["a", "d"], ["c", "b"]]),  # Items swap baskets.
        ([["a", "b", "b"], ["c"]], [["a", "c", "c"], ["c"]]),  # These would cancel in an XOR.
    ],
)
def test_a_correction_is_seen(con, before, after):
    stream(con, {1: before, 2: [["a"]]}, min_count=1)
    check(stream(con, {1: after}, min_count=1), [*after, ["a"]], 1)


def test_a_batch_whose_rows_no_longer_count_is_emptied_and_not_taken_for_deleted(con):
    con.register("staged", frame(DAYS))
    con.execute("create table sales as select *, 1 as units from staged")
    stream(con, "sales", min_count=1, quantity="units", last=3)
    con.execute("update sales set units = 0 where day = 5; delete from sales where day = 4")
    result = stream(con, "sales", min_count=1, quantity="units", last=3)
    check(result, together(DAYS, [2, 3, 4]), 1)
    assert not stream(con, "sales", min_count=1, quantity="units", last=3).run.algorithm


def test_an_expired_batch_is_deleted_and_its_late_rows_are_ignored(con):
    stream(con, some(1, 2), min_count=1, last=2)
    stream(con, some(1, 2, 3), min_count=1, last=2)
    before = snapshot(con)
    assert {row[1] for row in before["s_stream_lines"][1]} == {2, 3}
    stream(con, some(2, 3) | {1: DAYS[4]}, min_count=1, last=2)
    assert snapshot(con) == before


def test_lowering_last_loses_nothing(con):
    stream(con, some(1, 2, 3, 4), min_count=1)
    check(stream(con, some(5), min_count=1, last=1), DAYS[5], 1)
    check(stream(con, some(5), min_count=1, last=4), together(DAYS, [2, 3, 4, 5]), 1)


def test_raising_last_takes_in_what_the_source_still_has_and_names_the_rest(con):
    for day in range(3, 6):
        stream(con, some(day), min_count=1, last=1)
    result = stream(con, some(4), min_count=1, last=3)
    check(result, together(DAYS, [4, 5]), 1)
    assert any("lacks, so these do not count: 3." in note for note in result.run.notes)


def test_an_empty_source_changes_nothing_and_may_come_first(con):
    assert stream(con, {}, min_count=1).run.basket_count == 0
    stream(con, DAYS, min_count=1)
    before = snapshot(con)
    stream(con, {}, min_count=1)
    assert snapshot(con) == before
    check(stream(con, {}, min_count=2), together(DAYS), 2)


def test_a_row_with_no_batch_is_skipped_and_counted(con):
    result = stream(con, some(1) | {None: [["x", "y"]]}, min_count=1)
    check(result, DAYS[1], 1)
    assert result.run.skipped == {"with no batch": 2, "with no item": 1}
    assert (result.run.rows_read, result.run.rows_skipped) == (7, 3)


@pytest.mark.parametrize(
    "earliest_first",
    [
        ["9", "10"],
        ["31/12/2023", "02/01/2024"],
        ["Dec 2023", "Feb 2024"],
        ["week 9", "week 10"],
        ["2023-W52", "2024-W1"],
    ],
    ids=lambda names: names[0],
)
def test_the_batches_of_a_text_file_are_in_the_order_that_people_mean(
    con, tmp_path, earliest_first
):
    file = tmp_path / "sales.csv"
    file.write_text("day,basket,item\n{1},1,new\n{1},2,new\n{0},1,old\n".format(*earliest_first))
    assert stream(con, file, last=1, columns=["count"]).run.basket_count == 2


@pytest.mark.parametrize(
    "names", [["Jan", "Feb"], ["Q4 2023", "Q1 2024"], ["2024-01-02", "unknown"]]
)
def test_an_order_in_doubt_is_refused(con, names):
    with pytest.raises(InputError, match="`last` needs the order"):
        stream(con, {name: [["a"]] for name in names}, min_count=1, last=1)


def test_without_last_the_order_does_not_matter(con):
    check(stream(con, {"Jan": [["a"]], "Feb": [["a"]]}, min_count=1), [["a"]] * 2, 1)


def test_dates_and_categories_that_differ_from_frame_to_frame(con):
    for day, item in [(date(2024, 1, 2), "b"), (date(2023, 12, 31), "a"), (date(2024, 1, 3), "c")]:
        kinds = {"item": pd.Categorical([item]), "shop": pd.Categorical([item.upper()])}
        rows = pd.DataFrame({"day": [day], "basket": [1], **kinds})
        result = stream(con, rows, min_count=1, last=2, by="shop")
    assert result.items.select("shop, item").order("item").fetchall() == [("B", "b"), ("C", "c")]


def test_rows_without_a_key_stay_the_same_batch_when_others_go(con):
    rows = [{"day": day, "cart": cart} for day in DAYS for cart in DAYS[day]]
    options = {"db": con, "into": "s", "batch": "day", "item": "cart", "min_count": 1}
    check(sqlmine.stream(pd.DataFrame(rows), **options), together(DAYS), 1)
    before = snapshot(con)
    sqlmine.stream(pd.DataFrame(rows[3:][::-1]), **options)
    assert snapshot(con) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"into": None}, "cannot be temporary. Give `into`"),
        ({"batch": None}, "Give `batch`"),
        ({"batch": "dya"}, "Did you mean `batch` day"),
        ({"spark": "local[1]"}, "Leave `spark` out"),
        ({"last": 0}, "`last` must be"),
    ],
)
def test_bad_options(con, options, message):
    with pytest.raises(InputError, match=message):
        stream(con, DAYS, **options)
