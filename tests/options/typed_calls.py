"""Calls that mypy checks in `make lint`; they are never run.

Each `type: ignore` marks a mistake that mypy must find: under strict, a needless one is an error.
"""

from datetime import timedelta
from pathlib import Path
from typing import assert_type

import duckdb

import sqlmine


def right_calls(con: duckdb.DuckDBPyConnection) -> None:
    with sqlmine.rules("t", db=con, basket=["a", "b"], min_support="5%", exclude=[1]) as result:
        assert_type(result, sqlmine.Result)
        assert_type(result.top_rules, duckdb.DuckDBPyRelation)
        assert_type(result.run.basket_count, int | None)
        assert_type(result.levels[0].frequent, int)
        sqlmine.recommend(result, [["tea"]], per_basket=3)
        assert_type(sqlmine.report(result, output="shop.html"), Path)
    sqlmine.itemsets(Path("t.csv"), keep="closed", bins={"age": [18, 65]}, memory_limit="2GB")
    sqlmine.sequences("t", max_gap=timedelta(days=30), counting="cobj")
    assert_type(sqlmine.export("shop", db="shop.duckdb", to="out", format="csv"), dict[str, int])
    try:
        assert_type(sqlmine.run("jobs.toml")["shop"], sqlmine.Run)
    except sqlmine.jobs.JobsFailed as failure:
        print(failure.errors)


def wrong_calls() -> None:
    sqlmine.rulez("t")  # type: ignore[attr-defined]
    sqlmine.rules("t", min_suport=0.1)  # type: ignore[call-arg]
    sqlmine.itemsets("t", min_confidence=0.5)  # type: ignore[call-arg]
    sqlmine.rules("t", keep="closed")  # type: ignore[arg-type]
    sqlmine.rules("t", top=[1])  # type: ignore[arg-type]
    sqlmine.export("shop", to="out", format="xlsx")  # type: ignore[arg-type]
    print(sqlmine.rules("t").top_rulez)  # type: ignore[attr-defined]
