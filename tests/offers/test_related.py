import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests import shared
from tests.offers import oracle
from tests.offers.test_recommend import offers_of
from tests.oracle_baseline import Shop
from tests.support import COLUMNS, command, lines, random_baskets, records, small_baskets, store

BASKETS = random_baskets(3, 300, 16, 6, bundles=4)


def check(rows, baskets, per_item=10, **limits):
    """The rows are the oracle's companions, less any but the first that is under its baseline."""
    expected = oracle.companions(baskets, per_item, **limits)
    sets = [set(basket) for basket in baskets]
    shop = Shop(sets)
    assert {row["item"] for row in rows} == expected.keys()
    for item, candidates in expected.items():
        own = sorted((row for row in rows if row["item"] == item), key=lambda row: row["rank"])
        assert [row["rank"] for row in own] == list(range(1, len(own) + 1))
        for row in own:
            count, evidence, weight = candidates[row["related_item"]]
            holding = sum(item in each for each in sets)
            share = sum(row["related_item"] in each for each in sets) / len(sets)
            baseline = float(shop.test([item], [row["related_item"]])[0])
            assert (row["count"], row["item_count"]) == (count, holding)
            names = ("evidence", "weight", "confidence", "lift", "baseline_count", "adjusted_lift")
            figures = evidence, weight, count / holding, count / holding / share, baseline
            assert [row[n] for n in names] == pytest.approx([*figures, count / baseline], abs=1e-7)
        ordered = sorted(candidates.items(), key=lambda each: -each[1][1])
        if len({round(row[1], 9) for _, row in ordered}) == len(ordered):  # None tie.
            assert [row["related_item"] for row in own] == [
                other
                for place, (other, (count, *_)) in enumerate(ordered)
                if not place or count >= shop.test([item], [other])[0]
            ]
        assert own[0]["evidence"] == pytest.approx(ordered[0][1][1], abs=1e-9)
        assert len(own) <= per_item


