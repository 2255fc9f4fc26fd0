import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import sqlmine
from sqlmine.engine.observer import Observer
from sqlmine.verbs import VERBS
from tests.support import COLUMNS, every_miner, lines, objects, random_baskets, records, store

TABLES = {"x_items", "x_itemsets", "x_rules", "x_top_rules", "x_rule_items"}
LOG = {"sqlmine_runs", "sqlmine_levels"}


def mine(db, baskets=("ab", "ab", "c"), **options):
    return sqlmine.rules(
        lines(baskets), **COLUMNS, db=db, **{"min_count": 1, "into": "x"} | options
    )


def contents(con):
    return {table: sorted(con.sql(f"from {table}").fetchall()) for table in TABLES}


@every_miner
def test_a_borrowed_connection_gains_only_the_results(con, miner):
    settings = con.sql("select name, value from duckdb_settings()").fetchall()
    mine(con, threads=1, memory_limit="1GB", **miner)
    assert objects(con) >= TABLES | LOG
    assert all(name.startswith("x_") for name in objects(con) - LOG)
    assert con.sql("select name, value from duckdb_settings()").fetchall() == settings


def test_tables_and_columns_carry_comments(full):
    con = full[1].connection
    assert con.sql("from duckdb_tables() where comment is null").fetchall() == []
    assert con.sql("from duckdb_columns() where comment is null and not internal").fetchall() == []


def test_the_log_records_the_run(con):
    result = mine(con, algorithm="apriori")
    (row,) = records(con.sql("from sqlmine_runs"))
    assert str(row["run_id"]) == result.run.run_id
    assert row.keys() == vars(result.run).keys() - {"levels"}
    assert (row["status"], row["basket_count"], row["min_count"], row["format_version"]) == (
        "done",
        3,
        1,
        3,
    )
    assert json.loads(row["row_counts"])["rules"] == 2
    assert json.loads(row["options"])["min_confidence"] == 0.1
    assert con.sql("select size, frequent from sqlmine_levels").fetchall() == [(1, 3), (2, 1)]


@pytest.mark.parametrize(
    "theirs",
    ["table x_rules", "view x_items", "table X_RULE_ITEMS", "table sqlmine_runs"],
)
def test_a_users_table_is_never_replaced(con, theirs):
    con.execute(f"create {theirs} as select 42")
    with pytest.raises(sqlmine.InputError, match="in the way"):
        mine(con)
    assert con.sql(f"from {theirs.split()[1]}").fetchall() == [(42,)]


def test_another_prefixs_table_is_not_replaced(con):
    mine(con)
    with pytest.raises(sqlmine.InputError, match="x_top_rules"):
        mine(con, into="x_top")


def test_a_later_format_is_refused(con):
    mine(con)
    con.execute("comment on table sqlmine_runs is 'sqlmine format 99.'")
    with pytest.raises(sqlmine.WarehouseError, match="Upgrade sqlmine"):
        mine(con)


def test_a_failed_run_is_logged_and_leaves_the_old_tables(con):
    mine(con)
    before, there = contents(con), objects(con)
    with pytest.raises(sqlmine.TooManyPatterns):
        mine(con, ["abcdef"], max_patterns=10)
    assert (contents(con), objects(con)) == (before, there)
    statuses = con.sql("select status, error is null from sqlmine_runs order by started_at")
    assert statuses.fetchall() == [("done", True), ("failed", False)]


@pytest.mark.parametrize("table", ["x_itemsets", "x_changes"])
def test_an_interruption_between_tables_leaves_the_old_ones(con, table):
    class Interrupter(Observer):
        def statement(self, sql):
            if sql.startswith("create or replace") and f'"{table}" as' in sql:
                raise KeyboardInterrupt

    mine(con, changes=True)
    before, verb = contents(con), VERBS["rules"]
    options = verb.options.parse({**COLUMNS, "db": con, "min_count": 1, "into": "x"})
    with pytest.raises(KeyboardInterrupt):
        verb.execute(lines(["xyz"]), options, Interrupter())
    assert contents(con) == before


@pytest.fixture(scope="module")
def full():
    """The baskets of a small shop, and the result of mining them on a connection of its own."""
    baskets = random_baskets(1, 600, 200, 6, bundles=4)
    baskets = [[str(item) for item in basket] for basket in baskets]
    with mine(None, baskets, min_count=3) as result:
        yield baskets, result


@every_miner
def test_a_callers_transaction_is_joined_and_never_committed(con, full, miner):
    baskets, expected = full[0], sorted(full[1].rules.fetchall())
    con.begin()
    assert sorted(mine(con, baskets, min_count=3, **miner).rules.fetchall()) == expected
    con.rollback()
    assert objects(con) == set()


