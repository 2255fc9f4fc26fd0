"""Every option of `rules` gives what a fresh run does, and none reuses state that does not fit."""

import pytest

import sqlmine
from sqlmine import InputError
from tests.streaming.support import check, frame, snapshot, stream, together
from tests.support import random_baskets

DAYS = {day: random_baskets(day, 25, 8, 5, bundles=2) for day in range(8)}
BEFORE = {"min_count": 10}


@pytest.fixture
def sales(con):
    con.register("staged", frame(DAYS))
    con.execute("""
        create table every_sale as
        select day, basket, if(basket = 3, 'I', 'i') || item as item, 'name ' || item as name,
            nullif(basket % 3, 0) as shop, item + 0.5 as price, (basket + day) % 7 as member
        from staged;
        create table sales as from every_sale where day < 7;
        create table kinds as select 'i' || i as item, 'kind ' || i % 2 as kind from range(8) t(i);
    """)
    return con


@pytest.mark.parametrize(
    ("options", "is_incremental"),
    [
        ({}, True),
        ({"min_support": 0.05, "label": "name", "significance": 1, "max_size": 2}, True),
        (
            {"labels": "kinds", "where": "price > 1", "keep": "productive", "having": "lift > 1"},
            True,
        ),
        ({"min_count": 8, "min_size": 3, "columns": ["rule_id", "count"]}, True),
        ({"by": "shop", "value": "price", "customer": "member", "top": 20}, False),
        ({"within": "shop", "taxonomy": "kinds", "across": "kind", "top": 20}, False),
        (
            {"taxonomy": "kinds", "exclude": "i0", "consequent_in": "i1", "min_size": 3, "top": 9},
            False,
        ),
        ({"ignore_case": True, "max_width": 4, "algorithm": "apriori"}, False),
    ],
    ids=lambda each: "-".join(each) if isinstance(each, dict) else "",
)
def test_every_table_equals_that_of_a_fresh_run(sales, options, is_incremental):
    stream(sales, "sales", **options)
    result = stream(sales, "select * from every_sale where day = 7", **options)
    assert (result.run.algorithm == "incremental") == is_incremental
    fresh = sqlmine.rules("every_sale", db=sales, basket=["day", "basket"], item="item", **options)
    assert result.tables.keys() - {"changes"} == fresh.tables.keys()
    for kind in fresh.tables:
        ours, theirs = getattr(result, kind), getattr(fresh, kind)
        assert (ours.columns, ours.types) == (theirs.columns, theirs.types)
        assert ours.order("all").fetchall() == theirs.order("all").fetchall()
    assert fresh.run.row_counts["rules"]
    for figure in ("basket_count", "item_count", "min_count"):
        assert getattr(result.run, figure) == getattr(fresh.run, figure)
    assert set(fresh.run.notes) <= set(result.run.notes)


def test_changed_mining_options_keep_the_batches_that_the_source_has_lost(con):
    stream(con, DAYS, min_count=10, max_size=2)
    check(stream(con, {}, min_count=10), together(DAYS), 10)
    without = [[item for item in basket if item] for basket in together(DAYS)]
    check(stream(con, {8: [[1, 2]]}, min_count=10, exclude=[0]), [*without, [1, 2]], 10)
    check(stream(con, {}, min_count=10), [*together(DAYS), [1, 2]], 10)


def test_a_changed_look_up_republishes(sales):
    stream(sales, "sales", labels="kinds")
    assert not stream(sales, "sales", labels="kinds").run.algorithm
    sales.execute("update kinds set kind = 'tea' where item = 'i0'")
    items = stream(sales, "sales", labels="kinds").items
    assert items.filter("item = 'i0'").select("label").fetchall() == [("tea",)]


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (
            "sales",
            {"where": "day > 1", "item": "name", "by": "shop"},
            "`item`, `by`, `where` changed",
        ),
        ("select day::varchar as day, basket, item from sales", {}, "type of `batch` changed"),
    ],
)
def test_lines_that_no_longer_fit_are_read_again_or_else_kept(sales, source, options, cause):
    stream(sales, "sales", **BEFORE)
    before = snapshot(sales)
    sales.execute("delete from sales where day in (2, 3)")
    with pytest.raises(InputError, match=f"{cause}.* again: 2, 3. .*`restart`"):
        stream(sales, source, **BEFORE, **options)
    assert snapshot(sales) == before
    sales.execute("insert into sales from every_sale where day in (2, 3)")
    result = stream(sales, source, **BEFORE, **options)
    given = {"basket": ["day", "basket"], "item": "item", **BEFORE, **options}
    fresh = sqlmine.rules(source, db=sales, **given)
    assert result.itemsets.order("all").fetchall() == fresh.itemsets.order("all").fetchall()


def test_ranges_that_move_with_the_data_are_never_mixed(con):
    def ages(day):
        return f"select {day} as day, {day} * (i % 50) as age from range(200) t(i)"

    options = {"basket": None, "item": None, "shape": "attributes", "min_count": 1}
    stream(con, ages(1), **options)
    with pytest.raises(InputError, match="`bins` changed"):
        stream(con, ages(2), **options)
    stream(con, ages(1), **options, bins={"age": [10]})
    counts = stream(con, ages(2), **options, bins={"age": [10]}).items.select("count")
    assert sorted(counts.fetchall()) == [(60,), (340,)]


def test_recommend_reads_a_streams_rules(con):
    stream(con, {1: [["tea", "milk"]] * 3}, min_count=2)
    offers = sqlmine.recommend("s", "select 1 as basket, 'tea' as item", db=con)
    assert offers.recommendations.select("item").fetchall() == [("milk",)]
