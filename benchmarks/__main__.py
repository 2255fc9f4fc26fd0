"""python -m benchmarks [SUITE ...]: print each suite as a Markdown table."""

import argparse
import os
import platform
import statistics
import sys
import time
from collections.abc import Iterable

import duckdb

import sqlmine
from benchmarks.data import MissingData
from benchmarks.peers import IN_PYTHON
from benchmarks.suites import SUITES
from benchmarks.timing import Comparison


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--every-peer", action="store_true", help="try slow peers on every job")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no suite {unknown.pop()}")
    if arguments.every_peer:
        IN_PYTHON.clear()
    sys.stdout.reconfigure(line_buffering=True)
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()}, DuckDB {duckdb.__version__}"
    )
    _load_compiled_code()
    for name in arguments.suites or SUITES:
        print(f"\n### {SUITES[name].__doc__}\n")
        started = time.perf_counter()
        try:
            _print_table(SUITES[name](arguments.repeats))
        except MissingData as missing:
            print(f"\nSkipped: it {missing}.")
        print(f"({name} took {time.perf_counter() - started:.0f} s)", file=sys.stderr)


def _load_compiled_code() -> None:
    sqlmine.itemsets("select 1 b, 1 i", basket="b", item="i", min_count=1, algorithm="fpgrowth")


def _print_table(rows: Iterable[Comparison | dict[str, str]]) -> None:
    """A row that compares nothing gives its own cells, by heading."""
    ratios, headings = [], None
    for row in rows:
        if isinstance(row, Comparison):
            ratios.append(row.ratio)
            row = row.cells()
        if headings is None:
            headings = list(row)
            print("|", " | ".join(headings), "|")
            print(*("|---" if h in ("Job", "Rival") else "|--:" for h in headings), "|", sep="")
        print("|", " | ".join(row.values()), "|")
    if ratios:
        print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x.")


if __name__ == "__main__":
    main()
