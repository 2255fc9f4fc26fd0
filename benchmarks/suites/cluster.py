"""The Spark path against Spark's own miner."""

import gc
import os
import sys
import tempfile
import time
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

import sqlmine
from benchmarks import data
from benchmarks.timing import Comparison, medians

_BASKETS = 1_000_000
_MIN_COUNT = 100
_MLLIB_PARTITIONS = 16  # So that both cores work, and each prefix tree fits the heap.
_CLUSTER = "local-cluster[2,1,4096]"  # Two executors, each with one core and 4 GB.


def spark(repeats: int, baskets: int = _BASKETS, warm_up: int = 50_000) -> Iterator[Comparison]:
    """Itemsets on a local Spark cluster against MLlib's FPGrowth, from Parquet to every row"""
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    try:
        from pyspark.sql import SparkSession
    except ImportError:
        raise data.MissingData("needs PySpark: pip install 'sqlmine[spark]'") from None
    settings = {
        "spark.executor.memory": "4g",
        "spark.sql.shuffle.partitions": "4",  # The default of 200 would slow MLlib down here.
        "spark.log.level": "ERROR",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    builder = SparkSession.builder.master(_CLUSTER).config(map=settings)
    with tempfile.TemporaryDirectory() as folder, builder.getOrCreate() as session:
        sizes = {}
        for count in (warm_up, baskets):
            basket, item = data.generated(count)
            pq.write_table(pa.table({"basket": basket, "item": item}), f"{folder}/{count}.parquet")
            sizes[count] = len(basket)
        rows = {}

        def contender(mine):
            # The round that only warms up gets a small input, since MLlib takes minutes.
            counts = iter([warm_up, *[baskets] * repeats])

            def run() -> float:
                count = next(counts)
                gc.collect()
                started = time.perf_counter()
                rows[mine] = mine(session.read.parquet(f"{folder}/{count}.parquet"), count)
                return time.perf_counter() - started

            return run

        took = medians({"ours": contender(_sqlmine), "theirs": contender(_mllib)}, repeats)
    if rows[_sqlmine] != rows[_mllib]:
        raise SystemExit(f"Spark: {rows[_sqlmine]:,} rows against MLlib's {rows[_mllib]:,}")
    job = f"itemsets, {sizes[baskets]:,} generated lines at {_MIN_COUNT}"
    yield Comparison(job, rows[_sqlmine], "MLlib FPGrowth", took["theirs"], took["ours"], 2)


def _sqlmine(lines, _: int) -> int:
    options = {"basket": "basket", "item": "item", "columns": ["items", "count"]}
    with sqlmine.itemsets(lines, min_count=_MIN_COUNT, **options) as result:
        return result.run.row_counts["itemsets"]


def _mllib(lines, count: int) -> int:
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql.functions import collect_set

    baskets = lines.groupBy("basket").agg(collect_set("item").alias("items"))
    # It rounds the count up, so half a basket less is safe from floating point.
    model = FPGrowth(minSupport=(_MIN_COUNT - 0.5) / count, numPartitions=_MLLIB_PARTITIONS).fit(
        baskets
    )
    return model.freqItemsets.count()


SUITES = [spark]
