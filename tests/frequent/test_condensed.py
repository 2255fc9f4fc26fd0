import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from tests import oracle_options as oracle
from tests import shared
from tests.support import COLUMNS, every_miner, itemsets_of, lines, random_baskets, small_baskets

both_kinds = pytest.mark.parametrize("keep", ["closed", "maximal"])
both_miners = pytest.mark.parametrize("algorithm", ["apriori", "fpgrowth"])


def mine(baskets, **options):
    return shared.itemsets(lines(baskets), **COLUMNS, **options)


@both_miners
@both_kinds
@given(small_baskets(), st.integers(1, 5), st.sampled_from([{}, {"max_size": 2}, {"min_size": 3}]))
def test_agrees_with_brute_force(algorithm, keep, baskets, min_count, sizes):
    result = mine(
        baskets,
        min_count=min_count,
        keep=keep,
        algorithm=algorithm,
        columns=["items", "count"],
        **sizes,
    )
    assert itemsets_of(result) == oracle.itemsets(baskets, min_count, keep=keep, **sizes)


@both_miners
@both_kinds
@pytest.mark.parametrize(("items", "width", "min_count"), [(150, 7, 2), (12, 14, 20), (40, 8, 1)])
@pytest.mark.parallel
def test_agrees_on_baskets_that_fill_many_words(algorithm, keep, items, width, min_count):
    baskets = random_baskets(items, 1000, items, width, bundles=5)
    options = {"keep": keep, "algorithm": algorithm, "columns": ["items", "count"]}
    expected = oracle.itemsets(baskets, min_count, keep=keep)
    assert itemsets_of(mine(baskets, min_count=min_count, **options)) == expected


@every_miner
@both_kinds
@pytest.mark.parametrize("threshold", [{"min_count": 1}, {}], ids=str)
def test_a_wide_basket_is_one_itemset(miner, keep, threshold):
    result = mine([range(80)] * 2, keep=keep, **threshold, **miner)
    assert itemsets_of(result) == {tuple(range(80)): 2}
    assert result.run.row_counts["items"] == 80


@both_miners
def test_max_patterns_counts_what_is_kept(algorithm):
    options = {"min_count": 1, "keep": "closed", "algorithm": algorithm}
    assert len(itemsets_of(mine(["abcdef", "ab", "a"], max_patterns=3, **options))) == 3
    with pytest.raises(sqlmine.TooManyPatterns):
        mine(["abcdef", "ab", "a"], max_patterns=2, **options)


@both_miners
@pytest.mark.parametrize("keep", ["all", "closed", "maximal"])
def test_top_is_right_where_it_takes_trials(algorithm, keep):
    baskets, options = random_baskets(2, 300, 14, 12), {"keep": keep, "min_size": 3}
    min_count = mine(baskets, top=20, algorithm=algorithm, **options).run.min_count
    assert min_count == oracle.top_count(baskets, 20, **options) > 10


def test_top_does_not_list_the_billions_of_closed_sets_at_its_floor():
    draw = random.Random(0)
    baskets = [[item for item in range(2000) if draw.random() < 0.7] for _ in range(30)]
    options = {"keep": "closed", "algorithm": "fpgrowth", "columns": "count", "min_size": 2}
    run = mine(baskets, **options).run
    assert run.row_counts["itemsets"] <= 10_000
    assert mine(baskets, min_count=run.min_count - 1, **options).run.row_counts["itemsets"] > 10_000
