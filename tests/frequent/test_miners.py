"""Every miner meets the one oracle."""

import math
import random
from collections import Counter
from fractions import Fraction

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from tests import oracle, oracle_options, shared
from tests.support import (
    COLUMNS,
    close,
    every_miner,
    itemsets_of,
    lines,
    random_baskets,
    records,
    small_baskets,
)

PLAIN = {"columns": ["items", "count"]}
sizes = st.sampled_from([(None, None), (None, 1), (None, 2), (None, 3), (2, None), (3, 4)])


def mine(baskets, **options):
    return shared.itemsets(lines(baskets), **COLUMNS, **options)


@every_miner
@given(baskets=small_baskets(), min_count=st.integers(1, 6), sizes=sizes)
def test_agrees_with_brute_force(miner, baskets, min_count, sizes):
    result = mine(
        baskets, min_count=min_count, min_size=sizes[0], max_size=sizes[1], **miner, **PLAIN
    )
    assert itemsets_of(result) == oracle.itemsets(baskets, min_count, *sizes)
    assert result.run.basket_count == len(baskets)


@every_miner
@pytest.mark.parametrize(
    ("count", "items", "width", "min_count"),
    [(3000, 400, 7, 2), (3000, 12, 12, 30), (700, 60, 9, 1), (20000, 2000, 5, 3)],
    ids=["sparse", "dense", "count of one", "many items"],
)
@pytest.mark.parallel
def test_agrees_on_baskets_that_fill_many_words(miner, count, items, width, min_count):
    baskets = random_baskets(count, count, items, width, bundles=5)
    expected = oracle.itemsets(baskets, min_count)
    for columns in (["items", "count"], ["items", "count", "label"]):  # As their own codes, or not.
        assert itemsets_of(mine(baskets, min_count=min_count, columns=columns, **miner)) == expected


@every_miner
def test_every_column(miner):
    baskets = random_baskets(2, 200, 10, 6)
    count = oracle.counts(baskets)
    result = mine(baskets, min_count=4, **miner)
    for row in records(result.itemsets):
        items = tuple(row["items"])
        alone = [count[item,] for item in items]
        assert row == close(
            {
                "itemset_id": oracle.itemset_id(items),
                "items": sorted(items),
                "label": ", ".join(map(str, items)),
                "size": len(items),
                "count": count[items],
                "support": Fraction(count[items], 200),
                "all_confidence": Fraction(count[items], max(alone)),
                "support_ratio": Fraction(min(alone), max(alone)),
            }
        )
    assert sorted(result.items.fetchall()) == [
        (item, str(item), count[item,], count[item,] / 200) for item in range(10)
    ]


@every_miner
@given(baskets=small_baskets(), top=st.integers(1, 40), sizes=sizes)
def test_top_picks_the_smallest_threshold_that_fits(miner, baskets, top, sizes):
    options = {"top": top, "min_size": sizes[0], "max_size": sizes[1], **miner, **PLAIN}
    min_count = oracle.top_count(baskets, top, *sizes)
    if min_count > 2 and not oracle.itemsets(baskets, min_count, max(2, sizes[0] or 2), sizes[1]):
        with pytest.raises(sqlmine.InputError, match=r"tie.*max_size"):
            mine(baskets, **options)
        return
    result = mine(baskets, **options)
    assert result.run.min_count == min_count
    assert itemsets_of(result) == oracle.itemsets(baskets, min_count, *sizes)


@every_miner
@pytest.mark.parametrize(("top", "min_size"), [(None, None), (300, None), (50, 4)])
@pytest.mark.parallel
def test_top_on_larger_data(miner, top, min_size):
    baskets = random_baskets(3, 4000, 30, 9, bundles=6)
    min_count = oracle.top_count(baskets, top or 10_000, min_size)
    result = mine(baskets, top=top, min_size=min_size, **miner, **PLAIN)
    assert result.run.min_count == min_count >= 10
    assert itemsets_of(result) == oracle.itemsets(baskets, min_count, min_size)


@every_miner
def test_one_basket_gives_all_its_subsets(miner):
    assert mine([range(11)], min_count=1, **miner).run.row_counts["itemsets"] == 2047


@every_miner
def test_a_wide_basket_is_fine_under_max_size(miner):
    result = mine([range(150)], min_count=1, max_size=3, columns="count", **miner)
    assert result.run.row_counts["itemsets"] == sum(math.comb(150, k) for k in (1, 2, 3))


@pytest.mark.parametrize("algorithm", ["auto", "apriori", "fpgrowth"])
@pytest.mark.parametrize("width", [40, 20_000])
def test_an_explosion_is_refused(algorithm, width):
    with pytest.raises(sqlmine.TooManyPatterns, match=r"20,000,000 itemsets.*`top`.*`max_size`"):
        mine([range(width)], min_count=1, algorithm=algorithm)


@every_miner
def test_max_patterns_counts_the_rows_written(miner):
    assert mine(["abcd"], min_count=1, max_patterns=15, **miner).run.row_counts["itemsets"] == 15
    assert len(itemsets_of(mine(["abcd"], min_count=1, min_size=3, max_patterns=5, **miner))) == 5
    with pytest.raises(sqlmine.TooManyPatterns):
        mine(["abcd"], min_count=1, max_patterns=14, **miner)


@every_miner
def test_row_order_and_threads_change_nothing(miner):
    table = lines(random_baskets(4, 500, 20, 6))
    shuffled = table.take(random.Random(0).sample(range(len(table)), len(table)))
    first = shared.itemsets(table, **COLUMNS, min_count=3, algorithm="apriori", threads=1)
    second = shared.itemsets(shuffled, **COLUMNS, min_count=3, threads=3, **miner)
    assert sorted(first.itemsets.fetchall()) == sorted(second.itemsets.fetchall())


def test_levels_show_the_join_and_the_pruning():
    # ab, ac and ad share a prefix, but of their partners only bc is frequent.
    baskets = ["abc", "abc", "ad", "ad", *["b", "c", "d"] * 4]
    levels = mine(baskets, min_count=2, algorithm="apriori").levels
    assert [(level.size, level.candidates, level.pruned, level.frequent) for level in levels] == [
        (1, 4, 0, 4),
        (2, 6, 0, 4),
        (3, 3, 2, 1),
    ]


@every_miner
def test_an_item_with_its_ancestor_is_pruned_while_mining(miner):
    kinds = dict(zip("abcdef", "xxyyzz", strict=True))
    ancestors = {item: [f"kind={kind}"] for item, kind in kinds.items()}
    baskets = ["abcdef", "abcdef", "ace", "bd"]
    taxonomy = pa.table({"item": list(kinds), "kind": list(kinds.values())})
    levels = mine(baskets, min_count=2, taxonomy=taxonomy, **miner).levels
    extended = oracle_options.prepared(baskets, ancestors)
    permitted = Counter(map(len, oracle_options.itemsets(extended, 2, taxonomy=ancestors)))
    # The levels are the miner's own figures. Filtered afterwards, they would add up to 511.
    assert {level.size: level.frequent for level in levels if level.frequent} == permitted
    if miner["algorithm"] == "apriori":  # No larger candidate with such a pair is even counted.
        assert levels[2].candidates - levels[2].pruned == permitted[3]


@every_miner
@pytest.mark.parametrize("items", [[-1, 0, 2**31 - 1], [5, 2**31]], ids=["32 bits", "more"])
def test_whole_numbers_keep_their_values(miner, items):
    result = mine([items], min_count=1, columns=["items", "count"], **miner)
    assert itemsets_of(result) == oracle.itemsets([items], 1)