@settings(max_examples=settings().max_examples // 2)
@given(baskets=small_baskets(), per_item=st.integers(1, 4))
def test_agrees_with_brute_force(baskets, per_item):
    result = shared.related(lines(baskets), **COLUMNS, per_item=per_item)
    check(records(result.related), baskets, per_item)


@pytest.mark.parametrize(
    ("options", "limits"),
    [
        ({}, {}),
        ({"min_count": 12}, {"min_count": 12}),
        ({"include": [1, 5]}, {"allowed": lambda a, b: bool({a, b} & {1, 5})}),
        (
            {"antecedent_in": [0, 3], "consequent_in": [1, 2, 3, 9]},
            {"allowed": lambda a, b: a in (0, 3) and b in (1, 2, 3, 9)},
        ),
        ({"across": "aisle"}, {"allowed": lambda a, b: a % 3 != b % 3}),
    ],
)
def test_limits_choose_among_all_the_pairs(con, options, limits):
    store(con, BASKETS)
    source = "select *, item % 3 as aisle from lines"
    result = sqlmine.related(source, db=con, **COLUMNS, per_item=3, **options)
    check(records(result.related), BASKETS, 3, **limits)


def test_a_taxonomy_gives_across_its_classes_and_adds_no_items(con):
    baskets = [[str(item) for item in basket] for basket in BASKETS]
    con.execute("create table aisles as select i::text as item, i % 3 as aisle from range(16) t(i)")
    options = {"taxonomy": "aisles", "across": "aisle", "into": "x"}
    result = sqlmine.related(lines(baskets), db=con, **COLUMNS, **options)
    check(records(result.related), baskets, allowed=lambda a, b: int(a) % 3 != int(b) % 3)
    assert len(result.best_sellers) == 16


def test_excluded_items_leave_the_baskets():
    rows = records(shared.related(lines(BASKETS), **COLUMNS, exclude=[0]).related)
    expected = oracle.companions([set(basket) - {0} for basket in BASKETS])
    assert {row["item"] for row in rows} == expected.keys()
    for row in rows:
        assert row["weight"] == pytest.approx(expected[row["item"]][row["related_item"]][2])


def test_each_segment_is_as_if_alone_and_so_are_its_offers(con):
    store(con, BASKETS, "plain")
    con.execute("create table lines as select *, nullif(basket % 2, 0) as store from plain")
    result = sqlmine.related("lines", db=con, **COLUMNS, by="store", per_item=4, into="x")
    offers = offers_of(sqlmine.recommend("x", "lines", db=con).recommendations, "basket")
    from_macro = offers_of(con.sql("from x_recommend([1, 2])"), "store")
    assert set(result.segments.fetchall()) == {(None, 150, 1), (1, 150, 1)}
    for first, segment in enumerate((None, 1)):
        tables = [
            [row for row in records(table) if row["store"] == segment]
            for table in (result.related, result.best_sellers)
        ]
        check(tables[0], BASKETS[first::2], 4)
        assert from_macro[segment,] == oracle.best_offers(*tables, [1, 2], 5)
        for key in range(first, len(BASKETS), 2):
            assert offers[key,] == oracle.best_offers(*tables, BASKETS[key], 5)


def test_the_macro_gives_the_very_rows_of_the_verb(con):
    sqlmine.related(lines(BASKETS), db=con, **COLUMNS, into="x", consequent_in=list(range(2, 12)))
    carts = [*BASKETS[:20], [99]]
    offers = sqlmine.recommend("x", lines(carts), db=con).recommendations
    for key, cart in enumerate(carts):
        own = offers.filter(f"basket = {key}").select("* exclude (basket)").order("rank").fetchall()
        assert con.sql(f"from x_recommend({cart})").fetchall() == own
        assert len(own) == min(5, len(set(range(2, 12)) - set(cart)))
        assert {row[1] for row in own} <= set(range(2, 12))


def test_a_best_seller_is_not_everything_s_companion():
    baskets = [[0, 1 + key % 10, 11 + key % 10][key % 7 == 0 :] for key in range(700)]
    first = sqlmine.related(lines(baskets), **COLUMNS).related.filter("rank = 1 and item > 0")
    assert {abs(a - b) for a, b in first.select("item, related_item").fetchall()} == {10}


def test_only_the_planted_pairs_are_significant():
    baskets = random_baskets(5, 3000, 30, 12)
    for basket in baskets[::10]:
        basket += [40, 41]
    related = shared.related(lines(baskets), **COLUMNS).related
    marked = related.filter("is_significant").select("item, related_item")
    assert sorted(marked.fetchall()) == [(40, 41), (41, 40)]


def test_under_one_name_the_later_result_makes_the_offers(con):
    store(con, BASKETS)

    def offers():
        found = sqlmine.recommend("x", [[1]], db=con).recommendations.order("rank")
        assert found.select("score").fetchall() == con.sql(macro).fetchall()
        return found.select("score").fetchall()

    macro = "select score from x_recommend([1])"
    rules = sqlmine.rules("lines", db=con, **COLUMNS, into="x")
    from_rules, rule = offers(), records(rules.rules)[0]
    sqlmine.related("lines", db=con, **COLUMNS, into="x")
    assert offers() != from_rules
    assert len(con.sql(f"from x_baskets('{rule['rule_id']}')")) == rule["count"]
    sqlmine.rules("lines", db=con, **COLUMNS, into="x")
    assert offers() == from_rules


def test_a_pair_has_the_id_of_its_rule():
    source = lines(["ab", "ab", "c"])
    ids = sqlmine.related(source, **COLUMNS).related.select("rule_id, [item]").fetchall()
    rules = sqlmine.rules(source, **COLUMNS).rules.select("rule_id, antecedent").fetchall()
    assert sorted(ids) == sorted(rules) != []


def test_more_than_fits_is_refused_with_the_fix():
    source = "select i // 2 as basket, i % 9 as item from range(3_200_000) as t(i)"
    with pytest.raises(sqlmine.InputError, match=r"lines need 77 MB.*Raise `memory_limit`"):
        sqlmine.related(source, **COLUMNS, memory_limit="450MB")


def test_the_command_shows_the_best_companion_first(shop):
    flags = ["--basket", "order_id", "--item", "product", "--db", "demo.duckdb"]
    ran = command("related", "order_lines", *flags, "--antecedent-in", "Gin", cwd=shop)
    assert "Tonic water" in ran.stdout.splitlines()[2], ran.stderr


def test_look_ups_in_files_match_items_that_end_in_a_space(tmp_path):
    (tmp_path / "aisles.csv").write_text("item,aisle\ncream ,dairy\nmilk,dairy\ntea,drinks\n")
    source = lines([["cream ", "milk", "tea"]] * 2)
    options = {"taxonomy": tmp_path / "aisles.csv", "labels": tmp_path / "aisles.csv"}
    rows = sqlmine.related(source, **COLUMNS, **options, across="aisle").related
    rows = rows.filter("item = 'cream '").select("related_item, label")
    assert rows.fetchall() == [("tea", "dairy (cream )")]
