"""PCY, sampling, SON and DIC meet the oracle, however the chunks fall."""

from dataclasses import dataclass
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from sqlmine.frequent.partitioned.answer import answer
from tests import oracle, shared
from tests.frequent.support import mined
from tests.frequent.test_chunk import chunk_of
from tests.support import COLUMNS, itemsets_of, lines, random_baskets, rules_of, small_baskets

METHODS = {
    "pcy": {"algorithm": "pcy"},
    "sampling": {"algorithm": "sampling", "sample": 0.25},
    "son": {"algorithm": "son", "chunks": 5},
    "dic": {"algorithm": "dic", "chunks": 3},
}
every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
in_chunks = pytest.mark.parametrize("algorithm", ["sampling", "son", "dic"])


def mine(baskets, **options):
    return shared.itemsets(lines(baskets), **COLUMNS, **options)


@every_method
@settings(max_examples=settings().max_examples // 2)
@given(baskets=small_baskets(), min_count=st.integers(1, 9), size=st.sampled_from([None, 1, 2, 3]))
def test_agrees_with_brute_force(method, baskets, min_count, size):
    result = mine(baskets, min_count=min_count, max_size=size, columns=["items", "count"], **method)
    assert itemsets_of(result) == oracle.itemsets(baskets, min_count, None, size)


@every_method
@pytest.mark.parametrize(
    ("count", "items", "width", "min_count"), [(4000, 300, 7, 3), (5000, 12, 12, 120)]
)
@pytest.mark.parallel
def test_agrees_on_larger_data(method, count, items, width, min_count):
    baskets = random_baskets(count, count, items, width, bundles=5)
    result = mine(baskets, min_count=min_count, **method)
    assert itemsets_of(result) == oracle.itemsets(baskets, min_count)
    assert result.run.algorithm == method["algorithm"]


@every_method
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by": "store"},
        {"min_support_ratio": 0.4},
        {"include": 3},
        {"top": 60, "min_support": None},
    ],
    ids=str,
)
def test_rules_are_those_of_any_miner(con, method, options):
    con.register("source", lines(random_baskets(5, 600, 12, 7, bundles=3)))
    query = "select *, basket % 7 // 5 as store from source"
    options = {
        "db": con,
        "min_support": 0.03,
        "columns": ["rule_id", "count", "lift"],
        **COLUMNS,
        **options,
    }
    expected = sqlmine.rules(query, algorithm="fpgrowth", **options).rules.fetchall()
    assert expected
    assert sorted(sqlmine.rules(query, **method, **options).rules.fetchall()) == sorted(expected)


@dataclass
class Given:
    """Chunks that are anything but random."""

    parts: list
    end: int
    number: int

    def map(self, task, only=None):
        chosen = self.parts if only is None else [self.parts[only]]
        return (task(chunk_of(part, self.end)) for part in chosen)


def in_these_chunks(parts):
    """The items must be their own ranks."""

    def method(work, lines, goal, plan):
        end = goal.vocabulary.row_count + 1
        frequent = [[[item for item in each if item < end] for each in part] for part in parts]
        find = import_module(f"sqlmine.frequent.miners.{plan.algorithm}").find
        return answer(work, Given(frequent, end, len(parts)), goal, find), plan

    return method


def by_rank(parts):
    every = [item for part in parts for basket in part for item in basket]
    order = sorted(set(every), key=lambda item: (-every.count(item), item))
    return [[[order.index(item) + 1 for item in basket] for basket in part] for part in parts]


@in_chunks
@settings(max_examples=10)
@given(
    parts=st.lists(small_baskets(range(7)), min_size=2, max_size=4), min_count=st.integers(2, 20)
)
def test_skewed_chunks_change_nothing(algorithm, parts, min_count):
    parts = by_rank(parts)
    baskets = [basket for part in parts for basket in part]
    found, _ = mined(baskets, in_these_chunks(parts), min_count=min_count, algorithm=algorithm)
    assert found == oracle.itemsets(baskets, min_count)


def test_a_sample_that_misleads_costs_more_passes():
    parts = by_rank([[[6, 7, 8]] * 6, [range(6)] * 10])
    options = {"min_count": 10, "algorithm": "sampling"}
    found, result = mined(parts[0] + parts[1], in_these_chunks(parts), **options)
    assert found == oracle.itemsets(parts[0] + parts[1], 10)
    made = [level.passes for level in result.itemsets.levels]
    assert made[5] == made[2] + 3


@in_chunks
def test_a_wide_basket_does_not_explode_in_a_small_chunk(algorithm):
    # At a share of 1, the chunk that gets the wide basket has 2^40 itemsets.
    baskets = [range(40), *([item] for item in range(40)), *[[1, 2, 3, 4]] * 3]
    pieces = {"sample": 0.25} if algorithm == "sampling" else {"chunks": 4}
    for first in range(4):
        shifted = [[]] * first + baskets
        result = mine(shifted, min_count=2, algorithm=algorithm, **pieces)
        assert len(itemsets_of(result)) == 40 + 11
        assert itemsets_of(result)[1, 2, 3, 4] == 4


