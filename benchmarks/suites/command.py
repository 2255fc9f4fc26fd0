"""What a user runs: the whole command at its defaults, as the first run of a new installation."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

from benchmarks import data
from benchmarks.processes import python
from benchmarks.timing import Comparison, medians

_PROJECT = Path(__file__).parents[2]
_SCRIPT = _PROJECT / "benchmarks/scripts/peer_rules.py"
_PUBLIC = {
    "Groceries": ("shops/groceries_long.csv", "basket", "item"),
    "Online Retail": ("shops/online_retail.csv.gz", "InvoiceNo", "StockCode"),
}
_GROCERS = {
    "Grocer of 2,200 items": (160_000, 2_200),
    "Grocer of 68,000 items": (160_000, 68_000),
    "Grocer of 50,000 items": (1_050_000, 50_000),
}


def command(repeats: int) -> Iterator[Comparison]:
    """`sqlmine rules` on a CSV file, against the faster script around PyFIM or rusket"""
    yield from _compare([*_PUBLIC, *_GROCERS], "auto", repeats, target=2)


def command_in_sql(repeats: int) -> Iterator[Comparison]:
    """The same with `algorithm` apriori"""
    yield from _compare([*_PUBLIC, next(iter(_GROCERS))], "apriori", 1, target=1)


def _compare(jobs: list[str], algorithm: str, repeats: int, target: int) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        installed, source = Path(folder, "installed"), Path(folder, "lines.csv")
        python("-m", "pip", "install", "--no-deps", "--target", installed, _PROJECT)
        for job in jobs:
            lines, *columns = _write(job, source)
            race = _Race(installed, source, *columns)
            race.ours(algorithm)  # For the threshold, which the scripts are given.
            rivals = {f"{name} script": partial(race.theirs, name) for name in ("PyFIM", "rusket")}
            contenders = {"sqlmine": partial(race.ours, algorithm)} | rivals
            seconds = medians(contenders, repeats, warm_up=False)
            race.check()
            best, title = min(rivals, key=seconds.__getitem__), f"{job}, {lines:,} lines"
            rules = race.rules["sqlmine"]
            yield Comparison(title, rules, best, seconds[best], seconds["sqlmine"], target)


def _write(job: str, file: Path) -> tuple[int, str, str]:
    """The job's CSV file. Returns its lines, and the columns of its baskets and items."""
    if job in _PUBLIC:
        path, basket, item = _PUBLIC[job]
        lines = duckdb.read_csv(data.public(path), all_varchar=True)
    else:
        lines, basket, item = duckdb.from_arrow(data.grocer(*_GROCERS[job])), "basket", "item"
    lines.write_csv(str(file))
    return len(lines), basket, item


class _Race:
    """Each contender writes a new database, and returns its seconds."""

    def __init__(self, installed: Path, source: Path, basket: str, item: str) -> None:
        self._installed, self._source, self._basket, self._item = installed, source, basket, item
        self.rules: dict[str, int] = {}

    def ours(self, algorithm: str) -> float:
        flags = [f"--basket={self._basket}", f"--item={self._item}", f"--algorithm={algorithm}"]
        with tempfile.TemporaryDirectory() as home:
            shutil.copytree(self._installed, home, dirs_exist_ok=True)
            line = ("-m", "sqlmine", "rules", self._source, *flags, "--into=out")
            seconds, _ = python(*line, cwd=Path(home), HOME=home, PYTHONPATH="")
            with duckdb.connect(Path(home, "warehouse.duckdb")) as connection:
                ((self._min_count, options, self.rules["sqlmine"], self._one_item),) = (
                    connection.execute("""
                        select min_count, options, count(*), countif(len(consequent) = 1)::bigint
                        from sqlmine_runs, out_rules group by all
                    """).fetchall()
                )
        self._confidence = json.loads(options)["min_confidence"]
        return seconds

    def theirs(self, miner: str) -> float:
        job = (self._source, self._basket, self._item, self._min_count, self._confidence)
        with tempfile.TemporaryDirectory() as folder:
            seconds, printed = python(_SCRIPT, miner, *job, Path(folder, "peer.duckdb"))
        self.rules[miner] = int(printed)
        return seconds

    def check(self) -> None:
        """PyFIM forms one-item consequents only."""
        if (self.rules["rusket"], self.rules["PyFIM"]) != (self.rules["sqlmine"], self._one_item):
            raise SystemExit(f"The row counts differ: {self.rules}, {self._one_item} of one item")


SUITES = [command, command_in_sql]
