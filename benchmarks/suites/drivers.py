"""`explain`: against pysubgroup, at scale, and on targets that nothing explains."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

import sqlmine
from benchmarks import data, processes
from benchmarks.timing import Comparison, medians

_SCRIPTS = Path(__file__).parents[1] / "scripts"
_ATTRIBUTES = """
    workclass, education, "marital-status", occupation, relationship, race, sex, "native-country"
"""
_RANDOM = {
    "A coin": lambda draw, n: draw.random(n) < 0.5,
    "A rare event": lambda draw, n: draw.random(n) < 0.01,
    "A heavy tail": lambda draw, n: draw.pareto(1.1, n),
}


def explain(repeats: int) -> Iterator[Comparison]:
    """The 1,000 best drivers in Adult"""
    peer = os.environ.get("PYSUBGROUP_PYTHON")
    if not peer:
        raise data.MissingData("needs a Python that has pysubgroup, in $PYSUBGROUP_PYTHON")
    for target, depth in [
        ("income=large", 3),
        ("income=large", 4),
        ("hours-per-week", 3),
        ("hours-per-week", 4),
    ]:
        with tempfile.TemporaryDirectory() as folder, duckdb.connect() as connection:
            file = Path(folder) / "adult.csv"
            rows = _adult(connection).select(f'{_ATTRIBUTES}, "{target.partition("=")[0]}"')
            rows.create("adult")
            rows.write_csv(str(file))
            script = [peer, _SCRIPTS / "pysubgroup_drivers.py", file, target, depth, "out.csv"]
            command = [sys.executable, "-m", "sqlmine", "explain", file, "--target", target]
            theirs, printed = min(_process(script, folder) for _ in range(min(repeats, 2)))
            ours = medians(
                {
                    "warm": partial(_warm, connection, target, depth),
                    "whole": partial(_seconds, [*command, "--max-size", depth], folder),
                },
                repeats,
            )
        search, with_table = map(float, printed.split())
        for what, seconds, own in [
            ("its search alone", search, "warm"),
            ("warm", with_table, "warm"),
            ("whole command", theirs, "whole"),
        ]:
            job = f"{target}, {depth} items, {what}"
            yield Comparison(job, 1000, "pysubgroup", seconds, ours[own], 5)


def _adult(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation:
    file = data.public("tables/AdultUCI.csv.gz")
    return connection.read_csv(str(file)).filter("income is not null")


def _warm(connection: duckdb.DuckDBPyConnection, target: str, depth: int) -> float:
    started = time.perf_counter()
    sqlmine.explain("adult", db=connection, into="out", target=target, max_size=depth)
    return time.perf_counter() - started


def _process(line: list[object], folder: str) -> tuple[float, str]:
    """The seconds of a whole process, and its standard output."""
    started = time.perf_counter()
    ran = subprocess.run(
        list(map(str, line)), cwd=folder, capture_output=True, text=True, check=True
    )
    return time.perf_counter() - started, ran.stdout


def _seconds(line: list[object], folder: str) -> float:
    return _process(line, folder)[0]


def explain_at_scale(repeats: int) -> Iterator[dict[str, str]]:
    """10 million generated lines in a file, with a limit of 1 GB"""
    basket, item = data.generated(1_000_000)
    draw = np.random.default_rng(1)
    chance = np.full(1_000_000, 0.3)
    chance[basket[np.isin(item, np.argsort(np.bincount(item))[-500::50])]] = 0.5
    lines = {"basket": basket, "item": item, "customer": basket // 8}
    lines["target"] = (draw.random(len(chance)) < chance)[basket]
    lines["amount"] = draw.lognormal(1, 1, len(item)).round(2)
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder) / "scale.duckdb"
        with duckdb.connect(db) as connection:
            connection.from_arrow(pa.table(lines)).create("lines")
        for job, options in {
            "A rate, with 10 planted items": [],
            "With `value` and `customer`": ["value=amount", "customer=customer"],
        }.items():
            script = _SCRIPTS / "explain_at_scale.py"
            run = json.loads(
                processes.python(script, db, "target=target", *options, timeout=1800)[1]
            )
            yield {
                "Job": job,
                "Shortlisted": f"{run['rows']:,}",
                "Processor seconds": f"{run['seconds']:.1f}",
                "Peak MB": f"{run['peak'] / 1e6:,.0f}",
            }


def explain_chance(repeats: int) -> Iterator[dict[str, str]]:
    """How many of 20 random targets get a shortlist"""
    with duckdb.connect() as connection:
        adult = _adult(connection).select(_ATTRIBUTES).limit(10_000).to_arrow_table()
        shop = connection.read_csv(str(data.public("shops/groceries_long.csv"))).to_arrow_table()
        keys = np.unique(shop["basket"].to_numpy(), return_inverse=True)[1]
        as_lines = {"basket": "basket", "item": "item"}
        jobs = {
            "Adult's first 10,000 rows": (adult, np.arange(len(adult)), {}),
            "Groceries": (shop, keys, as_lines),
            "Groceries, with a heavy-tailed `value`": (shop, keys, as_lines | {"value": "amount"}),
        }
        for job, (table, baskets, options) in jobs.items():
            cells = {"Job": job}
            for kind, random in _RANDOM.items():
                seeds = () if "value" in options and kind == "A heavy tail" else range(20)
                found = 0
                for draw in map(np.random.default_rng, seeds):
                    source = table.append_column("y", [random(draw, baskets.max() + 1)[baskets]])
                    if "value" in options:
                        source = source.append_column("amount", [draw.pareto(1.1, len(table))])
                    with sqlmine.explain(source, db=connection, target="y", **options) as result:
                        found += result.run.row_counts["top_drivers"] > 0
                cells[kind] = str(found) if seeds else ""
            yield cells


SUITES = [explain, explain_at_scale, explain_chance]
