"""A batch is known by what its name means, and a wrong name loses nothing."""

from datetime import date

import pytest

from sqlmine import InputError
from tests.streaming.support import snapshot, stream


def feed(con, *names, **options):
    """Each batch is one basket, whose item is the batch's name."""
    batches = {name: [[str(name)]] for name in names}
    return stream(con, batches, min_count=1, algorithm="apriori", columns=["count"], **options)


def counted(result):
    lines = "select item from s_stream_lines join s_stream_batches using (batch) where is_counted"
    items = {item for (item,) in result.connection.sql(lines).fetchall()}
    assert result.run.basket_count == len(items)
    return items


def says(result, words):
    return any(words in note for note in result.run.notes)


@pytest.mark.parametrize(
    ("first", "second", "formats"),
    [
        ("30/01/2024", "30/1/2024", ("%d/%m/%Y", "%d/%m/%Y")),
        ("01/02/2024", "02/01/2024", ("%d/%m/%Y", "%m/%d/%Y")),
        ("01/02/2024", "1/2/2024", (None, None)),
        ("2024-01-30", "2024-01-30 00:00:00", (None, None)),
        ("07", "7", (None, None)),
    ],
)
def test_another_spelling_of_a_batch_replaces_it(con, first, second, formats):
    feed(con, first, date_format=formats[0])
    assert counted(feed(con, second, date_format=formats[1])) == {second}


def test_spellings_are_matched_beside_other_names_and_unlike_ids_stay_apart(con):
    ids = ["01a1", "1a01", "9" * 20, "9" * 19 + "8"]
    feed(con, "30 Jan 2024", "Week 07", *ids)
    assert counted(feed(con, "2024-01-30", "week 7")) == {"2024-01-30", "week 7", *ids}


@pytest.mark.parametrize(
    ("names", "message"),
    [(["2024-02-01", "01/02/2024"], "Give `date_format`"), (["1.5", "1.50"], "may be decimals")],
)
def test_names_that_may_or_may_not_be_one_batch_are_refused(con, names, message):
    with pytest.raises(InputError, match=message):
        feed(con, *names)


@pytest.mark.parametrize(
    "names", [["2024.1", "2024.9", "2024.10"], ["31122023", "01012024"], [31122023, 1012024]]
)
def test_periods_and_dates_that_look_like_numbers_are_in_order(con, names):
    assert counted(feed(con, *names, last=1)) == {str(names[-1])}


@pytest.mark.parametrize(
    "names", [["2024.9", "2024.11"], ["01022024", "02012024"], ["311223", "010124"]]
)
def test_numbers_with_two_orders_are_refused(con, names):
    with pytest.raises(InputError, match=r"may be (dates|decimals)"):
        feed(con, *names, last=1)


def test_a_number_that_starts_again_is_refused_and_another_early_batch_is_named(con):
    feed(con, 11, 12, last=2)
    with pytest.raises(InputError, match='"1" came after "12"'):
        feed(con, 1, last=2)
    assert says(feed(con, 5, last=2), "so they do not count: 5.")
    feed(con, 5, 13, last=2)
    assert not says(feed(con, 5, 13, last=2), "do not count")


def test_mistyped_dates_delete_nothing_and_can_be_forgotten(con):
    days = [date(2024, 1, day) for day in (28, 29, 30)]
    wrong = [date(2204, 1, day) for day in (29, 30, 31)]
    feed(con, *days[:2], last=2)
    assert says(feed(con, *wrong, last=2), "long after 2024-01-29")
    assert says(feed(con, days[2], last=2), "do not count: 2024-01-30.")
    result = feed(con, wrong[0], last=2, forget=[*wrong[:2], "31/1/2204"])
    assert counted(result) == {"2024-01-29", "2024-01-30"}
    assert not says(result, "long after")
    assert sorted(row[1] for row in snapshot(con)["s_stream_lines"][1]) == days[1:]


def test_a_stream_that_goes_on_after_a_real_gap_lets_the_earlier_batches_go(con):
    for batch in (101, 500, 501):
        result = feed(con, batch, last=1)
    assert not says(result, "long after")
    assert con.sql("select batch from s_stream_lines").fetchall() == [(501,)]


def test_wider_types_and_a_where_laid_out_anew_keep_the_stored_batches(con):
    def source(number, kind):
        return f"select {number}::{kind} as day, 1 as basket, day as item, 'a b' as shop"

    stream(con, source(1, "integer"), min_count=1, where="day>0 and shop = 'a b'")
    options = {"min_count": 1, "where": " day > 0\n  AND shop='a b' -- Open."}
    stream(con, source(2**40, "bigint"), **options)
    assert counted(stream(con, source(3, "integer"), **options)) == {1, 3, 2**40}
    with pytest.raises(InputError, match="`where` changed"):
        stream(con, source(4, "integer"), where="day>0 and shop = 'a  b'")
