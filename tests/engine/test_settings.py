"""No setting of DuckDB changes a result, and the user has theirs back afterwards."""

import duckdb
import pytest

import sqlmine
from sqlmine.engine.templates import declarations
from sqlmine.verbs import VERBS
from tests.support import objects

ODD = {
    "arrow_large_buffer_size": "true",
    "arrow_lossless_conversion": "true",
    "arrow_output_version": "1.4",
    "arrow_output_list_view": "true",
    "Calendar": "japanese",
    "default_collation": "nocase",
    "default_null_order": "nulls_first",
    "default_order": "desc",
    "dialect_compatibility_mode": "spark",
    "disable_timestamptz_casts": "true",
    "errors_as_json": "true",
    "ieee_floating_point_ops": "false",
    "integer_division": "true",
    "old_implicit_casting": "true",
    "pandas_analyze_sample": "1",
    "preserve_identifier_case": "false",
    "preserve_insertion_order": "false",
    "produce_arrow_string_view": "true",
    # These stay in force.
    "TimeZone": "Pacific/Chatham",
    "scalar_subquery_error_on_multiple_rows": "false",
    "order_by_non_integer_literal": "true",
}
SALES = """
    create table sales as
    select
        n // 3 as basket, n // 12 as member,
        ['tea', 'Tea', 'milk', 'bun', 'jam'][1 + n * n % 13 % 5] as item,
        nullif(n // 3 % 3, 0) as shop, n * 7 % 45 as price,
        '2024-04-05 20:00:00+00'::timestamptz + to_hours(n // 3 % 4 * 9) as sold_at
    from range(240) as lines(n)
"""
LINES = {"basket": "basket", "item": "item", "min_count": 2}
EVENTS = {"object": "member", "time": "sold_at", "item": "item", "min_count": 2, "max_size": 3}
RUNS = [
    ("itemsets", {**LINES, "algorithm": "fpgrowth", "by": "shop"}),
    ("itemsets", {"basket": "member", "item": "sold_at", "by": "shop", "min_count": 2}),
    ("itemsets", {"basket": "item", "item": "shop", "by": "sold_at", "min_count": 2}),
    ("rules", {**LINES, "algorithm": "apriori", "value": "price", "customer": "member"}),
    ("rules", {"shape": "attributes", "min_count": 20, "max_size": 2}),
    ("recommend", {"basket": "basket", "item": "item"}),
    ("matches", {"patterns": "rules", "consequent": "either"}),
    ("validate", {"basket": "basket", "item": "item"}),
    ("rules", {**LINES, "holdout": 0.3, "holdout_by": "sold_at", "by": "shop"}),
    ("negative", LINES),
    ("related", {"basket": "basket", "item": "item", "by": "shop", "per_item": 2}),
    ("explain", {**LINES, "target": "shop=1", "value": "price", "customer": "member"}),
    ("sequences", {**EVENTS, "max_gap": "1 day"}),
    ("profile", {}),
    ("stream", {**LINES, "batch": "sold_at", "last": 3}),
]


def settings(con):
    return dict(con.sql("select name, value from duckdb_settings()").fetchall())


def make_odd(con):
    for setting in ODD.keys() & settings(con).keys():
        con.execute(f"set {setting} = '{ODD[setting]}'")


def tables_after(verb, options, *, is_odd):
    with duckdb.connect() as con:
        con.execute(SALES)
        con.execute("set TimeZone = 'UTC'")
        if is_odd:
            make_odd(con)
        before, first = settings(con), []
        if VERBS[verb].first_argument:
            first = [sqlmine.rules("sales", db=con, into="mined", **LINES).run.name]
        result = getattr(sqlmine, verb)(*first, "sales", db=con, into="x", **options)
        assert settings(con) == before
        assert all(result.run.row_counts[kind] for kind in list(result.tables)[:1])
        plain = con.cursor()
        for setting in ("default_collation", "default_order", "default_null_order"):
            plain.execute(f"reset global {setting}")
        plain.execute("set TimeZone = 'UTC'")
        return {
            table: sorted(plain.sql(f"select t::varchar from {table} as t").fetchall())
            for table in objects(plain)
            if table.startswith("x_") and not table.startswith("x_stream")
        }


@pytest.mark.parametrize(("verb", "options"), RUNS, ids=[verb for verb, _ in RUNS])
def test_no_setting_changes_a_table(verb, options):
    assert tables_after(verb, options, is_odd=True) == tables_after(verb, options, is_odd=False)


def test_every_verb_and_every_setting_is_tried():
    assert {verb for verb, _ in RUNS} == set(VERBS)
    assert declarations("engine/settings").keys() <= ODD.keys()


def test_other_connections_keep_their_settings_and_this_one_follows_the_database_again(con):
    other = con.cursor()
    con.execute("set global default_order = 'desc'")

    def baskets():
        assert settings(other)["default_order"] == "DESC"
        yield ["a"]

    sqlmine.itemsets(baskets(), db=con, min_count=1)
    other.execute("set global default_order = 'asc'")
    assert settings(con)["default_order"] == "ASC"


def test_a_failure_puts_the_settings_back_or_says_how_to(con):
    con.execute("set integer_division = true")
    source = "select range as basket, ('x' || range)::integer as item from range(2)"
    with pytest.raises(sqlmine.SqlmineError):
        sqlmine.itemsets(source, db=con, **LINES)
    assert settings(con)["integer_division"] == "true"
    con.begin()
    with pytest.raises(sqlmine.SqlmineError, match="Then set integer_division = 'true' again"):
        sqlmine.itemsets(source, db=con, **LINES)


def test_a_locked_setting_is_refused_only_if_it_matters():
    with duckdb.connect(config={"lock_configuration": True}) as con:
        assert sqlmine.itemsets([["a"]], db=con, min_count=1).run.basket_count == 1
    with (
        duckdb.connect(config={"lock_configuration": True, "default_order": "desc"}) as con,
        pytest.raises(sqlmine.WarehouseError, match="setting default_order is DESC"),
    ):
        sqlmine.itemsets([["a"]], db=con, min_count=1)


def test_the_users_own_sql_keeps_their_time_zone(con):
    con.execute("set TimeZone = 'Asia/Tokyo'")
    source = "select 1 as basket, day('2024-01-01 20:00:00+00'::timestamptz) as item"
    items = sqlmine.itemsets(source, db=con, **LINES | {"min_count": 1}).items
    assert items.select("item").fetchall() == [(2,)]
