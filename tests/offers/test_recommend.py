import shutil

import duckdb
import pytest

import sqlmine
from tests.offers.oracle import best_offers
from tests.support import COLUMNS, command, lines, random_baskets, records, store

BASKETS = random_baskets(7, 400, 14, 5, bundles=4)


def offers_of(relation, *key):
    found = {}
    for row in sorted(records(relation), key=lambda row: row["rank"]):
        offers = found.setdefault(tuple(row[column] for column in key), [])
        offers.append((row["item"], row["rule_id"]))
        assert row["rank"] == len(offers)
    return found


@pytest.fixture
def mined(con):
    store(con, BASKETS)
    result = sqlmine.rules("lines", db=con, **COLUMNS, min_count=5, into="x")
    return records(result.rules), records(result.items)


def test_agrees_with_brute_force(con, mined):
    baskets = [*random_baskets(8, 200, 16, 5), [], [99]]
    result = sqlmine.recommend("x", lines(baskets), db=con, per_basket=3)
    expected = {(key,): best_offers(*mined, basket, 3) for key, basket in enumerate(baskets)}
    assert offers_of(result.recommendations, "basket") == expected
    unserved = sum(offers[0][1] is None for offers in expected.values())
    assert f"Only best sellers are offered to {unserved} baskets." in result.run.notes


def test_the_macros_agree_with_brute_force(con, mined):
    for basket in ([0], [1, 2, 99], BASKETS[3], []):
        offered = con.sql(f"select item, rule_id from x_recommend({basket})").fetchall()
        assert offered == best_offers(*mined, basket, 5)
    for rule in mined[0][::40]:
        both = {*rule["antecedent"], *rule["consequent"]}
        holding = [(key,) for key, basket in enumerate(BASKETS) if both <= set(basket)]
        assert sorted(con.sql(f"from x_baskets('{rule['rule_id']}')").fetchall()) == holding


def test_segments_and_filters_carry_over(con):
    store(con, BASKETS, "plain")
    con.execute("""
        create table lines as
        select *, nullif(basket % 3, 0) as store, (hash(basket, item) % 9)::int - 1 as qty
        from plain
    """)
    options = {"by": "store", "where": "basket > 9", "quantity": "qty", "max_width": 5}
    rules = records(
        sqlmine.rules("lines", db=con, **COLUMNS, min_count=3, into="x", **options).rules
    )
    for rule in rules[::25]:
        assert len(con.sql(f"from x_baskets('{rule['rule_id']}')").fetchall()) == rule["count"]
    tables = rules, records(con.table("x_items"))
    by_store = {
        store: [[row for row in table if row["store"] == store] for table in tables]
        for store in (None, 1, 2)
    }
    expected = {
        (key,): best_offers(*by_store[key % 3 or None], b, 5) for key, b in enumerate(BASKETS)
    }
    found = offers_of(sqlmine.recommend("x", "lines", db=con, **COLUMNS).recommendations, "basket")
    assert found == {key: offers for key, offers in expected.items() if offers}
    expected = {(store,): best_offers(*own, [0, 1], 5) for store, own in by_store.items()}
    assert offers_of(con.sql("from x_recommend([0, 1])"), "store") == expected


def test_a_taxonomy_carries_over(con):
    con.execute("create table kinds as from (values ('a', 'tea'), ('b', 'tea')) as v(item, kind)")
    sqlmine.rules(
        lines(["ax", "ax", "c"]), db=con, **COLUMNS, min_count=2, taxonomy="kinds", into="x"
    )
    offers = sqlmine.recommend("x", lines(["b"]), db=con).recommendations
    assert offers.select("item, antecedent_label").fetchall() == [("x", "kind=tea"), ("a", None)]