def test_data_sorted_by_season_gives_chunks_that_are_alike():
    # A chunk of just one season would find every subset of its 30 items frequent.
    baskets = [range(30 * season, 30 * season + 30) for season in range(8) for _ in range(200)]
    baskets += [[item] for item in range(240) for _ in range(200)]
    result = mine(baskets, min_count=400, algorithm="son", chunks=8)
    assert [(level.size, level.frequent) for level in result.levels] == [(1, 240)]


@in_chunks
def test_candidates_and_pairs_go_in_batches(con, algorithm):
    baskets = random_baskets(6, 400, 16, 7)
    result = mine(baskets, min_count=6, algorithm=algorithm, db=con, memory_limit="100B")
    assert itemsets_of(result) == oracle.itemsets(baskets, 6)


@pytest.mark.parametrize("keep", ["all", "closed"])
@pytest.mark.parallel
def test_a_result_too_large_for_memory_is_stored_in_portions(con, keep):
    baskets = random_baskets(7, 500, 30, 8)
    options = {"min_count": 2, "algorithm": "fpgrowth", "keep": keep, "db": con}
    expected = itemsets_of(mine(baskets, **options))
    assert itemsets_of(mine(baskets, memory_limit="1KB", **options)) == expected


@every_method
def test_an_explosion_is_refused(method):
    with pytest.raises(sqlmine.TooManyPatterns, match=r"20,000,000 itemsets reach a count of 50"):
        mine([range(40)] * 500, min_count=50, **method)


@every_method
def test_closed_sets_are_found_where_all_would_be_too_many(method):
    result = mine([range(40)] * 200 + [range(5)] * 9, min_count=50, keep="closed", **method)
    assert itemsets_of(result) == {tuple(range(40)): 200, tuple(range(5)): 209}


def test_levels_show_what_each_method_saved():
    baskets = random_baskets(8, 8000, 300, 6, bundles=8) + [range(20, 28)] * 200
    levels = {
        name: mine(baskets, min_count=100, algorithm=name).levels for name in ["apriori", *METHODS]
    }
    every_pair = levels["apriori"][1].candidates
    assert levels["pcy"][1].candidates == every_pair
    assert levels["pcy"][1].frequent < every_pair - levels["pcy"][1].pruned < every_pair / 2
    assert levels["son"][1].candidates < every_pair / 10
    for name, most in [("son", 2), ("sampling", 4), ("dic", 5)]:
        assert levels[name][7].passes <= most


def test_an_estimate_is_close_and_marked():
    baskets = random_baskets(9, 20_000, 8, 5)
    exact = rules_of(shared.rules(lines(baskets), **COLUMNS, min_count=1000))
    options = {"min_count": 1000, "algorithm": "sampling", "verify": False, "sample": 0.3}
    result = shared.rules(lines(baskets), **COLUMNS, **options)
    estimated = rules_of(result)
    sure = [rule for rule, row in exact.items() if row["count"] > 1200 and row["confidence"] > 0.13]
    assert len(sure) > 20
    for rule in sure:
        for column in ("count", "f00", "support", "confidence"):
            assert estimated[rule][column] == pytest.approx(exact[rule][column], rel=0.2)
    assert any(estimated[rule]["count"] != exact[rule]["count"] for rule in sure)
    assert min(row["count"] for row in estimated.values()) >= 1000
    assert set(result.rules.select("f11 + f10 + f01 + f00").fetchall()) == {(20_000,)}
    for table in (result.rules, result.itemsets, result.items):
        assert set(table.select("is_estimate").fetchall()) == {(True,)}
    assert (result.run.basket_count, result.run.algorithm) == (20_000, "sampling")
    reversed_rows = lines(baskets).sort_by([("basket", "descending")])
    assert rules_of(shared.rules(reversed_rows, **COLUMNS, **options)) == estimated


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"verify": False}, "`algorithm` sampling"),
        ({"chunks": 2}, "son or dic"),
        ({"algorithm": "son", "chunks": 10**9}, "at most 1,000"),
        ({"algorithm": "sampling", "verify": False, "customer": "item"}, "distinct customers"),
        ({"algorithm": "sampling", "verify": False, "by": "item"}, "small segment"),
        ({"algorithm": "sampling", "sample": 1e-9}, "at least 0.001"),
    ],
    ids=str,
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(sqlmine.InputError, match=message):
        mine(["ab"], **options)


def test_chunks_that_cannot_be_written_leave_the_old_results(con, tmp_path):
    options = {"db": con, "into": "shop", "min_count": 20, "algorithm": "son"}
    before = itemsets_of(mine(random_baskets(1, 300, 8, 5), **options))
    con.execute(f"set temp_directory = '{tmp_path}/gone/spills'")
    with pytest.raises(sqlmine.WarehouseError, match=r"Cannot keep the chunks in .*gone"):
        mine(random_baskets(2, 300, 8, 5), **options, memory_limit="1KB")
    stored = con.sql("select items, count from shop_itemsets").fetchall()
    assert {tuple(items): count for items, count in stored} == before
