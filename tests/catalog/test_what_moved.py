"""NAME_changes: the counts of rules that only one run has, and `change`."""

import random

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given, settings

import sqlmine
from tests.support import (
    COLUMNS,
    every_miner,
    lines,
    public,
    random_baskets,
    records,
    small_baskets,
)

MEASURES = ("count", "support", "confidence", "lift")
AISLES = {item: f"a{item % 3}" for item in range(12)}


def compare(before, after, earlier=None, **options):
    """The second run's result. `earlier` is options that the first run has instead."""
    options = {**COLUMNS, "into": "x", "changes": True, "db": duckdb.connect()} | options
    sources = [lines(each) if isinstance(each, list) else each for each in (before, after)]
    sqlmine.rules(sources[0], **options | {"changes": None} | (earlier or {}))
    return sqlmine.rules(sources[1], **options)


def brute_force(row, baskets):
    left, right = (set(row[f"{side}_label"].split(", ")) for side in ("antecedent", "consequent"))
    baskets = [set(map(str, basket)) for basket in baskets]
    x, y, both = (sum(items <= each for each in baskets) for items in (left, right, left | right))
    n = len(baskets)
    return [
        both,
        both / n if n else None,
        both / x if x else None,
        both * n / x / y if x * y else None,
    ]


def check_counts(rows, before, after, *, lists_every_itemset=True):
    for row in rows:
        was, now = brute_force(row, before), brute_force(row, after)
        assert [row[f"new_{m}"] for m in MEASURES] == pytest.approx(now), row
        if lists_every_itemset:
            is_known = was[0] >= row["old_min_count"]
            expected = was if is_known else [None] * 4
            assert [row[f"old_{m}"] for m in MEASURES] == pytest.approx(expected), row
        else:
            assert row["old_count"] in (None, was[0])


def moved(result):
    found = result.changes.filter("change is not null")
    return set(found.select("antecedent_label, consequent_label, change").fetchall())


@settings(max_examples=8)
@given(before=small_baskets("abcde"), after=small_baskets("abcd"))
def test_the_counts_equal_brute_force(before, after):
    result = compare(before, after, min_count=2, min_confidence=0.7, allow_empty=True)
    check_counts(records(result.changes), before, after)


def two_periods():
    """Item 11 is no longer sold in the second."""
    return random_baskets(1, 90, 12, 5, bundles=3), random_baskets(2, 70, 11, 5, bundles=3)


@every_miner
def test_by_every_miner(miner):
    rows = records(compare(*two_periods(), min_count=4, min_confidence=0.4, **miner).changes)
    check_counts(rows, *two_periods())
    assert any(row["status"] == "new" and row["old_count"] for row in rows)
    assert {0, 1, 2, 3, 4} <= {row["new_count"] for row in rows if row["status"] == "dropped"}


@pytest.mark.parametrize(
    "options",
    [{"include": "1"}, {"consequent_in": "0"}, {"exclude": "2"}, {"min_size": 3}, {"top": 20}],
    ids=str,
)
def test_under_options_that_narrow_the_search(options):
    threshold = {} if "top" in options else {"min_count": 3}
    rows = records(compare(*two_periods(), **threshold, **options).changes)
    assert "dropped" in {row["status"] for row in rows}
    check_counts(rows, *two_periods(), lists_every_itemset=False)


def test_under_a_taxonomy():
    taxonomy = pa.table({"item": list(AISLES), "aisle": list(AISLES.values())})
    rows = records(compare(*two_periods(), min_count=8, max_size=3, taxonomy=taxonomy).changes)
    assert any(row["status"] == "dropped" and "aisle" in row["antecedent_label"] for row in rows)
    with_aisles = [
        [[*basket, *(f"aisle={AISLES[item]}" for item in basket)] for basket in baskets]
        for baskets in two_periods()
    ]
    check_counts(rows, *with_aisles)


def labelled(column, groups):
    tables = {value: lines(baskets) for value, baskets in groups.items()}
    return pa.concat_tables(
        table.append_column(column, pa.array([value] * len(table), pa.int64()))
        for value, table in tables.items()
    )


def test_by_segment():
    first, second = two_periods()
    before, after = {1: first, None: second, 3: first[:40]}, {1: second, None: first}
    result = compare(labelled("x", before), labelled("x", after), by="x", min_support=0.08)
    rows = records(result.changes)
    for store, baskets in before.items():
        own = [row for row in rows if row["x"] == store]
        assert "dropped" in {row["status"] for row in own}
        check_counts(own, baskets, after.get(store, []))


@pytest.mark.parametrize("algorithm", ["apriori", "fpgrowth"])
def test_on_a_stream(con, algorithm):
    days = {day: random_baskets(day, 40, 10, 5, bundles=2) for day in range(4)}
    options = {"db": con, "into": "s", "batch": "day", "last": 3, "algorithm": algorithm}
    for last in (3, 4):
        source = labelled("day", {day: days[day] for day in range(last)})
        result = sqlmine.stream(source, min_count=6, **COLUMNS, **options)
    rows = records(result.changes)
    assert "dropped" in {row["status"] for row in rows}
    check_counts(rows, days[0] + days[1] + days[2], days[1] + days[2] + days[3])