def test_an_aborted_transaction_is_reported(con):
    con.begin()
    with pytest.raises(sqlmine.InputError, match="roll it back"):
        sqlmine.rules("select 1 as basket, 'x'::int as item", **COLUMNS, db=con)


def test_fewer_tables_drop_none(con):
    mine(con)
    result = mine(con, columns="lift")
    assert objects(con) >= TABLES - {"x_rule_items"}
    assert "x_rule_items" not in objects(con)
    assert "x_top_rules" in result.run.notes[-1]
    with pytest.raises(sqlmine.SqlmineError, match="columns"):
        result.top_rules  # noqa: B018


def test_temporary_results_work_read_only_and_never_change(tmp_path):
    with duckdb.connect(tmp_path / "w.duckdb") as con:
        store(con, ["ab", "ab"])
    with duckdb.connect(tmp_path / "w.duckdb", read_only=True) as con:
        first = sqlmine.rules("lines", **COLUMNS, db=con)
        with mine(con, ["xyz"], into=None):
            assert first.rules.count("*").fetchall() == [(2,)]
        first.close()
        assert objects(con) == {"lines"}
        with pytest.raises(sqlmine.WarehouseError, match="read-only"):
            mine(con)


@pytest.mark.parametrize(
    ("into", "place"),
    [
        ("new.x", "memory.new"),
        ("other.x", "other.main"),
        ("Other.deep.x", "other.deep"),
        ('"it\'s ""a.b""".x', 'memory."it\'s ""a.b"""'),
    ],
)
def test_into_may_name_a_schema_and_a_database(con, into, place):
    con.execute("attach ':memory:' as other")
    for _ in range(2):
        mine(con, into=into)
    assert con.sql(f"select count(*) from {place}.x_rule_items").fetchall() == [(4,)]
    assert con.sql(f"select count(*) from {place}.sqlmine_runs").fetchall() == [(2,)]


def test_the_view_works_when_the_file_is_attached_under_another_name(con, tmp_path):
    mine(tmp_path / "w.duckdb").close()
    con.execute(f"attach '{tmp_path}/w.duckdb' as elsewhere; create table x_rules (other int)")
    assert con.sql("select count(*) from elsewhere.x_rule_items").fetchall() == [(4,)]


def test_a_new_file_is_in_a_storage_version_that_bi_drivers_read(tmp_path):
    tags = mine(tmp_path / "w.duckdb").connection.sql("select tags from duckdb_databases()")
    assert {"storage_version": "v1.4.0+"} in [row[0] for row in tags.fetchall()]


def test_a_path_works_beside_an_open_connection_to_it(tmp_path):
    with duckdb.connect(tmp_path / "w.duckdb") as con:
        threads = con.sql("select current_setting('threads')").fetchall()
        mine(tmp_path / "w.duckdb", threads=7).close()
        assert con.sql("select count(*) from x_rules").fetchall() == [(2,)]
        assert con.sql("select current_setting('threads')").fetchall() == threads


def test_threads_may_publish_at_once(con):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda into: mine(con.cursor(), into=into), "xxyy"))
    assert con.sql("select count(*) from sqlmine_runs where status = 'done'").fetchall() == [(4,)]


@pytest.mark.parametrize(
    ("baskets", "options", "why"),
    [([], {}, "no rows"), (["a", "b"], {"min_count": 2}, "no item is in 2 baskets")],
)
@every_miner
def test_an_empty_result_has_the_full_schema_and_says_why(con, full, baskets, options, why, miner):
    empty = mine(con, baskets, **options, **miner)
    for kind in full[1].tables:
        expected, found = getattr(full[1], kind), getattr(empty, kind)
        assert (found.columns, found.types) == (expected.columns, expected.types)
        assert found.fetchall() == []
    assert why in empty.run.notes[-1]


def test_passwords_stay_out_of_the_log(con):
    query = "select 1 as basket, 'a' as item, 'postgresql://me:hunter2@db/x', 'password=hunter2'"
    sqlmine.itemsets(query, **COLUMNS, db=con, into="x", where="'pwd=hunter2' <> item")
    with pytest.raises(sqlmine.InputError) as error:
        sqlmine.itemsets(f"{query} from nowhere", **COLUMNS, db=con, into="x")
    assert "hunter2" not in str(con.sql("from sqlmine_runs").fetchall()) + str(error.value)


def test_small_jobs_never_import_the_heavy_libraries(tmp_path):
    (tmp_path / "a.csv").write_text("basket,item\n1,a\n1,b\n2,a\n2,b\n")
    script = """
import sys, sqlmine
assert sqlmine.rules("a.csv", basket="basket", item="item").run.algorithm == "apriori"
assert not {"llvmlite", "numpy", "pandas", "pyarrow"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
