"""FP-growth, compiled by numba. This module stays light: it says what loading the rest costs."""

import math
import os
import sys
from pathlib import Path

from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions

_LOAD_SECONDS = 0.75
# Compiling takes about 8 s, but is paid once for every later run, so one run bears a part.
_COMPILE_SECONDS = 2.5
_SECONDS_PER_LINE = 40e-9
_BYTES_PER_LINE = 44
_FEWEST_LINES, _MOST_LINES = 20_000, 10**9  # In a tree, whose nodes have 32-bit numbers.


class TooCommon(Exception):
    """The baskets of one item alone do not fit in memory."""


def mine(work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions) -> Itemsets:
    if not is_loaded():
        work.observer.stage("Loading FP-growth" if _is_compiled() else "Compiling FP-growth, once")
    from sqlmine.frequent.fpgrowth import driver

    return driver.mine(work, baskets, goal)


def is_loaded() -> bool:
    kernels = sys.modules.get(f"{__name__}.kernels")
    return bool(getattr(getattr(kernels, "build_tree", None), "signatures", None))


def lines_that_fit(work: Workspace) -> int:
    return min(max(work.budget.spare // _BYTES_PER_LINE, _FEWEST_LINES), _MOST_LINES)


def chunks_needed(work: Workspace, baskets: Baskets, goal: Goal) -> int:
    """Into how many parts the baskets must be split, for each to fit in memory as a tree."""
    return times_over(work, baskets, goal, lines_that_fit(work))


def times_over(work: Workspace, baskets: Baskets, goal: Goal, room: int) -> int:
    """How many times the lines of the frequent items fill a room of so many."""
    lines = baskets.lines.row_count
    if lines > room:
        lines = min(lines, work.value("frequent/line_total", rows=goal.vocabulary))
    return max(math.ceil(lines / room), 1)


def estimated_bytes(baskets: Baskets) -> int:
    return baskets.lines.row_count * _BYTES_PER_LINE


def estimated_seconds(baskets: Baskets) -> float:
    """Start-up and the prefix tree. The search itself is small beside the same search in SQL."""
    return start_up_seconds() + baskets.lines.row_count * _SECONDS_PER_LINE


def start_up_seconds() -> float:
    return _LOAD_SECONDS if _is_compiled() else _COMPILE_SECONDS


def _is_compiled() -> bool:
    """Whether numba has cached the kernels: where it is told to, beside them, or for the user."""
    told = os.environ.get("NUMBA_CACHE_DIR")
    folders = [Path(told)] if told else [Path(__file__).parent, Path("~/.cache/numba").expanduser()]
    index = f"*/kernels.grow-*.py{sys.version_info.major}{sys.version_info.minor}.nbi"
    return any(next(folder.glob(index), None) for folder in folders)
