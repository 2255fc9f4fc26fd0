"""A slip in an address, a name or a condition is refused with its fix, and shows no password."""

import json
import socket
import traceback

import duckdb
import pytest
from click.testing import CliRunner

import sqlmine
from sqlmine.cli.app import app
from sqlmine.options.warehouse import WarehouseOptions
from tests.integrations.databases import OTHERS, SERVERS, on
from tests.support import COLUMNS

MINING = {"min_count": 1, **COLUMNS}
FLAGS = ["--basket", "basket", "--item", "item", "--min-count", "1"]


def invoke(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False)


@pytest.mark.parametrize(
    "form",
    [
        "host=127.0.0.1 port=1 dbname=shop user=ann password=hush",
        "password = 'hush hush'",
        "ann:hush@127.0.0.1:1/shop",
        "ann:hush/hush@127.0.0.1",
        "ann/hush@127.0.0.1:1/shop",
        "postgresql:/ann:hush@127.0.0.1:1/shop",
        "jdbc:postgresql://127.0.0.1:1/shop?password=hush",
        "oracle://ann:hush hush@127.0.0.1:1/shop",
        "Server=127.0.0.1,1;Uid=ann;Pwd={hush;hush}",
    ],
)
def test_a_stray_address_is_refused_everywhere_and_never_repeated(form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ("--db", "--source-db", "--attach", "--labels", "--into")
    for words in [
        *(["rules", "select 1 as basket, 1 as item", *FLAGS, flag, form] for flag in options),
        ["rules", form, *FLAGS],
        ["export", "shop", "--to", form],
        ["export", "shop", "--to", "out", "--db", form],
        ["demo", "--db", form],
        ["rules", "sales", form, *FLAGS],
        ["rules", "sales", f"--limit={form}"],
        ["run", "jobs.toml", form],
        ["export", form, "--to", "out"],
        [form],
    ]:
        ran = invoke(*words)
        assert ran.exit_code == 2 and "address" in ran.stderr and "hush" not in ran.output, words
    assert not list(tmp_path.iterdir())
    for key in ("db", "source_db", "attach", "export", "source"):
        keys = {"kind": "rules", "source": "sales", **COLUMNS, key: form}
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        (tmp_path / "jobs.toml").write_text("[jobs.a]\n" + "".join(lines))
        with pytest.raises(sqlmine.InputError, match="address") as raised:
            sqlmine.run("jobs.toml")
        assert "hush" not in "".join(traceback.format_exception(raised.value)), key


def test_real_paths_are_no_addresses():
    for path in (
        *("ann@home/shop@2.duckdb", r"C:\ann@home\a.duckdb", "c:/a@b", "./ann:x@y", "/a:b@c"),
        *("md:shop?motherduck_token=x", ":memory:", "host=a/day=1/x.duckdb", "at 10:30.duckdb"),
        "copies/shop@2025-01-01T10:30.duckdb",
    ):
        assert WarehouseOptions.parse({"db": path}).db == path


def test_a_destination_of_the_wrong_kind_is_refused(con, tmp_path):
    result = sqlmine.itemsets([["a"]], db=con, into='"a/b"', min_count=1)
    assert result.run.name == "a/b"
    for into in ("s3://lake/res", "out/res", "rules.csv"):
        with pytest.raises(sqlmine.InputError, match="sqlmine export"):
            sqlmine.itemsets([["a"]], db=con, into=into)
    result = sqlmine.itemsets([["a"]], db=con, into="x", min_count=1)
    for to in (tmp_path / "x.duckdb", tmp_path / "y.db"):
        with pytest.raises(sqlmine.InputError, match="would become a folder"):
            sqlmine.export(result, to=to)
    for to in (tmp_path / "y.db", tmp_path / "z.sqlite"):
        to.mkdir()
        assert str(to / "x_items.parquet") in sqlmine.export(result, to=to)


@on("mysql", "sqlite")
def test_a_name_in_double_quotes_is_never_taken_for_text(site):
    site.load("sales", "basket int, item text, Country text", [(1, "a", "UK"), (2, "b", "FR")])
    narrow = 'select basket, item as "item" from sales where '
    for source, where in ("sales", "\"Contry\" <> 'UK'"), (narrow + "\"Contry\" <> 'UK'", None):
        with pytest.raises(sqlmine.InputError, match=r"(?s)(?=.*Contry).*single quotes"):
            sqlmine.itemsets(source, where=where, db=site.db, **MINING)
    country = "`Country`" if site.system == "mysql" else '"Country"'
    source = f"""{narrow} {country} not in ('UK', '"x"') -- "y"\n and true"""
    assert sqlmine.itemsets(source, db=site.db, **MINING).run.rows_read == 1


@on(*SERVERS)
def test_a_repeated_column_a_stored_where_and_new_columns_are_explained(site):
    site.load_baskets([["a", "b"]])
    with pytest.raises(sqlmine.InputError, match="Two columns have one name"):
        sqlmine.rules("select * from sales a join sales b on true", db=site.db, **MINING)
    options = {"into": "shop", "where": "basket >= 0", **MINING}
    sqlmine.rules("sales", db=site.db, **options).close()
    tables = "all tables in schema public" if site.system == "postgres" else "*"
    writer = site.user(f"select, insert, delete on {tables}")
    with pytest.raises(sqlmine.WarehouseError, match=r"changed \(shop_rules.p_value.*their owner"):
        sqlmine.rules("sales", db=writer, measures="p_value", **options)
    site.sql("alter table sales rename column basket to cart")
    with pytest.raises(sqlmine.InputError, match=r"its `where`: basket >= 0\n.* true for every"):
        sqlmine.matches("shop", "sales", db=site.db, basket="cart", item="item")


@on(*OTHERS)
def test_names_that_differ_in_case_are_one(site):
    schema = "" if site.system == "sqlite" else f"Mart{site.db[-8:]}."
    for into, items in (f"{schema}Shop", "a"), (f"{schema}Shop".swapcase(), "ab"):
        source = " union ".join(f"select 1 as basket, '{item}' as item" for item in items)
        ran = invoke("itemsets", source, *FLAGS, "--db", site.db, "--into", into, "--show-sql")
        assert ("Created the schema" in ran.stderr) == bool(schema and items == "a")
        typed = f"{schema}Shop_itemsets"
        assert f"Wrote {typed.lower() if site.system == 'postgres' else typed} (" in ran.stderr
        assert site.value(f"select count(*) from {schema}Shop_items") == len(items)
    assert " (db):\n" in ran.stderr
    page = sqlmine.report(f"{schema}shop", db=site.db, output=site.folder / "page.html")
    assert page.exists()


@on("postgres")
def test_an_earlier_exports_capitals_stay_and_a_missing_table_has_a_hint(site):
    site.sql('create schema "Sales"')
    site.load_baskets([["a"]], '"Sales"."OrderLines"')
    site.load_baskets([["a"]], "lines")
    sqlmine.itemsets("sales.orderlines", db=site.db, into="shop", **MINING).close()
    site.sql('alter table shop_items rename to "Shop_items"; delete from "Shop_items"')
    sqlmine.itemsets("lines", db=site.db, into="Shop", **MINING).close()
    assert site.sql("select to_regclass('shop_items'), item from \"Shop_items\"") == [(None, "a")]
    hints = {
        "Sale.OrderLines": 'no schema "Sale".* Did you mean Sales',
        "OrderLines": r"Did you mean Sales\.OrderLines\? Its tables: lines\.$",
    }
    for source, hint in hints.items():
        with pytest.raises(sqlmine.InputError, match=hint):
            sqlmine.itemsets(source, db=site.db, **MINING)


@on("postgres", "duckdb")
def test_what_source_db_lacks_or_a_job_writes_is_read_in_db(site, tmp_path):
    site.load_baskets([["a", "b"]])
    site.load("first_items", "count int, item text", [(1, "stale")])
    (tmp_path / "jobs.toml").write_text(f"""source_db = "{site.db}"
        min_count = 1
        kind = "itemsets"
        item = "item"
        jobs.second = {{source = "first_items", basket = "count"}}
        jobs.first = {{source = "sales", basket = "basket", labels = "Products"}}""")
    with duckdb.connect() as con:
        with pytest.raises(sqlmine.SqlmineError, match="A look-up is read in `source_db`"):
            sqlmine.run(tmp_path / "jobs.toml", db=con)
        con.execute("create table products as select 'a' as item, 'Ale' as name")
        sqlmine.run(tmp_path / "jobs.toml", db=con)
        assert con.sql("select min(label) from first_items").fetchall() == [("Ale",)]
        assert con.sql("select item from second_items order by 1").fetchall() == [("a",), ("b",)]


@on(*SERVERS)
def test_a_failure_to_connect_leads_with_its_cause(site):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        stopped = f"{site.db.rpartition(':')[0]}:{deaf.getsockname()[1]}/shop"
        for db, cause in (stopped, "no server answers"), (f"{site.db}x", "it has no database"):
            with pytest.raises(
                sqlmine.WarehouseError, match=rf"^Cannot connect to \w+: {cause}"
            ) as e:
                sqlmine.rules("sales", db=db, **COLUMNS)
            assert "\t" not in str(e.value) and "password" not in str(e.value)


def test_an_address_is_refused_as_an_item():
    with pytest.raises(sqlmine.InputError, match="address") as raised:
        sqlmine.itemsets([["a"]], exclude="mysql://ann:hush@127.0.0.1:1/shop")
    assert "hush" not in str(raised.value)
