import random
from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given, settings

import sqlmine
from tests import shared
from tests.oracle_baseline import Shop
from tests.support import (
    COLUMNS,
    close,
    lines,
    public,
    random_baskets,
    records,
    reported,
    small_baskets,
    store,
)
from tests.validation import oracle

BASKETS = random_baskets(5, 700, 14, 5, bundles=3)
EARLIER, LATER = BASKETS[:300], BASKETS[300:]


def stored(mined):
    tables = ("rules", "items") if "rules" in mined.tables else ("related", "best_sellers")
    return [records(getattr(mined, table)) for table in tables]


def check_rules(result, rules, shop_of, level=0.05):
    """Returns how many rules there are for each verdict."""
    expected = oracle.validation(rules, shop_of, level)
    rows = {row["rule_id"]: row for row in records(result.validation)}
    assert len(rows) == len(rules) == result.run.row_counts["validation"]
    for rule in rules:
        wanted = expected[rule["rule_id"]]
        wanted |= {f"mined_{c}": rule[c] for c in ("count", "confidence", "lift", "adjusted_lift")}
        wanted["antecedent"], wanted["consequent"] = oracle.sides(rule)
        assert {column: rows[rule["rule_id"]][column] for column in wanted} == close(wanted)
    return Counter(row["verdict"] for row in rows.values())


def check_offers(rows, rules, items, baskets, **options):
    keyed = baskets if isinstance(baskets, dict) else {(n,): b for n, b in enumerate(baskets)}
    expected = oracle.evaluation(rules, items, keyed, **options)
    assert sorted(rows, key=lambda row: row["k"]) == [close(row) for row in expected]


@settings(max_examples=5)
@given(earlier=small_baskets("abcde"), later=small_baskets("bcdef"))
def test_small_cases_agree_with_brute_force(earlier, later):
    mined = shared.rules(lines(earlier), **COLUMNS, min_count=2)
    result = sqlmine.validate(mined, lines(later))
    rules, items = stored(mined)
    shop = Shop(later)
    check_rules(result, rules, lambda _: shop)
    check_offers(records(result.evaluation), rules, items, later)


@pytest.mark.parametrize(("verb", "options"), [("rules", {"min_count": 14}), ("related", {})])
def test_every_verdict_agrees_with_brute_force(verb, options):
    later = [[item for item in basket if item != 2] for basket in LATER]
    mined = getattr(sqlmine, verb)(lines(EARLIER), **COLUMNS, **options)
    result = sqlmine.validate(mined, lines(later), per_basket=3, seed=7, significance=0.2)
    rules, items = stored(mined)
    shop = Shop(later)
    verdicts = check_rules(result, rules, lambda _: shop, 0.2)
    assert len(verdicts) == (5 if verb == "rules" else 4)
    check_offers(records(result.evaluation), rules, items, later, most=3, seed=7)
    ranked = records(mined.top_rules) if verb == "rules" else rules
    ranks = result.validation.filter("rank is not null").select("rule_id, rank").fetchall()
    assert dict(ranks) == {row["rule_id"]: row["rank"] for row in ranked} != {}
    summary, last = " ".join(result.run.notes), max(result.evaluation.fetchall())
    assert f"{verdicts['holds']} of the {len(rules)} " in summary
    assert f"better than best sellers: the first 3 find a hidden item in {last[2]:.1%}" in summary
    assert f"against {last[3]:.1%}" in summary


