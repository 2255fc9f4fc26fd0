import pytest

import sqlmine
from sqlmine.engine.budget import Budget
from sqlmine.options.methods import MethodOptions
from sqlmine.plan import LOADING, Statistics, choose
from tests import oracle
from tests.frequent.support import mined, planned
from tests.support import COLUMNS, itemsets_of, lines, random_baskets

BASKETS = random_baskets(1, 500, 14, 9)


def mine(**options):
    result = sqlmine.itemsets(lines(BASKETS), **COLUMNS, **options)
    assert itemsets_of(result) == oracle.itemsets(BASKETS, result.run.min_count)
    return result.run


@pytest.mark.parametrize(
    ("line_count", "has_baseline", "top", "start_up", "chosen"),
    [
        (50_000, True, None, LOADING, "apriori"),
        (50_000, True, None, 0, "fpgrowth"),
        (50_000, False, 100, LOADING, "apriori"),
        (50_000, False, 10_000, LOADING, "fpgrowth"),
        (100_000, False, None, LOADING, "apriori"),
        (100_000, True, None, LOADING, "fpgrowth"),
        (10**7, False, None, LOADING, "fpgrowth"),
        (10**8, False, None, LOADING, "son"),
    ],
)
def test_auto_weighs_the_job_against_starting_compiled_code(
    line_count, has_baseline, top, start_up, chosen
):
    job = Statistics(line_count // 10, line_count, None, top, has_baseline=has_baseline)
    plan = choose(MethodOptions(), job, Budget(memory=4 * 10**9, threads=2), start_up)
    assert (plan.algorithm, plan.is_compiled) == (chosen, chosen != "apriori")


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
def test_apriori_hands_over_once_the_rest_would_outrun_its_allowance(threshold):
    in_sql, first = mined(BASKETS, planned(algorithm="apriori", allowance=1000), **threshold)
    dear = planned(algorithm="apriori", allowance=1000, seconds_per_itemset=50)
    handed_over, second = mined(BASKETS, dear, **threshold)
    assert (first.plan.algorithm, second.plan.algorithm) == ("apriori", "fpgrowth")
    assert "handed over after level 2" in second.plan.reason
    assert handed_over == in_sql == oracle.itemsets(BASKETS, first.itemsets.min_counts[0])


@pytest.mark.parametrize("wide", [[], [range(100, 160)] * 2], ids=["mined again", "too many"])
def test_rule_sides_are_right_where_recounting_them_would_be_dear(wide):
    # 16,383 itemsets lack the named item, and most of their baskets do too.
    baskets = [*[range(15)] * 2, *[range(1, 15)] * 3, *wide, *[[]] * 400_000]
    options = {"min_count": 2, "consequent_in": 0, "columns": ["f11", "f10"], **COLUMNS}
    rules = sqlmine.rules(lines(baskets), algorithm="fpgrowth", **options).rules.fetchall()
    assert rules == [(2, 3)] * (2**14 - 1)