def shop(seed, count=3000, links=(), rates=None):
    """Independent items. With a link (a, b, chance), a basket with a gets b by that chance."""
    draw, rates = random.Random(seed), dict.fromkeys("abcdefgh", 0.12) | (rates or {})
    baskets = [{item for item, rate in rates.items() if draw.random() < rate} for _ in range(count)]
    for basket in baskets:
        basket.update([b for a, b, chance in links if a in basket and draw.random() < chance])
    return [sorted(basket) for basket in baskets]


def both_ways(a, b, change):
    return {(a, b, change), (b, a, change)}


def test_planted_changes_are_found_and_no_others():
    before = shop(1, links=[("a", "b", 0.7), ("c", "d", 0.7), ("g", "h", 0.3)])
    after = shop(2, links=[("a", "b", 0.7), ("e", "f", 0.7), ("g", "h", 0.9)])
    result = compare(before, after, min_count=100, max_size=2)
    expected = both_ways("c", "d", "weaker") | both_ways("e", "f", "stronger")
    assert moved(result) - {("h", "g", "stronger")} == expected | {("g", "h", "stronger")}
    statuses = result.changes.filter("change is not null").select("antecedent_label, status")
    assert {("c", "dropped"), ("e", "new"), ("g", "kept")} <= set(statuses.fetchall())
    stronger = len(moved(result)) - 2
    assert f"{stronger} rules grew stronger and 2 weaker" in result.run.notes[-1]


def test_products_that_come_and_go_change_only_their_real_rules():
    before = shop(1, links=[("p", "q", 0.8)], rates={"p": 0.1, "a": 0.5})
    after = shop(2, links=[("x", "y", 0.8)], rates={"x": 0.1, "a": 0.5})
    result = compare(before, after, min_count=20, max_size=2)
    assert moved(result) == both_ways("p", "q", "weaker") | both_ways("x", "y", "stronger")


@pytest.mark.parametrize(
    "later", [{"count": 12_000}, {"rates": {"c": 0.5}}], ids=["a longer period", "a promotion"]
)
def test_more_sales_make_no_rule_stronger(later):
    links = [("a", "b", 0.7)]
    result = compare(shop(1, links=links), shop(2, links=links, **later), min_count=20, max_size=2)
    assert not moved(result)
    assert "no rule moved" in result.run.notes[-1]


@pytest.mark.parametrize(
    "options",
    [{"exclude": "a"}, {"max_item_support": 0.05}, {"min_count": 2000}, {"min_confidence": 0.99}],
    ids=str,
)
def test_other_options_on_the_same_baskets_move_nothing(con, options):
    baskets, plain = shop(1, links=[("a", "b", 0.7)]), dict.fromkeys(options) | {"min_count": 20}
    given = {**COLUMNS, "into": "x", "changes": True, "db": con}
    for each in (plain, plain | options, plain):  # There, and back again.
        result = sqlmine.rules(lines(baskets), **given, **each)
        assert not moved(result)
        assert not result.changes.filter("old_count <> new_count").fetchall()


@pytest.mark.parametrize("earlier", [{"max_size": 2}, {"min_size": 4}, {"include": "d"}], ids=str)
def test_a_rule_that_was_not_looked_for_is_not_taken_to_have_been_rare(earlier):
    baskets = shop(1, links=[("a", "b", 0.7), ("a", "c", 0.7)])
    assert not moved(compare(baskets, baskets, earlier, min_count=20))


def test_reaching_the_threshold_is_no_evidence():
    """Among thousands of rare pairs, some have all of their baskets in one period."""
    result = compare(["ab"] * 12 + ["c"] * 500, ["xy"] * 12 + ["c"] * 500, min_count=12)
    assert not moved(result)
    result = compare(["ab"] * 40 + ["c"] * 500, ["xy"] * 12 + ["c"] * 500, min_count=12)
    assert moved(result) == both_ways("a", "b", "weaker")


def test_estimates_are_not_tested():
    before, after = shop(1, links=[("a", "b", 0.9)]), shop(2)
    result = compare(before, after, min_count=200, algorithm="sampling", verify=False, sample=0.5)
    assert not moved(result)
    exact = sum({"a", "b"} <= set(basket) for basket in after)
    assert result.changes.select("new_count").fetchall()[0][0] == pytest.approx(exact, rel=0.5)


def halves_that_differ(baskets, seeds, **options):
    differ = 0
    for seed in range(seeds):
        dealt = random.Random(seed).sample(baskets, len(baskets))
        result = compare(dealt[::2], dealt[1::2], **options)
        assert len(result.changes.filter("status <> 'kept'").fetchall()) > 100
        differ += bool(moved(result))
    return differ


def test_random_halves_show_no_change():
    assert halves_that_differ(random_baskets(3, 1000, 30, 6, bundles=6), 10, min_count=5) <= 1


@pytest.mark.parallel
@pytest.mark.slow
def test_random_halves_of_a_public_shop_show_no_change():
    rows = public("shops/groceries_baskets.csv").read_text("utf-8").splitlines()
    assert halves_that_differ([row.split(",") for row in rows], 10, top=2000) <= 1
