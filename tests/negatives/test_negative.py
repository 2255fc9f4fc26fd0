from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from tests import oracle_options as oracle
from tests import shared
from tests.support import COLUMNS, close, lines, random_baskets, records, small_baskets, unique

FURTHER = list(oracle.further(1, 1, 1, 1))


def mine(baskets, **options):
    return shared.negative(lines(baskets), **COLUMNS, **options)


def keyed(relation, *columns):
    return unique((tuple(tuple(row[c]) for c in columns), row) for row in records(relation))


def assert_rows(found, expected):
    assert found.keys() == expected.keys()
    for key, row in expected.items():
        assert {column: found[key][column] for column in row} == close(row), key


def assert_agrees(tables, baskets, min_count, **limits):
    itemsets, rules, pairs = tables
    expected = oracle.negative_itemsets(baskets, min_count, **limits)
    assert {k: row["count"] for k, row in keyed(itemsets, "present", "absent").items()} == expected
    sides = ("antecedent", "antecedent_absent", "consequent", "consequent_absent")
    assert_rows(
        keyed(rules, *sides), oracle.negative_rules(baskets, min_count, Fraction(1, 2), **limits)
    )
    expected = oracle.negative_pairs(baskets, min_count, limits.get("max_size", 2))
    assert_rows(keyed(pairs, "items_a", "items_b"), expected)


def tables_of(result):
    return result.negative_itemsets, result.negative_rules, result.negative_pairs


@given(
    st.sampled_from(["apriori", "fpgrowth"]),
    small_baskets("abcde"),
    st.integers(1, 4),
    st.fixed_dictionaries(
        {}, optional={"max_absent": st.integers(2, 3), "max_size": st.integers(2, 4)}
    ),
)
def test_agrees_with_brute_force(algorithm, baskets, min_count, limits):
    options = {"min_confidence": 0.5, "measures": FURTHER, "algorithm": algorithm}
    result = mine(baskets, min_count=min_count, **options, **limits)
    assert_agrees(tables_of(result), baskets, min_count, **limits)


def test_segments_agree_with_brute_force():
    stores = {store: random_baskets(store, 150 * store, 5, 4) for store in (1, 2)}
    frame = pd.concat(lines(b).to_pandas().assign(store=store) for store, b in stores.items())
    options = {"min_support": 0.1, "min_confidence": 0.5, "max_absent": 2, "measures": FURTHER}
    result = shared.negative(frame.astype({"item": "Int64"}), **COLUMNS, by="store", **options)
    for store, baskets in stores.items():
        tables = [table.filter(f"store = {store}") for table in tables_of(result)]
        assert_agrees(tables, baskets, 15 * store, max_absent=2)


def test_items_may_be_named_present_or_absent():
    baskets = random_baskets(3, 200, 5, 4)
    sides = ("antecedent", "antecedent_absent", "consequent", "consequent_absent")
    every = keyed(mine(baskets, min_count=9).negative_rules, *sides)
    found = keyed(mine(baskets, min_count=9, include=1, consequent_in=[2]).negative_rules, *sides)
    assert (
        found
        == {k: rule for k, rule in every.items() if 1 in k[0] + k[1] and k[2] + k[3] == (2,)}
        != {}
    )


def test_no_pattern_names_an_item_and_its_ancestor():
    taxonomy = "select 'a' as item, 'x' as kind union all select 'b', 'x'"
    result = mine(["a", "b", "c"], min_count=1, taxonomy=taxonomy, max_absent=2)
    named = [
        {*present, *absent}
        for present, absent in keyed(result.negative_itemsets, "present", "absent")
    ]
    assert {"kind=x", "c"} in named
    assert not any("kind=x" in items and items & {"a", "b"} for items in named)


def test_substitutes_that_never_meet_come_first_without_a_threshold():
    baskets = [["cola", "crisps"]] * 60 + [["own cola", "crisps"]] * 50 + [["tea"]] * 5
    result = mine(baskets, significance=0.05)
    (pair,) = records(result.negative_pairs)
    assert (pair["label_a"], pair["label_b"], pair["count"]) == ("cola", "own cola", 0)
    assert list(result.tables) == ["negative_pairs"]
    assert "Only the pairs were written" in " ".join(result.run.notes)


def test_tables_larger_than_memory_are_written():
    # Each of 400 items is in 5 of 2,000 baskets, and alone there: a -> not b, for every a and b.
    source = (
        "select i as basket, repeat('a long name ', 25) || i % 400 as item from range(2000) t(i)"
    )
    options = {"min_count": 5, "max_size": 2, "memory_limit": "100MB", "threads": 2}
    result = sqlmine.negative(source, **COLUMNS, algorithm="apriori", **options)
    assert result.run.row_counts["negative_rules"] == 400 * 399
    assert result.run.row_counts["negative_itemsets"] == 400 * 400


def test_an_explosion_is_refused():
    baskets = [[key, key + 1] for key in range(5000)]
    with pytest.raises(sqlmine.TooManyPatterns, match="negative itemsets"):
        mine(baskets, min_count=1)


def test_a_rule_filter_without_rules_is_refused():
    with pytest.raises(sqlmine.InputError, match=r"`min_lift`.*`min_support`"):
        mine(["a", "b"], min_lift=2)
