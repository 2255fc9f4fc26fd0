"""Closed and maximal sets, and segments."""

from collections.abc import Iterator

from benchmarks import data
from benchmarks.timing import Comparison, compare, medians, time_table
from benchmarks.workloads import Workload

_CONDENSED = [
    Workload("chess", 1918, keep="closed"),
    Workload("chess", 1918, keep="maximal"),
    Workload("chess", 1279, keep="closed"),
    Workload("chess", 640, keep="maximal"),
    Workload("retail", 9, keep="closed"),
    Workload("T10I4D100K", 20, keep="maximal"),
]


def condensed(repeats: int) -> Iterator[Comparison]:
    """Closed and maximal itemsets against PyFIM"""
    for job in _CONDENSED:
        yield compare(job, ["PyFIM fpgrowth", "PyFIM eclat"], repeats, target=2)


def segments(repeats: int) -> Iterator[Comparison]:
    """500 segments against the same data as one, for a like number of rules"""
    with data.load("T10I4D100K") as connection:
        connection.execute(
            "create or replace table lines as select *, basket % 500 as store from lines"
        )
        rows = {}

        def seconds(min_count: int, **options: object) -> float:
            job = Workload("", min_count, 0.5, max_consequent=1)
            took, rows[min_count] = time_table(
                connection, lambda: job.run(connection, columns=None, into="out", **options)
            )
            return took

        took = medians({"one": lambda: seconds(25), "500": lambda: seconds(4, by="store")}, repeats)
    job = "rules, T10I4D100K at 4 in each segment, all tables"
    yield Comparison(
        job, rows[4], f"unsegmented, {rows[25]:,} rules", took["one"], took["500"], 0.5
    )


SUITES = [condensed, segments]
