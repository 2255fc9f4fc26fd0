"""The compiled searches and counts, on baskets in memory."""

import itertools
import random

import numpy as np
import pyarrow as pa
import pytest

from sqlmine.frequent.fptree.chunk import Chunk
from sqlmine.frequent.fptree.layout import unbounded
from sqlmine.frequent.fptree.records import unwrapped
from sqlmine.frequent.fptree.search import Search
from sqlmine.frequent.fptree.tree import prefix_tree
from sqlmine.thresholds import TopK
from tests import oracle_options as oracle
from tests.support import random_baskets


def chunk_of(baskets, slots, threads=2):
    pairs = [(key, item) for key, basket in enumerate(baskets) for item in basket]
    return Chunk([tuple(np.array(pairs, np.uint32).T.copy())] if pairs else [], slots, threads)


@pytest.mark.parametrize("in_order", [True, False], ids=["sorted", "shuffled"])
@pytest.mark.parametrize(
    ("count", "items", "width", "used"),
    [(0, 5, 3, 5), (40, 8, 6, 8), (9000, 6, 9, 6), (3000, 60, 12, 12)],
    ids=["empty", "small", "many blocks", "few of the items"],
)
def test_counts_agree_with_brute_force(count, items, width, used, in_order):
    baskets = random_baskets(count, count, items, width)
    sets = [s for size in range(1, 6) for s in itertools.combinations(range(used), size)]
    sets = random.Random(0).sample(sets, min(len(sets), 300))
    if in_order:
        sets.sort(key=lambda each: each[::-1])
    held = [set(basket) for basket in baskets]
    counted = chunk_of(baskets, items).count(pa.array(sets, pa.list_(pa.int32())))
    assert counted.tolist() == [sum(map(set(each).issubset, held)) for each in sets]


def test_mining_agrees_with_brute_force():
    baskets = random_baskets(1, 300, 10, 7)
    found = chunk_of(baskets, 10).mine(unbounded(10, 3, 4), most=10**6)
    assert as_dict(found) == oracle.itemsets(baskets, 3, max_size=4)


def as_dict(table):
    return {tuple(row["items"]): row["count"] for row in table.to_pylist()}


def searched(keep, baskets, end, min_count, threads):
    """With so little room that the search must enlarge it."""
    bounds, codes = unbounded(end, min_count, 63), np.arange(end, dtype=np.int32)
    search = Search(bounds, TopK([min_count], None), lambda sizes: None, threads, keep, room=1)
    search.grow(prefix_tree(chunk_of(baskets, end).lines, end, threads), range(end))
    search.sizes()
    return as_dict(next(search.portions(codes)))


@pytest.mark.parametrize("keep", ["all", "closed", "maximal"])
@pytest.mark.parametrize(("items", "min_count", "threads"), [(300, 2, 5), (12, 5, 1)])
def test_a_search_enlarges_its_memory_when_it_runs_out(keep, items, min_count, threads):
    baskets = random_baskets(1, 800, items, 9, bundles=4)
    found = searched(keep, baskets, items, min_count, threads)
    assert found == oracle.itemsets(baskets, min_count, keep=keep)


def test_offsets_past_32_bits_are_restored():
    offsets = np.arange(9) * (2**30 + 1)
    assert unwrapped(offsets.astype(np.int32)).tolist() == offsets.tolist()
