"""The Spark path against Spark's own miner."""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import sqlmine
from benchmarks import data
from benchmarks.timing import Comparison, medians

_MIN_COUNT = 100
_WARM_UP = 10_000  # Baskets.
_HOPELESS = 6  # On the large job, MLlib is stopped after this many times sqlmine's time.
_CLUSTER = "local-cluster[2,1,4096]"  # Two executors, each with one core and 4 GB.
_SETTINGS = {
    "spark.executor.memory": "4g",
    "spark.sql.shuffle.partitions": "2",  # The default of 200 would only slow MLlib down.
    "spark.log.level": "OFF",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


def spark(repeats: int) -> Iterator[Comparison]:
    """Itemsets on a local Spark cluster against MLlib's FPGrowth, from Parquet to every row"""
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    try:
        from pyspark.sql import SparkSession
    except ImportError:
        raise data.MissingData("needs PySpark: pip install 'sqlmine[spark]'") from None
    builder = SparkSession.builder.master(_CLUSTER).config(map=_SETTINGS)
    with tempfile.TemporaryDirectory() as folder, builder.getOrCreate() as session:
        small = _Job(session, Path(folder), _WARM_UP)
        yield _compare(_Job(session, Path(folder), 100_000), small, repeats)
        yield _compare(_Job(session, Path(folder), 1_000_000, may_stop=True), small, repeats)


class _Job:
    def __init__(self, session, folder: Path, baskets: int, *, may_stop: bool = False) -> None:
        basket, item = data.generated(baskets)
        self.path = str(folder / f"{baskets}.parquet")
        pq.write_table(pa.table({"basket": basket, "item": item}), self.path)
        self.session, self.baskets, self.lines = session, baskets, len(basket)
        self.rows = _sqlmine(self.path)  # On one machine. Each miner must find as many.
        self.may_stop, self.was_stopped, self.seconds = may_stop, False, 0.0

    def ours(self) -> float:
        started = time.perf_counter()
        self._check("sqlmine", _sqlmine(self.session.read.parquet(self.path)))
        self.seconds = time.perf_counter() - started
        return self.seconds

    def theirs(self) -> float:
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException

        done = threading.Event()

        def stop() -> None:
            patience = _HOPELESS * self.seconds
            while not done.wait(patience):  # Again, in case it was between two jobs.
                self.session.sparkContext.cancelAllJobs()
                patience = 1

        started = time.perf_counter()
        if self.may_stop:
            threading.Thread(target=stop).start()
        try:
            self._check("MLlib", _mllib(self.session.read.parquet(self.path), self.baskets))
        except (Py4JError, PySparkException) as error:
            if "cancelled" not in str(error):
                raise
            self.was_stopped = True
        finally:
            done.set()
        return time.perf_counter() - started

    def _check(self, miner: str, rows: int) -> None:
        if rows != self.rows:
            raise SystemExit(f"{miner} on Spark found {rows:,} itemsets, not {self.rows:,}")


def _compare(job: _Job, small: _Job, repeats: int) -> Comparison:
    """MLlib runs once, and last: its tasks go on for a while after they are stopped."""
    turns = iter([small, *[job] * repeats])
    seconds = medians({"sqlmine": lambda: next(turns).ours()}, repeats)["sqlmine"]
    small.theirs()
    rival_seconds = job.theirs()
    rival = "MLlib FPGrowth" + ", stopped unfinished" * job.was_stopped
    title = f"itemsets, {job.lines:,} generated lines at {_MIN_COUNT}"
    return Comparison(title, job.rows, rival, rival_seconds, seconds, 2)


def _sqlmine(lines) -> int:
    options = {"basket": "basket", "item": "item", "columns": ["items", "count"]}
    with sqlmine.itemsets(lines, min_count=_MIN_COUNT, **options) as result:
        return result.run.row_counts["itemsets"]


def _mllib(lines, count: int) -> int:
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql.functions import collect_set

    baskets = lines.groupBy("basket").agg(collect_set("item").alias("items"))
    # It rounds the count up, so half a basket less is safe from floating point.
    model = FPGrowth(minSupport=(_MIN_COUNT - 0.5) / count, numPartitions=2).fit(baskets)
    return model.freqItemsets.count()


SUITES = [spark]
