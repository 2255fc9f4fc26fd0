import pytest

import sqlmine
from sqlmine.frequent import apriori, auto, fpgrowth
from tests import oracle
from tests.support import COLUMNS, itemsets_of, lines, random_baskets

BASKETS = random_baskets(1, 500, 14, 9)


def mine(**options):
    result = sqlmine.itemsets(lines(BASKETS), **COLUMNS, **options)
    assert itemsets_of(result) == oracle.itemsets(BASKETS, result.run.min_count)
    return result.run


@pytest.mark.parametrize(("min_count", "chosen"), [(3, "fpgrowth"), (200, "apriori")])
def test_a_fresh_process_goes_by_the_lines_of_frequent_items(monkeypatch, min_count, chosen):
    monkeypatch.setattr(fpgrowth, "is_loaded", lambda: False)
    monkeypatch.setattr(fpgrowth, "estimated_seconds", lambda baskets: 1000)
    monkeypatch.setattr(auto, "_most_lines_for_sql", lambda work, options: 1000)
    assert mine(min_count=min_count).algorithm == chosen


def test_loaded_code_is_used():
    mine(algorithm="fpgrowth")
    assert mine().algorithm == "fpgrowth"


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ({"min_count": 300}, "son"),
        ({"top": 50}, "son"),
        ({"min_count": 2}, "fpgrowth"),
        ({"min_count": 300, "keep": "closed"}, "fpgrowth"),
        ({"min_count": 90, "keep": "maximal"}, "fpgrowth"),
        ({"top": 50, "algorithm": "fpgrowth"}, "fpgrowth"),
    ],
    ids=str,
)
def test_baskets_that_do_not_fit_are_taken_in_parts(con, options, chosen):
    source = lines(random_baskets(2, 15_000, 200, 7, bundles=6))
    whole = sqlmine.itemsets(source, **COLUMNS, **options)
    result = sqlmine.itemsets(source, **COLUMNS, **options, db=con, memory_limit="10KB")
    assert itemsets_of(result) == itemsets_of(whole)
    assert (result.run.algorithm, result.run.min_count) == (chosen, whole.run.min_count)
    assert "at a time" in result.run.algorithm_reason


@pytest.mark.parametrize("keep", ["all", "closed"])
def test_an_item_whose_baskets_alone_do_not_fit_leaves_it_to_son(con, keep):
    baskets = ["abcd"] * 12_000 + ["abe"] * 5
    options = {"min_count": 3, "keep": keep, "db": con, "memory_limit": "10KB"}
    result = sqlmine.itemsets(lines(baskets), **COLUMNS, **options)
    found = itemsets_of(result)
    assert (len(found), found["a", "b"]) == (19 if keep == "all" else 3, 12_005)
    assert result.run.algorithm == "son"


def test_a_limit_too_small_to_start_leaves_the_old_results(tmp_path):
    options = {"db": tmp_path / "shop.duckdb", "into": "shop", "min_count": 3, **COLUMNS}
    with sqlmine.itemsets(lines(BASKETS), **options).connection as con:
        before = con.table("shop_itemsets").fetchall()
        with pytest.raises(sqlmine.InputError, match="`memory_limit` is too small to start"):
            sqlmine.itemsets(lines(["ab"]), **options, memory_limit="1MB")
        assert con.table("shop_itemsets").fetchall() == before


@pytest.mark.parametrize("threshold", [{"min_count": 3}, {"top": 100}], ids=str)
def test_a_fresh_process_hands_over_between_levels(monkeypatch, threshold):
    monkeypatch.setattr(fpgrowth, "is_loaded", lambda: False)
    monkeypatch.setattr(fpgrowth, "estimated_seconds", lambda baskets: 1000)
    in_sql = mine(**threshold)
    monkeypatch.setattr(
        apriori.Search, "levels_like_this_one", lambda self: 1e9 * (len(self.levels) == 3)
    )
    handed_over = mine(**threshold)
    assert (in_sql.algorithm, handed_over.algorithm) == ("apriori", "fpgrowth")
    assert "handed over before level 4" in handed_over.algorithm_reason
    assert handed_over.min_count == in_sql.min_count