def test_the_macros_never_read_a_namesake(con, tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as shop:
        store(shop, ["ab", "ab"])
        (rule_id,) = sqlmine.rules("lines", db=shop, **COLUMNS, into="x").rules.fetchall()[0][:1]
    shutil.copy(tmp_path / "shop.duckdb", tmp_path / "copy.duckdb")
    store(con, ["az"] * 3)
    sqlmine.rules("lines", db=con, **COLUMNS, into="x")

    def answers(prefix):
        offers = con.sql(f"select item from {prefix}x_recommend(['a'])").fetchall()
        return offers, sorted(con.sql(f"from {prefix}x_baskets('{rule_id}')").fetchall())

    right = ([("b",)], [(0,), (1,)])
    con.execute(f"attach '{tmp_path}/shop.duckdb'")
    assert answers("shop.") == right
    con.execute(f"detach shop; attach '{tmp_path}/copy.duckdb' as other; attach ':memory:' as shop")
    con.execute("copy from database memory to shop")
    with pytest.raises(duckdb.Error, match="other rules"):
        answers("other.")
    con.execute("use other")
    assert answers("") == right


def test_a_users_macro_is_never_replaced(con):
    con.execute("create macro x_recommend(a) as table select 42")
    with pytest.raises(sqlmine.InputError, match="in the way"):
        sqlmine.rules(lines(["ab"] * 2), db=con, **COLUMNS, into="x")
    assert con.sql("from x_recommend(1)").fetchall() == [(42,)]


def test_missing_rules_or_columns_are_named(con):
    with pytest.raises(sqlmine.InputError, match="nothing under"):
        sqlmine.recommend("x", lines(["a"]), db=con, **COLUMNS)
    sqlmine.rules(lines(["ab"] * 2), db=con, **COLUMNS, into="x", columns="lift")
    with pytest.raises(sqlmine.InputError, match=r"lacks rule_id.*`columns`"):
        sqlmine.recommend("x", lines(["a"]), db=con)


def test_the_command_takes_the_name_first(shop):
    (shop / "carts.csv").write_text("order_id,product\n1,Nappies\n")
    ran = command("recommend", "shop", "carts.csv", "--db", "demo.duckdb", cwd=shop)
    assert "Baby wipes" in ran.stdout.splitlines()[2], ran.stderr
    assert "shop_recommendations" in ran.stderr


def test_attributes_are_binned_as_they_were_when_mined(con):
    people = "select i // 2 as age, if(i < 50, 'bike', 'car') as ride from range(100) as t(i)"
    sqlmine.rules(people, db=con, shape="attributes", into="x", min_confidence=1)
    newcomers = "from (values (3, null::text), (400, null)) as v(age, ride)"
    offers = sqlmine.recommend("x", newcomers, db=con).recommendations
    assert sorted(row[::2][:2] for row in offers.fetchall()) == [(1, "ride=bike"), (2, "ride=car")]


def test_a_temporary_result_and_a_list_of_baskets():
    result = sqlmine.rules([["a", "b"], ["a", "b"], ["c"]])
    offers = sqlmine.recommend(result, [["c"], ["a"]]).recommendations
    assert sorted(offers.select("#1, item, is_best_seller, reason").fetchall()) == [
        (1, "a", True, "Best seller"),
        (1, "b", True, "Best seller"),
        (2, "b", False, "Goes with a"),
    ]


def test_an_offer_shows_the_items_own_lift(con):
    sqlmine.rules(lines(["abc"] * 2 + ["c"] * 6 + ["d"] * 2), db=con, **COLUMNS, into="x")
    offers = sqlmine.recommend("x", lines(["ab"]), db=con).recommendations
    assert offers.order("rank").select("item, lift").fetchall() == [("c", 1.25), ("d", 1)]


def test_a_macro_may_take_a_column_of_the_rules(con, mined):
    joined = "select any_value(count) = count(*) from x_top_rules, x_baskets(rule_id) group by rank"
    assert set(con.sql(joined).fetchall()) == {(True,)}
    joined = (
        "select antecedent, o.item from x_top_rules, x_recommend(antecedent, per_basket := 1) o"
    )
    offers = con.sql(joined).fetchall()
    assert offers == [(basket, best_offers(*mined, basket, 1)[0][0]) for basket, _ in offers] != []


def test_the_macros_go_with_their_rules(con, mined):
    def macros():
        return con.sql("select function_name from duckdb_functions() where not internal").fetchall()

    sqlmine.rules("from lines", db=con, **COLUMNS, into="x")
    assert macros() == [("x_recommend",)]
    sqlmine.rules("lines", db=con, **COLUMNS, into="x", columns="lift")
    assert macros() == []


def test_unknown_items_are_noted(con):
    sqlmine.rules([["Nappies", "Wipes"]] * 2, db=con, into="x")
    assert "Did you mean Nappies?" in sqlmine.recommend("x", [["nappies"]], db=con).run.notes[-1]


def test_a_float_item_is_known_by_the_value_that_was_returned_for_it(con):
    con.execute(
        "create table sold as select i // 2 as basket, (0.1 * (1 + i % 2))::float as item "
        "from range(8) t(i)"
    )
    rules = sqlmine.rules("sold", db=con, basket="basket", item="item", into="shop")
    first, second = sorted(item for (item,) in rules.items.select("item").fetchall())
    offers = sqlmine.recommend("shop", [[first]], db=con).recommendations
    assert offers.select("item").fetchall() == [(second,)]


def test_ignore_case_holds_between_the_rules_and_the_carts(con):
    mined = sqlmine.rules([["Gin", "Tonic"]] * 3 + [["Tea"]] * 9, ignore_case=True, db=con)
    offers = sqlmine.recommend(mined, [["GIN"]], per_basket=1).recommendations
    assert offers.select("item, is_best_seller").fetchall() == [("Tonic", False)]


def test_a_short_list_is_the_start_of_a_longer_one(con):
    sqlmine.related(lines(BASKETS), db=con, **COLUMNS, into="x")

    def offers(most):
        made = sqlmine.recommend("x", lines(BASKETS), db=con, per_basket=most).recommendations
        return offers_of(made, "basket")

    assert offers(1) == {key: own[:1] for key, own in offers(4).items()}


@pytest.mark.parametrize(
    ("kind", "spelling"),
    [
        ("timestamp", "2024-03-01T00:00:00"),
        ("date", "2024-03-01 00:00"),
        ("time", "12:00"),
        ("timestamptz", "2024-03-01 00:00:00+09"),
    ],
)
def test_a_segment_of_times_matches_however_it_is_spelled(con, kind, spelling):
    def source(cast, items):
        at = f"'{spelling}'::{cast}"
        return f"select range as basket, {at} as slot, unnest({items}) as item from range(3)"

    con.execute("set TimeZone = 'America/New_York'")
    options = {"db": con, "by": "slot", "min_count": 1, **COLUMNS}
    for mined, given in (kind, "text"), ("text", kind):
        rules = sqlmine.rules(source(mined, ["a", "b"]), **options)
        offers = sqlmine.recommend(rules, source(given, ["a"]), db=con).recommendations
        assert offers.select("item").fetchall() == [("b",)] * 3
    stray = sqlmine.recommend(rules, "select 1 as basket, 'x' as slot, 'a' as item", db=con)
    assert any('segment of 1 basket, such as "x"' in note for note in stray.run.notes)


def test_a_segment_may_be_called_score(con):
    source = lines(["ab", "ab", "a"]).append_column("score", [[7] * 5])
    sqlmine.rules(source, db=con, **COLUMNS, by="score", into="x")
    offers = sqlmine.recommend("x", source, db=con).recommendations.select("score, item, score_1")
    from_macro = con.sql("select score, item, score_1 from (from x_recommend(['a']))").fetchall()
    assert offers.fetchall() == from_macro == [(7, "b", pytest.approx(2 * (2 / 3) ** 4))]


@pytest.mark.parametrize("verb", ["recommend", "validate", "matches"])
def test_a_column_that_only_the_mined_source_had_is_explained(con, verb):
    store(con, ["ab", "ab"])
    for option in ("quantity", "by"):
        sqlmine.rules(
            "select *, 1 as own from lines", db=con, **COLUMNS, into="x", **{option: "own"}
        )
        with pytest.raises(sqlmine.InputError, match=f"mined with that column as `{option}`"):
            getattr(sqlmine, verb)("x", "lines", db=con)
    with pytest.raises(sqlmine.InputError, match='one table of the result "x"'):
        getattr(sqlmine, verb)("x_rules", "lines", db=con)
