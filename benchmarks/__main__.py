"""python -m benchmarks [SUITE ...]: print each suite as a Markdown table."""

import argparse
import os
import platform
import statistics
import sys

import duckdb

import sqlmine
from benchmarks.data import MissingData
from benchmarks.suites import SUITES
from benchmarks.timing import Comparison


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no suite {unknown.pop()}")
    sys.stdout.reconfigure(line_buffering=True)
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()}, DuckDB {duckdb.__version__}"
    )
    _load_compiled_code()
    for name in arguments.suites or SUITES:
        print(f"\n### {SUITES[name].__doc__}\n")
        print("| Job | Rows | Rival | Its seconds | sqlmine's | Ratio | Target |")
        print("|---|--:|---|--:|--:|--:|--:|")
        try:
            ratios = [_print_row(row) for row in SUITES[name](arguments.repeats)]
        except MissingData as missing:
            print(f"\nSkipped: it {missing}.")
        else:
            print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x.")


def _load_compiled_code() -> None:
    sqlmine.itemsets("select 1 b, 1 i", basket="b", item="i", min_count=1, algorithm="fpgrowth")


def _print_row(row: Comparison) -> float:
    rows = "" if row.rows is None else f"{row.rows:,}"
    missed = ", missed" if row.ratio < row.target else ""
    print(
        f"| {row.job} | {rows} | {row.rival} | {row.rival_seconds:.2f} | {row.seconds:.2f} "
        f"| {row.ratio:.2f}x | {row.target:.2g}x{missed} |"
    )
    return row.ratio


if __name__ == "__main__":
    main()
