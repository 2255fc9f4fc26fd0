"""The baseline's columns and the shortlist, against brute force."""

import random
from fractions import Fraction

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests import oracle_options, shared
from tests.oracle_baseline import Shop
from tests.support import COLUMNS, close, random_baskets, records, rules_of

NEW = ["baseline_count", "adjusted_lift", "baseline_p_value"]
COUNTERS = pytest.mark.parametrize("algorithm", ["apriori", "fpgrowth"])
CATEGORIES = {0: "x", 1: "x", 2: "x", 3: "y", 4: "y", 5: "x", 6: "z"}
TAXONOMY = pa.table({"item": list(CATEGORIES), "kind": list(CATEGORIES.values())})


def source(baskets, **columns):
    """Lines, with some columns that have a value for each basket."""
    rows = [(key, item) for key, basket in enumerate(baskets) for item in basket or [None]]
    table = {"basket": [key for key, _ in rows], "item": pa.array([i for _, i in rows], "int64")}
    return pa.table(table | {k: [values[key] for key, _ in rows] for k, values in columns.items()})


def draw_columns(seed, count):
    draw = random.Random(seed)
    return {
        "store": [draw.choice("ab") for _ in range(count)],
        "month": [draw.choice([1, 2, None]) for _ in range(count)],
        "who": [draw.choice([None, 1, 1, *range(2, 2 + count // 6)]) for _ in range(count)],
    }


def with_categories(baskets):
    """The baskets with their categories, as text, and each category's products."""
    products = {
        f"kind={kind}": {str(item) for item in CATEGORIES if CATEGORIES[item] == kind}
        for kind in CATEGORIES.values()
    }
    texts = [set(map(str, basket)) for basket in baskets]
    return [b | {kind for kind, own in products.items() if own & b} for b in texts], products


def assert_columns(rows, shop, sides=("antecedent", "consequent"), lower=False):
    for row in rows:
        expected = shop.columns(*(row[side] for side in sides), row, lower)
        assert {column: row[column] for column in NEW} == close(expected), row


@COUNTERS
@settings(max_examples=settings().max_examples // 2)
@given(
    seed=st.integers(0, 999),
    width=st.sampled_from([2, 4, 9]),
    uses=st.sets(st.sampled_from(["within", "customer", "by", "taxonomy", "exclude"])),
)
def test_the_columns_agree_with_brute_force(algorithm, seed, width, uses):
    baskets = random_baskets(seed, 150, 8, width)
    columns = draw_columns(seed, len(baskets))
    given = {"within": "month", "customer": "who", "by": "store", "taxonomy": TAXONOMY}
    options = {name: value for name, value in (given | {"exclude": 1}).items() if name in uses}
    result = shared.rules(
        source(baskets, **columns),
        **COLUMNS,
        min_count=2,
        measures="p_value",
        algorithm=algorithm,
        **options,
    )
    baskets, products = [set(basket) - {options.get("exclude")} for basket in baskets], {}
    if "taxonomy" in uses:
        baskets, products = with_categories(baskets)
    rows = records(result.rules)
    for store in "ab" if "by" in uses else [None]:
        own = [i for i in range(len(baskets)) if store in (None, columns["store"][i])]
        shop = Shop(
            [baskets[i] for i in own],
            [columns["month"][i] for i in own] if "within" in uses else None,
            [columns["who"][i] for i in own] if "customer" in uses else None,
            products,
        )
        theirs = [row for row in rows if row.get("store") == store]
        assert_columns(random.Random(seed).sample(theirs, min(len(theirs), 40)), shop)


def test_compiled_code_gives_the_very_rows_of_sql_however_little_fits(con):
    baskets = random_baskets(1, 2500, 8, 12, bundles=2)
    lines = source(baskets, **draw_columns(1, len(baskets)))
    options = {"within": "month", "customer": "who", "by": "store", "taxonomy": TAXONOMY}
    options |= {"min_count": 25, "max_size": 3, "columns": ["rule_id", *NEW], **COLUMNS}

    def rows(**more):
        return sorted(sqlmine.rules(lines, db=con, **options, **more).rules.fetchall())

    in_sql = rows(algorithm="apriori")
    assert len(in_sql) > 500
    assert rows(algorithm="fpgrowth") == in_sql
    # On a caller's connection the limit binds sqlmine alone: here, to several parts and batches.
    assert rows(algorithm="fpgrowth", memory_limit="300kB") == in_sql


def test_compiled_code_gives_the_very_rows_of_sql_for_several_blocks_of_baskets(con):
    con.execute("""
        create table lines as
        select basket, item, basket // 7 as who from range(200000) b(basket), range(4) i(item)
        where hash(basket, item) % 8 < 1 + basket % 2 * 4
    """)
    options = {"customer": "who", "max_size": 2, "columns": ["rule_id", *NEW], **COLUMNS}
    in_sql, compiled = (
        sorted(sqlmine.rules("lines", db=con, algorithm=algorithm, **options).rules.fetchall())
        for algorithm in ("apriori", "fpgrowth")
    )
    assert compiled == in_sql != []


@COUNTERS
@pytest.mark.parametrize("max_size", [2, 3])
def test_negative_pairs_agree_with_brute_force(algorithm, max_size):
    baskets = [set(basket) for basket in random_baskets(3, 400, 8, 4)]
    columns = draw_columns(3, len(baskets))
    result = shared.negative(
        source(baskets, **columns),
        **COLUMNS,
        within="store",
        top=60,
        max_size=max_size,
        algorithm=algorithm,
    )
    rows = records(result.negative_pairs)
    assert (
        len(rows) == len(oracle_options.negative_pairs(baskets, result.run.min_count, max_size)) > 2
    )
    shop = Shop(baskets, columns["store"], for_substitutes=True)
    assert_columns(rows, shop, ("items_a", "items_b"), lower=True)
    assert all(r["max_p_value"] == max(r["p_value"], r["baseline_p_value"]) for r in rows)


@pytest.mark.parametrize("uses", [{}, {"within": "store", "customer": "who"}], ids=str)
def test_the_shortlist_agrees_with_brute_force(uses):
    baskets = random_baskets(2, 1200, 20, 8, bundles=4)
    columns = draw_columns(2, len(baskets))
    options = {"min_count": 35, "max_size": 3}
    shop = Shop(baskets, *(columns.get(uses.get(option)) for option in ("within", "customer")))
    expected = shop.shortlist(**options)
    assert shop.by_width
    assert {len(left) for left, _ in expected} == {1, 2}
    for algorithm in ("apriori", "fpgrowth"):
        given = COLUMNS | options | uses | {"algorithm": algorithm}
        result = shared.rules(source(baskets, **columns), **given)
        assert list(rules_of(result, "top_rules")) == expected


def test_the_shortlist_looks_past_thousands_of_rules_that_add_nothing(con):
    draw = random.Random(0)
    padded = [list(range(9))] * 400  # Its 2,223 longer rules outrank all of the triple's.
    triple = [[20, 21, 22]] * 40 + [[20, 30, 31], [21, 30, 31], [22, 30, 31]] * 100
    triple += [[20, 21, 32], [21, 22, 32], [20, 22, 32]] * 5
    baskets = padded + triple + [draw.sample(range(40, 900), 9 - n % 7) for n in range(4000)]
    lines = source(baskets * 2, store=[key // len(baskets) for key in range(2 * len(baskets))])
    result = sqlmine.rules(lines, db=con, **COLUMNS, min_count=40, max_consequent=1, by="store")
    longer = result.top_rules.filter("size > 2").select(
        "store, list_sort(antecedent || consequent)"
    )
    assert [store for store, items in longer.fetchall() if items == [20, 21, 22]] == [0, 1]


def test_a_named_item_may_be_shown_more_than_three_times():
    draw = random.Random(0)
    baskets = [[i for i in range(1, 9) if draw.random() < 0.1] for _ in range(3000)]
    baskets = [b + [0] * (draw.random() < (0.7 if b else 0.02)) for b in baskets]
    found = rules_of(
        sqlmine.rules(source(baskets), **COLUMNS, min_count=20, consequent_in=0), "top_rules"
    )
    assert len(found) == 8
    assert list(found) == Shop(baskets).shortlist(20, named=[0])


def test_with_one_stratum_the_baseline_is_plain_chance():
    draw = random.Random(0)
    baskets = [draw.sample(range(9), 3) for _ in range(200)]
    for row in records(shared.rules(source(baskets), **COLUMNS, measures="p_value").rules):
        assert (row["adjusted_lift"], row["baseline_p_value"]) == (row["lift"], row["p_value"])


def test_an_estimate_scales_its_baseline():
    lines = source(random_baskets(4, 3000, 8, 9))
    result = shared.rules(lines, **COLUMNS, min_count=400, verify=False, algorithm="sampling")
    rows = records(result.rules)
    assert rows
    for row in rows:
        assert row["count"] / row["baseline_count"] == pytest.approx(row["adjusted_lift"], rel=0.01)


def test_significance_needs_both_tests_and_having_may_name_the_baseline():
    baskets = random_baskets(6, 500, 12, 10, bundles=1)
    lines, shop = source(baskets), Shop(baskets)
    found = rules_of(sqlmine.rules(lines, **COLUMNS, min_count=30, significance=0.05))
    every = shop.rules(30)
    assert found.keys() == shop.rules(30, Fraction(1, 20)).keys()
    assert 0 < len(found) < sum(rule["p_value"] < 1e-7 for rule in every.values())
    having = {"having": "adjusted_lift > 1.2", "columns": ["antecedent", "consequent"]}
    kept = rules_of(sqlmine.rules(lines, **COLUMNS, min_count=30, **having))
    assert kept.keys() == {sides for sides, rule in every.items() if rule["adjusted_lift"] > 1.2}


def test_columns_computes_no_baseline_unless_it_is_named(con):
    from sqlmine.engine.observer import Observer
    from sqlmine.verbs import VERBS

    class Stages(Observer):
        seen = ()

        def stage(self, title):
            self.seen += (title,)

    def compares(column):
        options = {"db": con, "columns": column, **COLUMNS}
        stages, verb = Stages(), VERBS["rules"]
        verb.execute(source(random_baskets(0, 200, 8, 9)), verb.options.parse(options), stages)
        return "Comparing with baskets that are alike" in stages.seen

    assert [compares("lift"), compares("adjusted_lift")] == [False, True]


def test_within_refuses_a_column_that_varies_in_a_basket():
    lines = pa.table({"basket": [1, 1, 2, 2], "item": list("abab"), "aisle": list("xyxy")})
    with pytest.raises(sqlmine.InputError, match=r'"aisle" is both "x" and "y".*across'):
        sqlmine.rules(lines, **COLUMNS, within="aisle")
    with pytest.raises(sqlmine.InputError, match=r"`within` is no column .* nor an expression"):
        sqlmine.rules(lines, **COLUMNS, within="max(aisle)")
