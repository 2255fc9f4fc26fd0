"""python -m benchmarks [SUITE ...]: print each suite as a Markdown table."""

import argparse
import os
import platform
import sys
import time
from collections.abc import Iterable, Iterator

import duckdb

import sqlmine
from benchmarks.data import MissingData
from benchmarks.page import record
from benchmarks.peers import IN_PYTHON
from benchmarks.suites import SUITES
from benchmarks.timing import Comparison

# The suites that measure the project's speed targets. `goal` names them all.
_GOAL = [
    "command",
    "command_in_sql",
    "choice",
    "auto",
    "sequences",
    "explain",
    "recommending",
    "growth",
    "scale",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"goal, {', '.join(SUITES)}")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--every-peer", action="store_true", help="try slow peers on every job")
    parser.add_argument("--record", action="store_true", help="replace the tables in README.md")
    arguments = parser.parse_args()
    names = _GOAL if arguments.suites == ["goal"] else arguments.suites or list(SUITES)
    if unknown := set(names) - set(SUITES):
        parser.error(f"no suite {unknown.pop()}")
    if arguments.every_peer:
        IN_PYTHON.clear()
    sys.stdout.reconfigure(line_buffering=True)
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()}, DuckDB {duckdb.__version__}"
    )
    _load_compiled_code()
    for name in names:
        print(f"\n### {SUITES[name].__doc__}\n")
        started = time.perf_counter()
        try:
            lines = []
            for line in _table(SUITES[name](arguments.repeats)):
                print(line)
                lines.append(line)
            if arguments.record:
                record(name, lines)
        except MissingData as missing:
            print(f"\nSkipped: it {missing}.")
        print(f"({name} took {time.perf_counter() - started:.0f} s)", file=sys.stderr)


def _load_compiled_code() -> None:
    sqlmine.itemsets("select 1 b, 1 i", basket="b", item="i", min_count=1, algorithm="fpgrowth")


def _table(rows: Iterable[Comparison | dict[str, str]]) -> Iterator[str]:
    """The lines of Markdown. A row that compares nothing gives its own cells, by heading."""
    for number, row in enumerate(rows):
        cells = row.cells() if isinstance(row, Comparison) else row
        if number == 0:
            yield f"| {' | '.join(cells)} |"
            yield "".join("|---" if h in ("Job", "Rival") else "|--:" for h in cells) + "|"
        yield f"| {' | '.join(cells.values())} |"


if __name__ == "__main__":
    main()
