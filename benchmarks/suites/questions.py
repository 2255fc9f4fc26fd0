"""Closed and maximal sets, segments and recommendations."""

import time
from collections.abc import Iterator

import sqlmine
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
_RECOMMEND_WITHIN = 10.0  # Seconds.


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


def recommending(repeats: int) -> Iterator[Comparison]:
    """Recommending for 20,000 baskets"""
    for job in (Workload("retail", 9, 0.5, 1), Workload("chess", 2200, 0.9, 1)):
        with data.load(job.data) as connection:
            job.run(connection, columns=None)
            ((rules, baskets),) = connection.execute(
                "select (select count(*) from out_rules), max(basket) + 1 from lines"
            ).fetchall()
            connection.execute(f"""
                create table carts as
                select basket + copy * {baskets} as basket, item
                from lines, range(7) as copies(copy)
                where lines.basket + copy * {baskets} < 20000
                    and (copy = 0 or hash(basket, item, copy) % 5 > 0)
            """)

            def seconds(connection=connection) -> float:
                started = time.perf_counter()
                sqlmine.recommend("out", "carts", db=connection, into="out")
                return time.perf_counter() - started

            took = medians({"sqlmine": seconds}, repeats)["sqlmine"]
        yield Comparison(
            f"{job.data}, {rules:,} rules", None, "the time allowed", _RECOMMEND_WITHIN, took, 1
        )


SUITES = [condensed, segments, recommending]