def test_what_shapes_the_counts_and_the_baseline_carries_over_but_where_does_not(con):
    store(con, BASKETS)
    con.execute("""
        create table sales as
        select *, 'No. ' || item as title, basket % 2 as season, basket % 90 as shopper,
            case when basket < 100 then 'shut' when basket >= 650 then 'new'
                when basket % 3 > 0 then 'north' end as store
        from lines
    """)
    options = {"by": "store", "within": "season", "customer": "shopper", "label": "title"}
    options |= {"exclude": ["No. 1"], "max_width": 6, "min_count": 6, "max_size": 3}
    mined = sqlmine.rules("sales", db=con, **COLUMNS, **options, where="basket < 300")
    result = sqlmine.validate(mined, "select * from sales where basket >= 300")

    places = {"shut": {}, "north": {}, None: {}, "new": {}}
    for n, basket in enumerate(BASKETS):
        if n >= 300 and len(set(basket)) <= 6:
            place = "new" if n >= 650 else "north" if n % 3 else None
            places[place][n, place] = set(basket) - {1}
    shops = {
        place: Shop([*own.values()], [n % 2 for n, _ in own], [n % 90 for n, _ in own])
        for place, own in places.items()
    }
    rules, items = stored(mined)
    verdicts = check_rules(result, rules, lambda rule: shops[rule["store"]])
    assert verdicts["holds"]
    assert verdicts["unseen"] == sum(rule["store"] == "shut" for rule in rules) > 0
    for place, own in places.items():
        rows, *run = (
            [row for row in table if row["store"] == place]
            for table in (records(result.evaluation), rules, items)
        )
        rows = [row for row in rows if row.pop("store") == place]
        if place == "new":
            assert {row["hit_rate"] + row["served"] for row in rows} == {0}
        else:
            check_offers(rows, *run, own)


def test_a_hidden_item_takes_its_ancestors_with_it(con):
    def ancestors(item):
        return [f"aisle={int(item) // 2}"]

    earlier, later = ([[str(item) for item in b] for b in part] for part in (EARLIER, LATER[:200]))
    con.execute(
        "create table aisles as select range::varchar as i, range // 2 as aisle from range(14)"
    )
    options = {"taxonomy": "aisles", "min_count": 25, "max_size": 3}
    mined = sqlmine.rules(lines(earlier), db=con, **COLUMNS, **options)
    result = sqlmine.validate(mined, lines(later))
    products = {f"aisle={n}": {str(2 * n), str(2 * n + 1)} for n in range(7)}
    shop = Shop([{*b, *(a for i in b for a in ancestors(i))} for b in later], products=products)
    rules, items = stored(mined)
    assert check_rules(result, rules, lambda _: shop)["holds"]
    check_offers(records(result.evaluation), rules, items, later, ancestors=ancestors)


def test_max_item_support_removes_the_bag_but_no_item_of_a_rule():
    earlier = [[*basket, 99] for basket in EARLIER]
    later = [[*basket, 0] if n % 4 else basket for n, basket in enumerate(LATER)]
    mined = sqlmine.rules(lines(earlier), **COLUMNS, min_count=25, max_item_support=0.7)
    result = sqlmine.validate(mined, lines([[*b, 99] if n % 9 else b for n, b in enumerate(later)]))
    rules, items = stored(mined)
    assert any(rule["antecedent"] == [0] for rule in rules)
    shop = Shop(later)
    check_rules(result, rules, lambda _: shop)
    check_offers(records(result.evaluation), rules, items, later)


def test_row_order_threads_and_the_type_of_the_source_change_nothing(tmp_path):
    mined = shared.rules(lines(EARLIER), **COLUMNS, min_count=14)
    rows = [f"{key},{item}" for key, basket in enumerate(LATER) for item in basket or [""]]
    random.Random(1).shuffle(rows)
    (tmp_path / "later.csv").write_text("\n".join(["basket,item", *rows]))
    first = sqlmine.validate(mined, lines(LATER), threads=1)
    second = sqlmine.validate(mined, tmp_path / "later.csv", threads=4)
    for table in ("validation", "evaluation"):
        assert sorted(getattr(first, table).fetchall()) == sorted(getattr(second, table).fetchall())


def test_items_match_whatever_their_case_under_ignore_case():
    mined = sqlmine.rules([["Gin", "Tonic"]] * 3 + [["Tea"]], min_count=2, ignore_case=True)
    result = sqlmine.validate(mined, [["GIN", "tonic."], ["GIN"], ["tea"]])
    counts = result.validation.select("antecedent_label, antecedent_count, count").fetchall()
    assert sorted(counts) == [("Gin", 2, 1), ("Tonic", 1, 1)]


