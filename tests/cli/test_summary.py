"""With `by`, the summary's totals and reasons are true of the source as a whole."""

import duckdb
import pytest

import sqlmine
from sqlmine.cli.messages import summary

# Six customers, each of whom buys a and b twice in store 0, and once in store 1.
LINES = """select range as basket, range % 6 as customer, range // 12 as store,
    unnest(['a', 'b']) as item from range(18)"""


def said(verb, **options):
    return " ".join(summary(verb(LINES, item="item", by="store", **options), "memory"))


def test_a_customer_of_two_stores_is_not_called_two_customers():
    text = said(sqlmine.sequences, object="customer", time="basket", min_count=2)
    assert "N = 12 object-segment pairs" in text
    assert "There are 6 of customer" in text
    assert "N = 12 basket-segment pairs" in said(sqlmine.rules, basket="customer", min_count=2)
    text = said(sqlmine.rules, basket="customer", min_count=2, holdout=0.5)
    assert "Held out 6 of the 12 basket-segment pairs" in text
    assert "Validated on the 6 basket-segment pairs" in text
    assert "N = 18 baskets" in said(sqlmine.rules, basket="basket", min_count=2)


@pytest.mark.parametrize("verb", [sqlmine.recommend, sqlmine.validate, sqlmine.matches])
def test_nor_by_the_verbs_that_read_stored_rules(verb):
    with duckdb.connect() as con:
        options = {"basket": "customer", "item": "item", "by": "store", "min_count": 2}
        sqlmine.rules(LINES, db=con, into="mined", **options)
        text = " ".join(summary(verb("mined", LINES, db=con), "memory"))
    assert "N = 12 basket-segment pairs" in text
    assert "There are 6 of customer" in text
    assert "12 baskets" not in text


def test_an_item_of_two_stores_is_not_called_two_items():
    assert "companions for 4 item-segment pairs" in said(sqlmine.related, basket="basket")


@pytest.mark.parametrize(
    ("verb", "options", "reason"),
    [
        (sqlmine.itemsets, {"min_count": 15}, "no item is in 15 baskets of one segment"),
        (sqlmine.negative, {"min_support": 0.5}, "enough baskets of one segment (3 to 6,"),
        (sqlmine.rules, {"min_support": 0.5, "min_size": 3}, "of one segment (3 to 6,"),
    ],
)
def test_a_reason_names_the_segments_thresholds(verb, options, reason):
    assert reason in said(verb, basket="basket", **options)
