"""What starting costs: the whole command, and the choice of miner in a fresh process."""

import math
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from subprocess import TimeoutExpired

import duckdb

from benchmarks import data
from benchmarks.peers import JUST_UNDER
from benchmarks.processes import python
from benchmarks.timing import CLOSE, Comparison, medians, race
from benchmarks.workloads import Workload

_SCRIPTS = Path(__file__).parent.parent / "scripts"
_CONFIDENCE = 0.5
_MLXTEND_COLUMNS = (
    *("antecedent", "consequent", "support", "confidence", "lift", "leverage", "conviction"),
    *("zhang", "jaccard", "certainty", "kulczynski"),
)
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


def command(repeats: int) -> Iterator[Comparison]:
    """The command on Groceries, whole process, against a script that uses mlxtend's FP-growth"""
    for support in (0.01, 0.001):
        with tempfile.TemporaryDirectory() as folder:
            yield from _compare_command(Path(folder), support, min(repeats, 3))


def _compare_command(folder: Path, support: float, repeats: int) -> Iterator[Comparison]:
    source = data.public("shops/groceries_long.csv")
    database, output = folder / "out.duckdb", folder / "out.csv"

    def ours(*columns: str) -> float:
        database.unlink(missing_ok=True)
        flags = ["--basket=basket", "--item=item", "--into=out", f"--db={database}"]
        flags += [f"--min-support={support}", f"--min-confidence={_CONFIDENCE}"]
        flags += [f"--columns={column}" for column in columns]
        return python("-m", "sqlmine", "rules", source, *flags)[0]

    def theirs(encoder: str) -> float:
        confidence = _CONFIDENCE * JUST_UNDER
        return python(_SCRIPTS / "mlxtend_rules.py", source, encoder, support, confidence, output)[
            0
        ]

    writing = {"the same measures": partial(ours, *_MLXTEND_COLUMNS), "all tables": ours}
    encoders = {name: partial(theirs, name) for name in ("unstack", "TransactionEncoder")}
    seconds = medians(writing | encoders, repeats)
    with duckdb.connect(database) as connection:
        rows = len(connection.table("out_rules"))
    job = f"rules, Groceries at support {support}"
    if rows != len(output.read_text().splitlines()) - 1:
        raise SystemExit(f"{job}: the row counts differ")
    for encoder, what in product(encoders, writing):
        rival = f"mlxtend after {encoder}"
        yield Comparison(f"{job}, {what}", rows, rival, seconds[encoder], seconds[what], 2)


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


SUITES = [command, choice]
