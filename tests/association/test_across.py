"""`across`, and the value above the baseline."""

import numpy as np
import pyarrow as pa
import pytest

import sqlmine
from tests import oracle, shared
from tests.shops import planted, table, unequal_shop
from tests.support import COLUMNS, every_miner, itemsets_of, lines, random_baskets, records

BASKETS = [basket for basket in random_baskets(0, 300, 9, 6) if basket]
KINDS = {item: None if item > 6 else "abc"[item % 3] for item in range(9)}


def differ(itemset):
    kinds = [KINDS[int(item)] for item in itemset if KINDS[int(item)]]
    return len(set(kinds)) == len(kinds)


def with_kinds():
    source = lines(BASKETS)
    kinds = [KINDS[item] for item in source["item"].to_pylist()]
    kinds[kinds.index("a")] = "b"  # One line is misfiled.
    return source.append_column("kind", [kinds])


@every_miner
def test_a_column_of_the_source(miner):
    found = itemsets_of(
        shared.itemsets(with_kinds(), **COLUMNS, across="kind", min_count=5, **miner)
    )
    every = oracle.itemsets(BASKETS, 5)
    assert found == {itemset: count for itemset, count in every.items() if differ(itemset)} != every


def test_top_counts_what_is_left_and_every_verb_obeys():
    options = {"across": "kind", "top": 20, **COLUMNS}
    result = sqlmine.rules(with_kinds(), **options)
    left = [n for s, n in oracle.itemsets(BASKETS, 1, min_size=2).items() if differ(s)]
    assert result.run.min_count == sorted(left)[-21] + 1
    pairs = sqlmine.negative(with_kinds(), **options).negative_pairs.select("items_a || items_b")
    patterns = result.rules.select("antecedent || consequent").fetchall() + pairs.fetchall()
    assert len(patterns) > 20
    assert all(differ(items) for (items,) in patterns)


def test_a_column_of_the_taxonomy():
    taxonomy = pa.table({"item": list(KINDS), "Kind": list(KINDS.values())})
    options = {"taxonomy": taxonomy, "min_count": 5, **COLUMNS}
    every = itemsets_of(sqlmine.itemsets(lines(BASKETS), **options))
    assert itemsets_of(sqlmine.itemsets(lines(BASKETS), across="kind", **options)) == {
        itemset: count for itemset, count in every.items() if differ(filter(str.isdigit, itemset))
    }
    with pytest.raises(sqlmine.InputError, match='no values of "brand" in the taxonomy or the'):
        sqlmine.itemsets(lines(BASKETS), across="brand", **options)


def test_a_column_of_the_baskets_is_refused():
    source = table(unequal_shop(0, 300), store=np.arange(300) % 3)
    with pytest.raises(sqlmine.InputError, match=r'"store" varies within an item.*by'):
        sqlmine.itemsets(source, **COLUMNS, across="store")


def test_bundles_can_be_listed_once_each_by_their_value_above_the_baseline():
    basket, item = planted(planted(unequal_shop(0), [(50, 51)], 0, 0.1), [(52, 53)], 1, 0.03)
    source = table((basket, item)).append_column("price", [np.where(item == 52, 100, 1)])
    options = {"value": "price", "top": 1500, **COLUMNS}

    def bundles(result):
        return [sorted(r["antecedent"] + r["consequent"]) for r in records(result.top_rules)]

    assert bundles(shared.rules(source, **options)) == [[50, 51], [52, 53]]
    result = shared.rules(source, rank_by="value", **options)
    assert bundles(result) == [[52, 53], [50, 51]]
    for row in records(result.rules):
        each = row["value"] / row["count"]
        assert row["excess_value"] == pytest.approx(each * (row["count"] - row["baseline_count"]))
    alone = shared.rules(source, columns="excess_value", **options).rules
    assert sorted(alone.fetchall()) == sorted(result.rules.select("excess_value").fetchall())
    with pytest.raises(sqlmine.InputError, match=r"rank_by.* needs .*value"):
        shared.rules(source, rank_by="value", **COLUMNS)
