"""The choice of miner, in a fresh process and a warm one."""

import math
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from subprocess import TimeoutExpired

from benchmarks import data
from benchmarks.processes import python
from benchmarks.timing import CLOSE, Comparison, medians, race
from benchmarks.workloads import Workload

_SCRIPTS = Path(__file__).parent.parent / "scripts"
_CHOICES = [
    Workload("chess", 2800),
    Workload("retail", 882),
    Workload("retail", 44),
    Workload("chess", 1918),
    Workload("T10I4D100K", 50),
    Workload("retail", 4),
    Workload("generated", 100),
    Workload("generated", None),  # The default threshold.
]
_WITHIN = 1 / 1.25


def choice(repeats: int) -> Iterator[Comparison]:
    """`auto` against the better of `apriori` and `fpgrowth`, in a fresh process and a warm one"""
    for job in _CHOICES:
        yield from _compare_choice(job, repeats)


def _compare_choice(job: Workload, repeats: int) -> Iterator[Comparison]:
    title = str(job) if job.min_count else f"itemsets, {job.data} by `top`"
    with tempfile.TemporaryDirectory() as folder, data.load(job.data) as connection:
        database = Path(folder) / "lines.duckdb"
        connection.execute(f"attach '{database}' as stored")
        connection.execute("create table stored.lines as from lines; detach stored")
        fresh, rows, chosen = _first_runs(job, database, min(repeats, 3))
        yield _against_the_better(f"{title}, fresh: chose {chosen}", fresh, rows)
        # Only FP-growth gains by a warm process, so a miner that was stopped stays out.
        writers = {name: partial(job.run, connection, algorithm=name) for name in fresh}
        yield _against_the_better(f"{title}, warm", *race(connection, writers, repeats))


def _first_runs(
    job: Workload, database: Path, repeats: int
) -> tuple[dict[str, float], dict[str, int], str]:
    """The seconds and rows of each miner that kept up, and the one that `auto` chose."""
    rows, miners, limits = {}, {}, {}

    def run(algorithm: str) -> float:
        line = (_SCRIPTS / "first_run.py", database, job.min_count or "", algorithm)
        try:
            whole, printed = python(*line, timeout=limits.get(algorithm, 600))
        except TimeoutExpired:
            return math.inf
        if algorithm == "fpgrowth":
            limits["apriori"] = CLOSE * whole
        seconds, found, miners[algorithm] = printed.split()
        rows[algorithm] = int(found)
        return float(seconds)

    contenders = {name: partial(run, name) for name in ("fpgrowth", "apriori", "auto")}
    seconds = medians(contenders, repeats, warm_up=False)
    return {name: took for name, took in seconds.items() if took < math.inf}, rows, miners["auto"]


def _against_the_better(job: str, seconds: dict[str, float], rows: dict[str, int]) -> Comparison:
    if len(set(rows.values())) > 1:
        raise SystemExit(f"{job}: the row counts differ: {rows}")
    better = min(seconds.keys() - {"auto"}, key=seconds.__getitem__)
    return Comparison(job, rows["auto"], better, seconds[better], seconds["auto"], _WITHIN)


SUITES = [choice]
