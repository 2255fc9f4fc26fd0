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
        ("2024-01-30", "2024-01-30 00:00:00", (None, None)),
        ("07", "7", (None, None)),
    ],
)
def test_another_spelling_of_a_batch_replaces_it(con, first, second, formats):
    feed(con, first, date_format=formats[0])
    assert counted(feed(con, second, date_format=formats[1])) == {second}


def test_dates_are_matched_beside_a_word_and_unlike_ids_stay_apart(con):
    feed(con, "30 Jan 2024", "unknown")
    assert counted(feed(con, "2024-01-30")) == {"2024-01-30", "unknown"}
    ids = ["a1", "1a", "1.5", "1.50", "9" * 20, "9" * 19 + "8"]
    assert counted(feed(con, *ids, restart=True)) == set(ids)


@pytest.mark.parametrize(
    "names", [["2024-02-01", "01/02/2024"], ["01/02/2024", "1/2/2024"], ["Week 07", "week 7"]]
)
def test_names_that_may_or_may_not_be_one_batch_are_refused(con, names):
    feed(con, names[0])
    with pytest.raises(InputError, match="`date_format`"):
        feed(con, names[1])
    assert counted(feed(con, names[1], forget=names[0])) == {names[1]}


@pytest.mark.parametrize(
    ("names", "date_format"),
    [
        (["2024.9", "2024.10"], "%Y.%m"),
        (["31122023", "01012024"], "%d%m%Y"),
        ([31122023, 1012024], "%d%m%Y"),
        (["311223", "010124"], "%d%m%y"),
        (["122023", "012024"], "%m%Y"),
        (["02/01/2024", "01/02/2024"], "%d/%m/%Y"),
    ],
)
def test_names_with_two_orders_are_refused_until_the_format_is_given(con, names, date_format):
    with pytest.raises(InputError, match="`date_format`"):
        feed(con, *names, last=1)
    assert counted(feed(con, *names, last=1, date_format=date_format)) == {str(names[-1])}


@pytest.mark.parametrize(
    "names", [[20231231, 20240101], ["202312", "202401"], ["2024.09", "2024.10"], [9, 1000000]]
)
def test_numbers_with_one_order_need_no_format(con, names):
    assert counted(feed(con, *names, last=1)) == {str(names[-1])}


@pytest.mark.parametrize(("before", "again"), [((11, 12), 1), ((12, 13), 1), ((51, 52), 2)])
def test_a_number_that_starts_again_is_refused(con, before, again):
    feed(con, *before, last=2)
    with pytest.raises(InputError, match=f'"{again}" came after "{before[1]}"'):
        feed(con, again, last=2)
    assert says(feed(con, again, 53, last=2), f"so they do not count: {again}.")
    assert not says(feed(con, again, 53, last=2), "do not count")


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
