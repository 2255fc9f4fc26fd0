"""More baskets than memory holds, and the methods for that."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa

import sqlmine
from benchmarks import data, processes
from benchmarks.timing import medians

_SCRIPT = Path(__file__).parents[1] / "scripts" / "at_scale.py"
_WAYS = {
    "holdout": ", with `holdout`",
    "alone": "",
    "recommend": ", then `recommend`",
    "validate": ", then `validate`",
}


def scale(repeats: int) -> Iterator[dict[str, str]]:
    """Generated lines in a file, at support 0.0001, each run in a process of its own"""
    before: dict[str | None, float] = {}
    for baskets in (100_000, 1_000_000, 10_000_000):
        with tempfile.TemporaryDirectory() as folder:
            db, checksums = Path(folder) / "scale.duckdb", set()
            lines = _write(db, baskets)
            for limit in (None, "1GB"):
                arguments = [_SCRIPT, db, *filter(None, [limit])]
                rounds = range(min(repeats, 3 if baskets < 10**7 else 1))
                runs = [json.loads(processes.python(*arguments)[1]) for _ in rounds]
                run = sorted(runs, key=lambda each: each["seconds"])[len(runs) // 2]
                checksums.add(run["checksum"])
                growth = f"{run['seconds'] / before[limit]:.1f}x" if limit in before else ""
                before[limit] = run["seconds"]
                yield {
                    "Job": f"{lines / 1e6:.0f} million lines, limit {limit or 'none'}",
                    "Rows": f"{run['rows']:,}",
                    "Miner": run["algorithm"],
                    "Seconds": f"{run['seconds']:.2f}",
                    "Against a tenth": growth,
                    "Peak MB": f"{max(each['peak'] for each in runs) / 1e6:,.0f}",
                }
            if len(checksums) > 1:
                raise SystemExit(f"{lines} lines: the limit changed the rows")


def validating(repeats: int) -> Iterator[dict[str, str]]:
    """Offers and validation on 10 million generated lines, at a limit of 1GB"""
    script = _SCRIPT.with_name("validate_at_scale.py")
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder) / "scale.duckdb"
        _write(db, 1_000_000)
        for verb in ("rules", "related"):
            for way, words in _WAYS.items():
                run = json.loads(processes.python(script, db, verb, way)[1])
                yield {
                    "Job": f"`{verb}`{words}",
                    "Rows": f"{run['rows']:,}",
                    "Processor seconds": f"{run['seconds']:.1f}",
                    "Peak MB": f"{run['peak'] / 1e6:,.0f}",
                }


def _write(db: Path, baskets: int) -> int:
    basket, item = data.generated(baskets)
    with duckdb.connect(db) as connection:
        connection.execute("set enable_progress_bar = false")
        connection.register("loaded", pa.table({"basket": basket, "item": item}))
        connection.execute("create table lines as from loaded")
    return len(basket)


def methods(repeats: int) -> Iterator[dict[str, str]]:
    """Every method on T10I4D100K at 250"""
    options = {"basket": "basket", "item": "item", "min_count": 250, "columns": ["items", "count"]}
    with data.load("T10I4D100K") as connection:
        results = {}

        def run(algorithm: str) -> float:
            results[algorithm] = sqlmine.itemsets(
                "lines", db=connection, algorithm=algorithm, **options
            )
            return results[algorithm].run.seconds

        names = ("apriori", "pcy", "fpgrowth", "son", "sampling", "dic")
        seconds = medians({name: partial(run, name) for name in names}, repeats)
    for name, result in results.items():
        counted = [level.candidates and level.candidates - level.pruned for level in result.levels]
        passes = max(level.passes or 0 for level in result.levels)
        yield {
            "Job": name,
            "Rows": f"{result.run.row_counts['itemsets']:,}",
            "Seconds": f"{seconds[name]:.2f}",
            "Pairs counted": f"{counted[1]:,}" if counted[1] else "",
            "Larger sets counted": f"{sum(filter(None, counted[2:])):,}" if counted[1] else "",
            "Passes": f"{passes:.2f}" if passes else "",
        }


SUITES = [scale, methods, validating]
