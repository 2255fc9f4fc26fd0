import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests import oracle, shared
from tests.oracle_baseline import Shop
from tests.support import (
    COLUMNS,
    MINERS,
    close,
    lines,
    random_baskets,
    records,
    rules_of,
    small_baskets,
)

miners = st.sampled_from(list(MINERS.values()))
confidences = st.sampled_from([Fraction(0), Fraction(1, 3), Fraction(1, 2), Fraction(3, 4), 1])
limits = st.fixed_dictionaries(
    {},
    optional={
        "max_consequent": st.integers(1, 3),
        "min_size": st.integers(1, 3),
        "max_size": st.integers(3, 5),
        "cross_support": st.just(Fraction(1, 2)),
    },
)


def mine(baskets, **options):
    return shared.rules(lines(baskets), **COLUMNS, **options)


def assert_agrees(result, expected):
    found = rules_of(result)
    assert found.keys() == expected.keys()
    for sides, rule in expected.items():
        assert found[sides] == close(rule), sides


@settings(max_examples=2 * settings().max_examples)
@given(miners, small_baskets("abcdef"), st.integers(1, 4), confidences, limits)
def test_every_column_agrees_with_brute_force(miner, baskets, min_count, min_confidence, limits):
    options = {"min_count": min_count, "min_confidence": min_confidence, **limits}
    result = mine(baskets, measures="p_value", **options, **miner)
    assert_agrees(result, Shop(baskets).rules(**options))


@pytest.mark.parametrize(
    ("seed", "limits"), [(0, {}), (1, {"max_consequent": 1}), (2, {"max_size": 3})]
)
def test_significance_agrees_with_brute_force(seed, limits):
    baskets = random_baskets(seed, 400, 15, 4, bundles=4)
    options = {"min_count": 4, "significance": Fraction(1, 20), **limits}
    expected = Shop(baskets).rules(**options)
    assert 0 < len(expected) < len(oracle.rules(baskets, 4, **limits))
    assert_agrees(mine(baskets, **options), expected)


def test_a_p_value_exactly_on_the_limit_passes():
    baskets = ["ab"] * 3 + ["cd", "ef", "gh"]  # p = 1/20, and two rules could have been formed.
    assert len(rules_of(mine(baskets, min_count=2, significance=0.1))) == 2
    assert len(rules_of(mine(baskets, min_count=2, significance=0.0999))) == 0


def test_independent_items_seldom_give_a_significant_rule(con):
    def any_rule(seed):
        draw = random.Random(seed)
        shares = [draw.uniform(0.03, 0.4) for _ in range(15)]
        baskets = [[i for i, p in enumerate(shares) if draw.random() < p] for _ in range(800)]
        result = mine(baskets, db=con, min_count=5, significance=0.05, columns="rule_id")
        return result.run.row_counts["rules"] > 0

    assert sum(map(any_rule, range(60))) <= 3


@pytest.mark.parametrize(("seed", "algorithm"), [(0, "apriori"), (1, "fpgrowth")])
def test_the_shortlist_follows_its_recipe(seed, algorithm):
    baskets = random_baskets(seed, 1500, 25, 3, bundles=12)
    result = mine(baskets, min_count=10, algorithm=algorithm)
    shortlist, every = rules_of(result, "top_rules"), rules_of(result)
    assert len(shortlist) > 5
    assert list(shortlist) == Shop(baskets).shortlist(10)
    for rank, (sides, rule) in enumerate(shortlist.items(), 1):
        assert rule == {"rank": rank, **every[sides]}


def test_the_shortlist_stops_at_a_hundred():
    baskets = [[2 * pair, 2 * pair + 1] for pair in range(130) for _ in range(12)]
    assert [row["rank"] for row in records(mine(baskets).top_rules)] == list(range(1, 101))


def test_an_empty_shortlist_is_explained():
    result = mine(["ab", "ab", "a", "b", "c"], min_count=1)
    assert result.run.row_counts["top_rules"] == 0 < result.run.row_counts["rules"]
    assert "No rule stands out from chance" in " ".join(result.run.notes)
    assert "2 of the 3 items appear in a rule." in result.run.notes


def test_redundant_rules_of_one_wide_basket():
    result = mine([range(12)], min_count=1, max_consequent=1)
    totals = result.rules.aggregate("count(*), count(*) filter (where not is_redundant)")
    assert totals.fetchall() == [(24_564, 132)]


def test_rule_items_lists_each_side():
    result = mine(["abc"], min_count=1)
    rule_id = rules_of(result)[("a", "c"), ("b",)]["rule_id"]
    assert sorted(row[1:] for row in result.rule_items.fetchall() if row[0] == rule_id) == [
        ("antecedent", "a", "a"),
        ("antecedent", "c", "c"),
        ("consequent", "b", "b"),
    ]


def test_each_column_can_be_had_alone(con):
    baskets = random_baskets(5, 60, 5, 4)
    whole = mine(baskets, db=con, min_count=3, measures="p_value").rules
    for column in whole.columns:
        result = mine(baskets, db=con, min_count=3, columns=column)
        assert list(result.tables) == ["rules"]
        assert result.rules.columns == [column]
        assert sorted(result.rules.fetchall()) == sorted(whole.select(f'"{column}"').fetchall())


def test_having_may_name_a_measure_that_needs_fishers_test():
    baskets = ["ab"] * 3 + ["cd", "cd", "ce", "de"]
    having = "hyper_confidence > 0.9 and confidence_lower > 0.4"
    columns = ["antecedent", "consequent", "hyper_confidence"]
    found = rules_of(mine(baskets, min_count=1, having=having, columns=columns))
    chance = close({"hyper_confidence": 1 - oracle.p_value(3, 3, 3, 7)})
    assert found == {(("a",), ("b",)): chance, (("b",), ("a",)): chance}


def test_too_many_rules_are_refused():
    assert mine(["abcd"], min_count=1, max_patterns=50).run.row_counts["rules"] == 50
    with pytest.raises(sqlmine.TooManyPatterns, match=r"49 rules.*max_consequent"):
        mine(["abcd"], min_count=1, max_patterns=49)
    with pytest.raises(sqlmine.TooManyPatterns, match="20,000,000 rules"):
        mine([range(17)], min_count=1)


def test_the_limit_counts_only_confident_rules():
    baskets = ["abcde", *"abcde"]  # At confidence 1, no single item is a passing antecedent.
    options = {"min_count": 1, "min_confidence": 1}
    rules = len(oracle.rules(baskets, **options))
    assert mine(baskets, max_patterns=rules, **options).run.row_counts["rules"] == rules
    with pytest.raises(sqlmine.TooManyPatterns):
        mine(baskets, max_patterns=rules - 1, **options)


def test_ids_are_pinned():
    rule = rules_of(mine([["bread", "milk"]], min_count=1))[("bread",), ("milk",)]
    assert str(rule["itemset_id"]) == "371a09a8-b778-c74e-23c3-2c26bb41bb94"
    assert str(rule["rule_id"]) == "4144d5e9-e03b-ea4d-cff8-248704acb82d"


def test_ids_tell_one_item_from_two():
    result = mine([["a, b"], ["a", "b"]], min_count=1)
    ids = [row["itemset_id"] for row in records(result.itemsets) if row["label"] == "a, b"]
    assert len(set(ids)) == 2
