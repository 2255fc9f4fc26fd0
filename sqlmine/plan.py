"""The planner: which miner runs, and whether the job uses compiled code or SQL alone.

Compiled code is the faster, but importing its libraries costs more than a small job does. So a
small job in a new process starts in SQL, with an allowance of time, and hands over if it is about
to outgrow that. Every estimate of time and memory that these choices rest on is in this file.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

from sqlmine.engine.budget import Budget
from sqlmine.options.methods import MethodOptions

# Seconds in SQL, fitted to the benchmark workloads. Only their rough sizes matter.
SQL_PER_LINE = 900e-9  # A whole job of itemsets, on most data.
SQL_PER_ITEMSET = 25e-6  # With the candidates that fail.
SQL_PER_BASELINE_LINE = 1500e-9  # What the rules' baseline adds to each line.
SQL_PER_BASELINE_WORD = 600e-9  # For each itemset, and each 64 baskets of its segment.
SQL_PER_RULE_ITEMSET = 2.5e-6  # Splitting it into rules, and comparing those with simpler ones.
SQL_PER_CLOSED_ITEMSET = 20e-6
# The steps of a level of Apriori, on one thread.
SQL_PER_LEVEL = 0.02
SQL_PER_PAIR = 50e-9
SQL_PER_CANDIDATE = 600e-9
SQL_PER_WORD, SQL_PER_BIT = 60e-9, 0.25e-9
# Seconds in compiled code.
LOADING = 0.15  # Importing numpy, pyarrow and llvmlite.
COMPILED_PER_LINE = 40e-9
# Bytes for each line of a frequent item.
SQL_LINE_BYTES = 400
TREE_LINE_BYTES = 44
SET_BYTES = 200  # Of an itemset, in the copies that are made on its way to a chunk.
_FEWEST_SETS = 200_000
_FEWEST_TREE_LINES, _MOST_TREE_LINES = 20_000, 10**9  # A tree's nodes have 32-bit numbers.
# With less of the threshold for each chunk than this, chance makes many sets look frequent there.
_LEAST_SHARE = 16
_MOST_RECOUNTED_WORDS = 10**8


@dataclass(frozen=True)
class Statistics:
    """What is known of a job before it is mined."""

    basket_count: int
    line_count: int  # Of the items that may be frequent.
    min_count: int | None  # None under `top`,
    top: int | None = None  # which then says how many itemsets each segment will have.
    segment_count: int = 1
    keep: str = "all"
    has_rules: bool = False
    has_baseline: bool = False


@dataclass(frozen=True)
class Plan:
    algorithm: str
    reason: str = "It was asked for."
    fits: bool = True  # Whether all the baskets fit in memory as a tree.
    chunks: int = 1  # For the miners that hold one chunk of the baskets at a time.
    join: str = "prefix"  # Apriori's.
    allowance: float = math.inf  # The seconds that Apriori may take before it hands over.
    seconds_per_itemset: float = 0  # What the steps after mining would add to those, in SQL.

    @property
    def is_compiled(self) -> bool:
        """Whether the steps after mining may use compiled code: the rules and their baseline."""
        return self.algorithm not in ("apriori", "pcy")

    def instead(self, algorithm: str, reason: str) -> Self:
        return replace(self, algorithm=algorithm, reason=reason, allowance=math.inf)


def choose(method: MethodOptions, job: Statistics, budget: Budget, start_up: float) -> Plan:
    """`start_up` is the seconds that it would take to get compiled code running."""
    asked = method.algorithm if method.verify else "auto"  # If not, this is a sample already.
    needed = max(math.ceil(job.line_count / lines_that_fit(budget)), 1)
    join = method.candidates if job.keep == "all" else "prefix"
    if needed > 1 and asked in ("auto", "fpgrowth"):
        return _past_memory(asked, job, budget, needed)
    if asked != "auto":
        chunks = max(needed, min(_chunks_wanted(method, job), job.basket_count))
        return Plan(asked, fits=needed == 1, chunks=chunks, join=join)
    if not start_up:
        reason = "Its libraries were loaded already, and the baskets fit in memory."
        return Plan("fpgrowth", reason)
    in_sql = job.line_count * (SQL_PER_LINE + job.has_baseline * SQL_PER_BASELINE_LINE)
    itemsets = min((job.top or 0) * job.segment_count, job.line_count)
    in_sql += itemsets * (SQL_PER_ITEMSET + _seconds_per_itemset(job))
    if in_sql > start_up or job.line_count * SQL_LINE_BYTES > max(budget.memory, 10**7):
        reason = "The baskets fit in memory as a tree, and the job is too large for SQL to win."
        return Plan("fpgrowth", reason)
    allowance = start_up + job.line_count * COMPILED_PER_LINE
    reason = f"SQL was estimated to beat FP-growth's {allowance:.2f} s, start-up included."
    return Plan(
        "apriori",
        reason,
        join=join,
        allowance=allowance,
        seconds_per_itemset=_seconds_per_itemset(job),
    )


def lines_that_fit(budget: Budget) -> int:
    """The most lines that FP-growth can hold as one tree."""
    return min(max(budget.spare // TREE_LINE_BYTES, _FEWEST_TREE_LINES), _MOST_TREE_LINES)


def sets_that_fit(budget: Budget) -> int:
    """The most itemsets that go to or from a chunk at a time."""
    return max(budget.spare // SET_BYTES, min(budget.spare, _FEWEST_SETS))


def level_seconds(candidates: int, words: int, word_bits: int) -> float:
    """For one thread to join, prune and count a level of Apriori, intersecting so many words."""
    per_word = SQL_PER_WORD + SQL_PER_BIT * word_bits
    return SQL_PER_LEVEL + candidates * SQL_PER_CANDIDATE + words * per_word


def is_dear_to_recount(itemsets: int, basket_count: int) -> bool:
    """Whether mining all the baskets would beat counting these itemsets in them."""
    return itemsets * basket_count // 64 > _MOST_RECOUNTED_WORDS


def _past_memory(asked: str, job: Statistics, budget: Budget, chunks: int) -> Plan:
    """SON reads the baskets the fewest times, but needs a threshold that can be shared out."""
    reason = f"The baskets are {chunks:,} times what fits in {budget.spare / 1e6:,.0f} MB"
    can_share = job.min_count is None or job.min_count >= chunks * _LEAST_SHARE
    if asked == "auto" and job.keep == "all" and can_share:
        return Plan("son", f"{reason}, so it took a chunk of them at a time.", False, chunks)
    return Plan("fpgrowth", f"{reason}, so it took a run of items at a time.", False, chunks)


def _chunks_wanted(method: MethodOptions, job: Statistics) -> int:
    """Where memory leaves a choice: a few, if each can have a threshold that means something."""
    if method.algorithm != "sampling":
        return method.chunks or min(max((job.min_count or 64) // _LEAST_SHARE, 1), 4)
    if method.sample:  # The sample is one chunk.
        return round(1 / method.sample)
    return min(max((job.min_count or 500) // 50, 2), 20)


def _seconds_per_itemset(job: Statistics) -> float:
    words = job.basket_count / job.segment_count / 64
    return (
        job.has_rules * SQL_PER_RULE_ITEMSET
        + job.has_baseline * words * SQL_PER_BASELINE_WORD
        + (job.keep != "all") * SQL_PER_CLOSED_ITEMSET
    )


# Sequences.
EVENT_BYTES, EVENT_BYTES_PER_THREAD = 100, 15
_MOST_EVENTS = 2**30  # In a chunk, where 32 bits number them.


def event_bytes(budget: Budget) -> int:
    """The memory that counting sequences takes for each event."""
    return EVENT_BYTES + EVENT_BYTES_PER_THREAD * budget.threads


def events_that_fit(budget: Budget) -> int:
    """The most events in one chunk. A third of the memory is left for the sequences."""
    return min(budget.spare * 2 // 3 // event_bytes(budget), _MOST_EVENTS)
