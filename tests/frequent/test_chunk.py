"""The step that counts given sets."""

import itertools
import random

import numpy as np
import pyarrow as pa
import pytest

from sqlmine.frequent.fpgrowth.chunk import Chunk
from tests import oracle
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
    found = chunk_of(baskets, 10).mine(3, 4, 10**6).to_pylist()
    assert {tuple(r["slots"]): r["count"] for r in found} == oracle.itemsets(baskets, 3, None, 4)
