"""Real Spark on loopback: one Java process, whose tasks run in Python processes of their own.

Starting it takes many seconds, and pytest-xdist would start one in each worker that is given a
test. So the checks that share it are subtests of one test.
"""

import datetime
import decimal
import os
import pickle
import random
import socket
import zoneinfo
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sqlmine
from sqlmine.catalog.display import unit
from sqlmine.cluster.parts import Parts
from sqlmine.cluster.session import session_at
from tests import oracle
from tests.cluster.support import MASTER, needs_spark
from tests.inputs.reading import case
from tests.support import COLUMNS, itemsets_of, lines, objects, random_baskets, rules_of, store

LOGGED = ("basket_count", "item_count", "min_count", "rows_read", "skipped", "row_counts", "notes")
SETTINGS = {
    "python.daemon.module": "tests.cluster.daemon",
    "sql.codegen.wholeStage": "false",  # Compiling a query costs more than running it.
    "sql.codegen.factoryMode": "NO_CODEGEN",
    "sql.shuffle.partitions": 2,
    "plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
    "connect.grpc.binding.address": "127.0.0.1",
}


@pytest.fixture
def spark(monkeypatch, tmp_path):
    needs_spark()
    monkeypatch.setenv("PYTHONPATH", str(Path(sqlmine.__file__).parent.parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        chosen = SETTINGS | {"connect.grpc.binding.port": free.getsockname()[1]}
    settings = " ".join(f"--conf spark.{key}={value}" for key, value in chosen.items())
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", f"{settings} pyspark-shell")
    with session_at(MASTER) as session:
        yield session
    assert not Path("spark-warehouse").exists()


def held(spark):
    """What a run must leave as it was."""
    context = spark.sparkContext
    cached = not spark._jsparkSession.sharedState().cacheManager().isEmpty()
    return spark.conf.getAll, cached, context._jsc.getPersistentRDDs().size(), dict(os.environ)


def same_as_in_duckdb(verb, frame, rows, **options):
    """Every table, with its types, and the run's figures and notes."""
    ours, theirs = verb(frame, **options), verb(rows, **options)
    assert ours.run.algorithm == "son"
    assert ours.tables.keys() == theirs.tables.keys()
    for kind in theirs.tables:
        one, other = (getattr(each, kind).order("all") for each in (ours, theirs))
        assert one.types == other.types
        assert one.to_arrow_table().to_pylist() == other.to_arrow_table().to_pylist(), kind
    for figure in LOGGED:
        assert getattr(ours.run, figure) == getattr(theirs.run, figure), figure
    return ours


def shop_rows(seed=5):
    """Lines with every blemish: no key, no item, repeats, returns, spellings and rival names."""
    draw = random.Random(seed)
    products = ["tea", "Tea", "milk", "Éclair", "zest", "it's", "bag", "jam", "bun", "oat", None]
    rows = []
    for key, basket in enumerate(random_baskets(seed, 400, len(products), 7, bundles=3)):
        for item in basket or [-1]:
            rows.append(
                {
                    "till": None if draw.random() < 0.03 else "aAb"[key % 3],
                    "order.no": key // 3,
                    "product": products[item],
                    "name": draw.choice([f"No. {item // 2}", f" No. {item // 2}", "Other", None]),
                    "qty": draw.choice([1, 1, 1, 1, 2, 0, -1, None]),
                    "store": [None, "north", "south"][key % 7 % 3],
                }
            )
    return pa.Table.from_pylist(rows)


SHOP = {"basket": ["till", "order.no"], "item": "product"}


def matches_the_oracle(spark):
    baskets = random_baskets(1, 600, 25, 7, bundles=4)
    result = sqlmine.rules(spark.createDataFrame(lines(baskets)), **COLUMNS, min_count=6)
    assert itemsets_of(result) == oracle.itemsets(baskets, 6)
    assert rules_of(result).keys() == oracle.rules(baskets, 6).keys()
    assert result.run.basket_count == 600


def skewed_partitions_and_parts(spark):
    """One partition holds nearly all, baskets straddle partitions, and one part has a bundle."""
    from pyspark.sql.functions import col, hash, pmod

    keys = spark.range(300).select(pmod(hash("id"), 4)).collect()
    baskets = random_baskets(2, 300, 12, 4)
    for basket, (part,) in zip(baskets, keys, strict=True):
        basket += [20, 21, 22] if part == 0 else []
    baskets += [[0, 1] * 400]
    frame = spark.createDataFrame(lines(baskets)).repartition(5, col("item") > 9)
    result = sqlmine.itemsets(frame, **COLUMNS, min_count=5, algorithm="son", chunks=4)
    assert itemsets_of(result) == oracle.itemsets(baskets, 5)
    assert "4 chunks" in result.run.algorithm_reason


def more_answers_than_the_driver_fetches_at_once(spark):
    parts = pa.table({"part": range(40), "tables": [pickle.dumps("x" * n) for n in range(40)]})
    lengths = Parts(spark.createDataFrame(parts), list(range(40))).map(len)
    assert sorted(lengths) == list(range(40))


def reading_options(spark):
    from pyspark.sql.functions import collate

    rows = shop_rows()
    frame = spark.createDataFrame(rows)
    frame = frame.withColumns({each: collate(each, "UTF8_LCASE") for each in ("till", "product")})
    where = """"order.no" <> 7 and store is distinct from 'south'"""
    options = {"where": where, "quantity": "qty", "label": "name", "max_width": 5}
    result = same_as_in_duckdb(sqlmine.rules, frame, rows, **SHOP, **options, min_count=4)
    assert len(result.run.skipped) == 5


def fields_on_an_orders_first_line(spark):
    rows = pa.Table.from_pandas(pd.read_csv(case("01")))
    options = {"basket": "order", "item": "product", "where": "status = 'paid'", "by": "country"}
    frame = spark.createDataFrame(rows)
    result = same_as_in_duckdb(sqlmine.itemsets, frame, rows, **options, min_count=1)
    assert result.run.skipped == {"not meeting where": 2}


def segments_and_named_items(spark):
    rows = shop_rows()
    kinds = pa.table({"product": ["tea", "milk", "jam", "bun"], "kind": list("aabb")})
    options = {"within": "store = 'north'", "taxonomy": kinds, "across": "kind", "max_size": 2}
    result = same_as_in_duckdb(
        sqlmine.rules, spark.createDataFrame(rows), rows, **SHOP, **options, min_count=9
    )
    assert result.rules.filter("adjusted_lift <> lift").fetchall()
    split = {"basket": "order.no", "item": "product", "by": "store", "min_count": 20}
    result = same_as_in_duckdb(sqlmine.itemsets, spark.createDataFrame(rows), rows, **split)
    assert unit(result.run) == "basket-segment pair"
    options = {"by": "store", "exclude": "bag", "include": "milk", "ignore_case": True}
    result = same_as_in_duckdb(
        sqlmine.rules, spark.createDataFrame(rows), rows, **SHOP, **options, min_support=0.05
    )
    assert result.run.row_counts["segments"] == 3
    assert result.run.row_counts["rules"] > 10


def categories_and_closed_sets(spark):
    rows = shop_rows()
    aisles = pa.table({"product": ["tea", "milk", "jam"], "aisle": ["drinks", "drinks", "jars"]})
    options = {**SHOP, "keep": "closed", "max_item_support": 0.6, "min_count": 8}

    def verb(source, **options):
        look_up = aisles if source is rows else spark.createDataFrame(aisles)
        return sqlmine.itemsets(source, taxonomy=look_up, **options)

    result = same_as_in_duckdb(verb, spark.createDataFrame(rows), rows, **options)
    assert ("aisle=jars",) in itemsets_of(result)


def arrays_of_decimals_under_top(spark):
    baskets = [
        [decimal.Decimal(item) / 4 if item != 3 else None for item in basket] or None
        for basket in random_baskets(3, 300, 15, 6, bundles=2)
    ]
    rows = pa.table({"bought": pa.array(baskets, pa.list_(pa.decimal128(6, 2)))})
    result = same_as_in_duckdb(sqlmine.itemsets, spark.createDataFrame(rows), rows, top=20)
    assert result.run.min_count > 10


def no_rows(spark):
    noon = datetime.datetime(2026, 1, 1, 12, tzinfo=zoneinfo.ZoneInfo("UTC"))
    rows = pa.table({"basket": [1], "item": [noon]})
    frame = spark.createDataFrame(rows).where("basket > 1")
    same_as_in_duckdb(sqlmine.rules, frame, rows.slice(1), **COLUMNS)


def jobs_by_master_address(spark):
    """A DuckDB table, Parquet files, and a SELECT on Spark's catalog."""
    baskets = random_baskets(4, 200, 10, 5, bundles=2)
    for key, rows in enumerate([lines(baskets).slice(0, 301), lines(baskets).slice(301)]):
        Path(f"the lake/key={key}").mkdir(parents=True)
        pq.write_table(rows, f"the lake/key={key}/one.parquet")
    spark.createDataFrame(lines(baskets)).createOrReplaceTempView("in_spark")
    with Path("jobs.toml").open("w") as file:
        file.write(f"""
            kind = "itemsets"
            spark = "{MASTER}"
            basket = "basket"
            item = "item"
            min_count = 7
            jobs.stored = {{ source = "lines", value = "item" }}
            jobs.files.source = "the lake/*/*.parquet"
            jobs.files.where = "key < 2"
            jobs.files.columns = ["items", "count"]
            jobs.catalog = {{ source = "select * from in_spark", columns = ["items", "count"] }}
        """)
    with duckdb.connect() as con:
        store(con, baskets)
        runs = sqlmine.run("jobs.toml", db=con)
        for job, run in runs.items():
            found = con.sql(f"select items, count from {job}_itemsets").fetchall()
            assert {tuple(items): count for items, count in found} == oracle.itemsets(baskets, 7)
            assert ("DuckDB read" in run.algorithm_reason) == (job == "stored")
        assert len(runs) == 3
    with pytest.raises(sqlmine.InputError, match="Its columns: basket, item, key"):
        sqlmine.itemsets("the lake", spark=MASTER, basket="basket", item="none")


def a_catalog_table_into_a_new_database(spark):
    baskets = random_baskets(5, 100, 6, 4)
    spark.createDataFrame(lines(baskets)).write.saveAsTable(
        "sold", path=str(Path("sold").absolute())
    )
    options = {"spark": MASTER, "db": "new.duckdb", "into": "shop", "min_count": 5, **COLUMNS}
    with sqlmine.rules("spark_catalog.default.sold", **options) as result:
        assert itemsets_of(result) == oracle.itemsets(baskets, 5)


def refusals(spark):
    """Before any work: reading a row of this frame would fail."""
    frame = (
        spark.createDataFrame(shop_rows()).repartition(2).where("assert_true(rand() > 1) is null")
    )
    for options, message in [
        ({"item": "prodcut"}, 'DataFrame has no column "prodcut". Did you mean `item` product'),
        ({"where": "price > 0"}, "`where` is not a condition on the pyspark DataFrame"),
        ({"where": "qty in (from other)"}, "reads a table. Filter the source in Spark"),
        ({"value": "qty"}, "cannot apply `value`"),
        ({"shape": "attributes"}, "cannot apply `shape` attributes"),
        ({"shape": "lists"}, "Give `separator`"),
        ({"algorithm": "apriori"}, "Leave `algorithm` out"),
        ({"spark": "local[1]"}, "Spark allows only one"),
    ]:
        with pytest.raises(sqlmine.InputError, match=message):
            sqlmine.rules(frame, **SHOP | options)
    for verb, options in [
        (sqlmine.negative, SHOP),
        (sqlmine.profile, {}),
        (sqlmine.sequences, {"object": "till", "time": "order.no", "item": "product"}),
    ]:
        with pytest.raises(sqlmine.InputError, match="Only itemsets and rules"):
            verb(frame, **options)
    with pytest.raises(sqlmine.InputError, match="Spark cannot read the pyspark DataFrame"):
        sqlmine.rules(frame, **SHOP)
    frame.createOrReplaceTempView("kept")
    for source in ("nowhere", "select * from nowhere", "drop view kept; --", "nowhere.parquet"):
        with pytest.raises(sqlmine.InputError, match="Spark") as refused:
            sqlmine.rules(source, spark=MASTER, **SHOP)
        assert "\tat " not in str(refused.value)
    assert spark.catalog.tableExists("kept")


def failures_on_the_executors(spark):
    frame = spark.createDataFrame(lines([list(range(30))] * 20))
    with duckdb.connect() as con:
        with pytest.raises(sqlmine.TooManyPatterns):
            sqlmine.itemsets(frame, **COLUMNS, db=con, min_count=2, max_size=3, max_patterns=50)
        assert not objects(con)
    Path("bare").mkdir()
    Path("bare/sqlmine.py").write_text("raise ModuleNotFoundError('No module named sqlmine')")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(spark.sparkContext.environment, "PYTHONPATH", str(Path("bare").absolute()))
        with pytest.raises(sqlmine.SqlmineError, match=r"cannot run sqlmine\. Install.*No module"):
            sqlmine.itemsets(frame, **COLUMNS)


def dropped_rules_are_counted_on_the_executors(spark):
    rows, found = shop_rows(), []
    for source in (spark.createDataFrame(rows), rows):
        options = {**SHOP, "db": duckdb.connect(), "into": "x", "by": "store", "min_count": 9}
        sqlmine.rules(shop_rows(6), changes=True, **options)
        dropped = sqlmine.rules(source, **options).changes.filter("status = 'dropped'")
        found.append(sorted(dropped.select("rule_id, new_count, new_lift").fetchall()))
    assert found[0] == found[1]
    assert len({count for _, count, _ in found[0]}) > 3


def a_delta_table_is_no_heap_of_files(spark):
    from deltalake import write_deltalake

    for baskets in ([["old"]], [["new"]]):
        write_deltalake("delta", lines(baskets), mode="overwrite")
    options = {"spark": MASTER, "min_count": 1, **COLUMNS}
    assert itemsets_of(sqlmine.itemsets("./delta", **options)) == {("new",): 1}
    with pytest.raises(sqlmine.InputError, match="a table in the Delta format"):
        sqlmine.itemsets(Path("delta").absolute().as_uri(), **options)


@contextmanager
def connected_to(spark):
    """A session of Spark Connect, whose server is in the Java process that runs already."""
    from pyspark.sql.connect.session import SparkSession

    port = spark.conf.get("spark.connect.grpc.binding.port")
    # As in a process that has only such a session.
    with patch.dict(os.environ, SPARK_CONNECT_MODE_ENABLED="1", no_grpc_proxy="127.0.0.1"):
        remote = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").getOrCreate()
        try:
            yield remote
        finally:
            remote.stop()


CHECKS = [
    matches_the_oracle,
    skewed_partitions_and_parts,
    more_answers_than_the_driver_fetches_at_once,
    reading_options,
    fields_on_an_orders_first_line,
    segments_and_named_items,
    categories_and_closed_sets,
    arrays_of_decimals_under_top,
    no_rows,
    dropped_rules_are_counted_on_the_executors,
    jobs_by_master_address,
    a_catalog_table_into_a_new_database,
    a_delta_table_is_no_heap_of_files,
    refusals,
    failures_on_the_executors,
]


@pytest.mark.filterwarnings("ignore:PySpark does not yet fully support pandas")
def test_a_cluster_gives_what_one_machine_does(spark, subtests):
    for check in CHECKS:
        with subtests.test(check.__name__):
            before = held(spark)
            check(spark)
            assert held(spark) == before
    with subtests.test("Spark Connect"), connected_to(spark) as remote:
        matches_the_oracle(remote)
        categories_and_closed_sets(remote)
        more_answers_than_the_driver_fetches_at_once(remote)
        assert held(spark)[1:3] == before[1:3]
        no_rows(remote)
        failing = remote.range(1).selectExpr("id as basket", "raise_error('No.')::int as item")
        with pytest.raises(sqlmine.SqlmineError, match=r"The Spark job failed\.\n.* No\. .*$"):
            sqlmine.rules(failing, **COLUMNS)
