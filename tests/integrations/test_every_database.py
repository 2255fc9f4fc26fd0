"""One suite, for DuckDB and for each database that can stand in its place as `db`."""

import csv
import json
import math
import random
from functools import cache

import duckdb
import pytest

import sqlmine
from sqlmine.catalog.stored import reading
from tests.integrations.databases import OTHERS, on
from tests.support import COLUMNS, itemsets_of, public, random_baskets

pytestmark = on("duckdb", *OTHERS)
NAMES = ["Tea", "tea", "téa", "tea ", "it's", 'a"b\\c', "🍞", "%s;", "milk", "jam"]
SALES = "basket bigint, item varchar(20), shopper bigint, day bigint, price float8, shop text"


def sales():
    draw = random.Random(1)
    baskets = [*random_baskets(1, 150, len(NAMES) - 1, 4, 2), *[[9, 0]] * 9]  # Jam is certain.
    return [
        (key, NAMES[item], key % 25, key // 25, draw.randint(1, 40) / 4, "NS"[key % 2])
        for key, basket in enumerate(baskets)
        for item in basket
    ]


def every_verb(db):
    """Each verb, into one name where they can share it."""
    lines = {"db": db, "into": "shop", **COLUMNS}
    events = {"object": "shopper", "time": "day", "item": "item", "min_count": 9, "max_size": 3}
    runs = [
        lambda: sqlmine.rules("sales", min_count=3, where="basket < 90", **lines),
        lambda: sqlmine.rules("sales", min_count=3, changes=True, value="price", **lines),
        lambda: sqlmine.recommend("shop", "select * from sales;", db=db, into="shop"),
        lambda: sqlmine.validate("shop", "sales", db=db, into="shop", where="day > 2"),
        lambda: sqlmine.matches("shop", "sales", db=db, into="shop", patterns="rules"),
        lambda: sqlmine.negative("sales", min_count=20, **lines),
        lambda: sqlmine.sequences("sales", db=db, into="shop", **events),
        lambda: sqlmine.profile("sales", db=db, into="shop"),
        lambda: sqlmine.explain("sales", target="day", **lines),
        lambda: sqlmine.related("sales", **lines | {"into": "shelf"}),
        lambda: sqlmine.itemsets("sales", by="shop", labels="names", **lines | {"into": "sets"}),
    ]
    for run in runs:
        run().close()


def stock(site):
    site.load("sales", SALES, sales())
    site.load("names", "code varchar(20), name text", [("Tea", "Black"), ("tea", "Green")])


def stored(name, db):
    """Every table under a name, as sqlmine reads it back: its types, comments and rows."""
    with reading(name, db) as found:
        return {
            kind: (
                table.types,
                table.comments,
                table.run.verb,
                rows_of(found.work.connection, table),
            )
            for kind, table in found.tables.items()
        }


def rows_of(connection, table):
    columns = [f'"{column}"' for column in table.types if not column.endswith("run_id")]
    query = f"select {', '.join(columns)} from {table.title} order by all"
    return connection.sql(query).fetchall()


@cache
def in_duckdb():
    with duckdb.connect() as con:
        con.execute(f"create table sales ({SALES}); create table names (code text, name text)")
        con.executemany("insert into sales values (?, ?, ?, ?, ?, ?)", sales())
        con.execute("insert into names values ('Tea', 'Black'), ('tea', 'Green')")
        every_verb(con)
        return {name: stored(name, con) for name in ("shop", "shelf", "sets")}


def test_every_verb_stores_what_it_does_in_duckdb_and_all_of_it_comes_back(site, tmp_path):
    stock(site)
    every_verb(site.db)
    for name, expected in in_duckdb().items():
        found = stored(name, site.db)
        assert found.keys() == expected.keys()
        for kind in expected:
            assert found[kind] == expected[kind], f"{name}_{kind}"
    types, _, _, rules = in_duckdb()["shop"]["rules"]
    assert math.inf in (rule[list(types).index("conviction")] for rule in rules)
    assert site.value("select count(*) from shop_rules") == len(rules)
    assert site.value("select count(distinct item) from shop_items") == len(NAMES)
    assert site.value("select count(*) from shop_rules where conviction > 1e300") > 0
    assert site.sql("select status, count(*) from sqlmine_runs group by 1") == [("done", 11)]
    assert site.value("select count(*) from sqlmine_levels") > 0

    page = sqlmine.report("shop", db=site.db, output=tmp_path / "shop.html").read_text()
    assert "<title>shop" in page and "s3cr" not in page
    files = sqlmine.export("shop", db=site.db, to=tmp_path)
    assert files[str(tmp_path / "shop_rules.parquet")] == len(rules)


@cache
def groceries():
    with public("shops/groceries_long.csv").open() as file:
        return [(int(key), item) for key, item, *_ in list(csv.reader(file))[1:]]


@cache
def groceries_rule_ids():
    source = [{"basket": key, "item": item} for key, item in groceries()]
    with sqlmine.rules(
        source, min_support=0.001, min_confidence=0.5, max_consequent=1, **COLUMNS
    ) as result:
        return sorted(str(each) for (each,) in result.rules.select("rule_id").fetchall())


def test_groceries_has_the_same_rules_and_ids(site):
    site.load("groceries", "basket integer, item varchar(40)", groceries())
    options = {"min_support": 0.001, "min_confidence": 0.5, "max_consequent": 1, **COLUMNS}
    sqlmine.rules("groceries", db=site.db, into="g", **options).close()
    ids = sorted(str(each) for (each,) in site.sql("select rule_id from g_rules"))
    assert len(ids) == 5668
    assert ids == groceries_rule_ids()


def test_a_result_stays_usable_and_without_into_nothing_is_written(site):
    site.load_baskets([["a", "b"], ["a", "b"], ["a"]], "Sales")
    site.load_baskets([["b"]], "carts")
    with sqlmine.rules("SALES", db=site.db, min_count=2, **COLUMNS) as result:
        assert itemsets_of(result) == {("a",): 3, ("b",): 2, ("a", "b"): 2}
        assert "<table" in result._repr_html_()
        with pytest.raises(Exception, match="sqlmine_runs"):
            site.sql("select * from sqlmine_runs")
    with sqlmine.rules("sales", db=site.db, into="shop", min_count=2, **COLUMNS) as result:
        sqlmine.recommend(result, "carts", into="offers")
        assert len(result.rules) == 2
    assert site.sql("select basket, item from offers_recommendations") == [(0, "a")]


@pytest.mark.parametrize("table", ["shop_items", "sqlmine_runs"])
def test_a_users_table_is_never_replaced(site, table):
    site.load_baskets([["a", "b"]])
    site.load(table, "mine integer", [(1,)])
    with pytest.raises(sqlmine.InputError, match=rf'{table}" is in the way'):
        sqlmine.rules("sales", db=site.db, into="shop", min_count=1, **COLUMNS)
    assert site.sql(f"select * from {table}") == [(1,)]


def test_a_failed_run_is_logged_and_leaves_the_old_tables(site):
    def mine(source="sales", **options):
        sqlmine.rules(source, db=site.db, into="shop", min_count=1, **COLUMNS | options).close()

    site.load_baskets([["a", "b"]])
    mine()
    mistakes = {
        "Did you mean sales": {"source": "sails"},
        "Did you mean `item` item": {"item": "itm"},
        "nonsense": {"where": "nonsense > 1"},
        "one SQL condition": {"where": "1 = 1) or (1 = 1"},
        "not one SELECT": {"source": "select 1 as a; drop table sales"},
        "meet.*where.*`allow_empty`": {"where": "basket < 0"},
    }
    for message, options in mistakes.items():
        with pytest.raises(sqlmine.InputError, match=message):
            mine(**options)
    with pytest.raises(sqlmine.InputError):
        mine("delete from sales returning *")
    assert site.value("select count(*) from shop_rules") == site.value("select count(*) from sales")
    assert site.value("select count(*) from sqlmine_runs where status = 'failed'") == 7
    with pytest.raises(sqlmine.InputError, match="Did you mean shop"):
        sqlmine.export("shoq", db=site.db, to="nowhere")


def test_columns_and_types_may_change_between_runs(site):
    def mine(source, **options):
        sqlmine.rules(source, db=site.db, into="shop", min_count=1, **COLUMNS, **options).close()
        return stored("shop", site.db)["rules"]

    site.load_baskets([["a", "b"]])
    assert "p_value" in mine("sales", measures="p_value")[0]
    types, _, _, rows = mine("select basket, 7 as item from sales union select 0, 8")
    assert "p_value" not in types and types["antecedent"].endswith(("INT[]", "INTEGER[]"))
    assert sorted(row[list(types).index("antecedent")] for row in rows) == [[7], [8]]
    assert mine("sales", columns=["lift", "antecedent"])[3] == [(1, ["a"]), (1, ["b"])]
    assert not stored("shop", site.db).get("rule_items", [[]])[-1]
    (listed,) = site.sql("select antecedent from shop_rules order by antecedent limit 1")[0]
    assert (listed if site.system in ("duckdb", "postgres") else json.loads(listed)) == ["a"]
