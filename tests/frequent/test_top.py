"""`top`: the collector, the search by trials, and segments that are each mined as if alone."""

from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqlmine.thresholds import TopK, Trial, search
from tests import oracle_options as oracle
from tests import shared
from tests.support import COLUMNS, every_miner, random_baskets

counts = st.lists(st.integers(1, 30), max_size=60)


def lowest(found, floor, top):
    return next(n for n in range(floor, 99) if sum(count >= n for count in found) <= top)


def histogram(segments):
    return [(n, *each) for n, found in enumerate(segments, 1) for each in Counter(found).items()]


@given(st.lists(st.tuples(counts, counts), min_size=1, max_size=4), st.integers(1, 20))
def test_the_collector_finds_each_segments_threshold(batches, top):
    collector = TopK([2, 5], top)
    for batch in batches:
        collector.add(histogram(batch), keep=False)
        collector.add(histogram(batch))
    every = [[count for batch in batches for count in batch[place]] for place in (0, 1)]
    assert collector.min_counts == [lowest(every[0], 2, top), lowest(every[1], 5, top)]


@given(counts, counts, st.integers(1, 20), st.sampled_from([None, [40, 9]]), st.integers(0, 10**5))
def test_the_search_counts_only_what_is_wanted(first, second, top, guess, unwanted):
    def mine(min_counts, width):
        collector = TopK(min_counts, width)
        collector.add([*histogram([first, second]), (1, 12, unwanted)])
        return Trial(None, collector.min_counts, histogram([first, second]))

    _, found = search(mine, [2, 5], top, 10**6, guess)
    assert found == [lowest(first, 2, top), lowest(second, 5, top)]


def by_store(stores, **options):
    """Each store's threshold and itemsets."""
    rows = [
        {"store": store, "basket": key, "item": item}
        for store, baskets in enumerate(stores)
        for key, basket in enumerate(baskets)
        for item in basket
    ]
    result = shared.itemsets(pa.Table.from_pylist(rows), **COLUMNS, by="store", **options)
    found = [{} for _ in stores]
    for store, items, count in result.itemsets.select("store, items, count").fetchall():
        found[store][tuple(items)] = count
    return [n for (n,) in result.segments.order("store").select("min_count").fetchall()], found


@every_miner
@pytest.mark.parametrize(
    "options", [{}, {"include": [0, 1]}, {"keep": "closed"}, {"keep": "maximal"}], ids=str
)
def test_each_segment_is_as_if_alone(miner, options):
    stores = [[[0], *(b for b in random_baskets(n, 40 * n, 9, 7) if b)] for n in (1, 3, 8)]
    min_counts, found = by_store(stores, top=25, **options, **miner)
    assert min_counts == [oracle.top_count(baskets, 25, **options) for baskets in stores]
    assert found == [
        oracle.itemsets(*each, **options) for each in zip(stores, min_counts, strict=True)
    ]


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [(algorithm, {}) for algorithm in ("auto", "apriori", "fpgrowth", "son", "dic", "sampling")]
    + [(algorithm, {"include": [0]}) for algorithm in ("apriori", "fpgrowth")],
    ids=str,
)
def test_two_equal_wide_orders_spoil_no_other_segment(algorithm, options):
    usual = [basket for basket in random_baskets(1, 300, 9, 6) if basket]
    min_counts, found = by_store([usual, [range(30)] * 2], algorithm=algorithm, **options)
    assert min_counts == [10, 3]
    assert found == [oracle.itemsets(usual, 10, **options), {}]


def test_one_segments_many_maximal_sets_spoil_no_other():
    # Any n of the first 22 baskets share a maximal set: 646,646 at the floor of 10, 231 at 20.
    dense = [[item for item in range(22) if item != n] for n in range(22)] + [[30, 31]] * 160
    usual = [basket for basket in random_baskets(1, 60, 9, 6) if basket]
    min_counts, found = by_store([dense, usual], keep="maximal", top=50, algorithm="fpgrowth")
    assert min_counts == [21, oracle.top_count(usual, 50, keep="maximal")]
    assert found[0] == {(item,): 21 for item in range(22)} | {(30, 31): 160}
    assert found[1] == oracle.itemsets(usual, min_counts[1], keep="maximal")