def test_the_commonest_values_stand_in_for_the_best_sellers_of_an_ordinary_table():
    table = pa.table({"size": [*"SSSL"] * 10, "colour": [*"rrrb"] * 10})
    result = sqlmine.validate(sqlmine.rules(table, shape="attributes", min_count=5), table)
    assert result.evaluation.filter("k = 1").fetchall() == [(1, 40, 1, 0.75, 1, 1)]
    mined = sqlmine.rules(table, shape="attributes", min_count=5, consequent_in="size=*")
    scores = sqlmine.validate(mined, table).evaluation.filter("k = 2")
    sizes = sum(
        oracle.draw(0, n, f"size={size}") < oracle.draw(0, n, f"colour={colour}")
        for n, (size, colour) in enumerate(zip(*table.to_pydict().values(), strict=True), 1)
    )
    assert scores.select("hit_rate, best_seller_hit_rate").fetchall() == [(sizes / 40, sizes / 40)]


def test_the_mined_source_gets_a_warning_and_an_empty_one_keeps_the_tables(con):
    store(con, BASKETS)
    sqlmine.rules("lines", db=con, into="shop", **COLUMNS, min_count=30, where="basket < 300")
    for where, warns in ((None, True), ("basket >= 300", False)):
        notes = sqlmine.validate("shop", "lines", db=con, into="shop", where=where).run.notes
        assert any("flatter" in note for note in notes) == warns
    with pytest.raises(sqlmine.InputError, match='"shop_validation" stays as it was'):
        sqlmine.validate("shop", "lines", db=con, into="shop", where="false")


def test_errors_name_the_cause_and_the_fix(con):
    store(con, EARLIER)
    source, options = "select *, 1 as store from lines", {"db": con, **COLUMNS, "min_count": 30}
    mined = sqlmine.rules(source, by="store", **options)
    with pytest.raises(sqlmine.InputError, match=r'no column "store".* as `by`.* in a SELECT\.'):
        sqlmine.validate(mined, "lines")
    with pytest.raises(sqlmine.InputError, match=r'no column "item".*, or give `item`'):
        sqlmine.validate(mined, "select basket, item as sku, 1 as store from lines")
    enough = ["rule_id", "antecedent", "consequent", "antecedent_label", "count", "confidence"]
    for columns in (enough, [*enough, "lift"]):
        with pytest.raises(sqlmine.InputError, match="Mine again without `columns`"):
            sqlmine.validate(sqlmine.rules("lines", columns=columns, **options), "lines")
    clashing = sqlmine.rules("select *, 1 as k from lines", by="k", **options)
    with pytest.raises(sqlmine.InputError, match='`by` "k" has the name of a result column'):
        sqlmine.validate(clashing, "select *, 1 as k from lines")


def test_the_tables_are_exported_and_reported(con, tmp_path):
    store(con, EARLIER)
    sqlmine.rules("lines", db=con, into="shop", **COLUMNS, min_count=15, holdout=0.5)
    sqlmine.export("shop", db=con, to=tmp_path)
    for table in ("shop_validation", "shop_evaluation"):
        exported = con.read_parquet(str(tmp_path / f"{table}.parquet"))
        assert len(exported) == len(con.table(table)) > 0
    page = sqlmine.report("shop", db=con, output=tmp_path / "shop.html")
    assert "shop_evaluation" in reported(page)


@pytest.mark.parallel
@pytest.mark.slow
def test_the_recount_of_groceries_by_arules():
    file = public("shops/groceries_long.csv")
    options = {"min_count": 5, "min_confidence": 0.5, "max_consequent": 1}
    mined = sqlmine.rules(file, **COLUMNS, **options, where="basket % 2 = 1")
    table = sqlmine.validate(mined, file, where="basket % 2 = 0").validation
    figures = """count(*), count_if(confidence is null), count_if(confidence >= 0.5),
        round(avg(mined_confidence), 3), round(avg(confidence), 3)"""
    assert table.aggregate(figures).fetchall() == [(11_495, 253, 5_390, 0.672, 0.451)]


def test_baskets_with_none_of_the_items_are_refused(con):
    sqlmine.rules([["a", "b"]] * 2, db=con, into="x")
    with pytest.raises(sqlmine.InputError, match="No item of these baskets is in x_items"):
        sqlmine.validate("x", [[1, 2]], db=con, into="x")
