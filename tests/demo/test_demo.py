import duckdb
import pytest

import sqlmine
from sqlmine.demo import create_shop
from sqlmine.demo.shop import plan


def test_the_first_screen_shows_twenty_planted_rules(demo_run):
    ran, folder = demo_run
    assert ran.returncode == 0, ran.stderr
    with duckdb.connect(folder / "demo.duckdb", read_only=True) as con:
        shortlist = con.sql("select antecedent || consequent from shop_top_rules order by rank")
        shortlist = [frozenset(items) for (items,) in shortlist.fetchall()]
    planted = [set(mission["products"]) for mission in plan()["missions"].values()]
    assert len(ran.stdout.splitlines()) == 2 + 20
    assert len(set(shortlist)) == len(shortlist) >= 20
    assert all(any(rule <= mission for mission in planted) for rule in shortlist[:20])
    assert all(any(rule <= mission for rule in shortlist) for mission in planted)


def test_the_shop_depends_on_its_seed_alone(con):
    def lines(seed):
        create_shop(con, customers=20, seed=seed)
        return con.sql("from order_lines").fetchall()

    assert lines(1) == lines(1) != lines(2)


def test_the_demo_never_replaces_a_users_table(con):
    con.execute("create table products as select 1 as mine")
    with pytest.raises(sqlmine.InputError, match="products"):
        create_shop(con, customers=5)
    assert con.sql("from products").fetchall() == [(1,)]


def test_baskets_and_customers_are_very_unequal_so_lift_flatters_best_sellers(demo_run):
    with duckdb.connect(demo_run[1] / "demo.duckdb", read_only=True) as con:
        for whole, part in [("order_id", "product"), ("customer_id", "order_id")]:
            sizes = f"select count(distinct {part}) as size from order_lines group by {whole}"
            [(middle, large)] = con.sql(
                f"select median(size), quantile_disc(size, 0.99) from ({sizes})"
            ).fetchall()
            assert large >= 5 * middle
        unrelated = "antecedent = ['Bananas'] and consequent = ['Whole milk']"
        [(lift,)] = con.sql(f"select lift from shop_rules where {unrelated}").fetchall()
        assert lift > 1.25
