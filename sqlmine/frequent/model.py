"""What a miner is asked for, and what it gives."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.options.mining import DEFAULT_MAX_PATTERNS, DEFAULT_TOP
from sqlmine.plan import Plan

# An itemset of this size has more subsets than `max_patterns` can allow, so it caps nothing.
LARGEST_SIZE = 63


@dataclass(frozen=True)
class Goal:
    """Every itemset of up to `max_size` items that reaches its segment's threshold.

    Under `top`, the miner raises each segment's threshold until at most that many of its itemsets
    of two or more items are left.
    """

    vocabulary: Table  # The items that may be frequent: see `Population`.
    min_counts: list[int]  # The thresholds, by segment.
    top: int | None = None
    max_size: int = LARGEST_SIZE
    keep: str = "all"  # Or only the closed or the maximal ones.
    # rank, other: pairs of items that may not be together. A miner saves time by leaving their
    # itemsets out, as it does those with an item beyond another's `reach`, but it need not.
    conflicts: Table | None = None
    is_constrained: bool = False  # Whether there are conflicts, or some item's reach is short.
    min_size: int = 1
    max_rows: int = DEFAULT_MAX_PATTERNS  # Of `min_size` or more items.
    max_found: int = DEFAULT_MAX_PATTERNS  # Of any size.

    def check(self, sizes: Mapping[int, float], *, final: bool = False) -> None:
        """Stop if these numbers of itemsets, by size, are too many."""
        rows = sum(number for size, number in sizes.items() if size >= self.min_size)
        if rows > self.max_rows and (final or not self.top):
            raise self.too_many(self.max_rows)
        if sum(sizes.values()) > self.max_found:
            raise self.too_many(self.max_found)

    def too_many(self, limit: int) -> TooManyPatterns:
        items = self.vocabulary.row_count
        fixes = ["a higher `min_support` or `min_count`"]
        if self.keep == "all":
            fixes.append("`keep` closed or maximal, for itemsets")
        if self.top:
            fixes.append("a lower `top`")
        elif (top := min(DEFAULT_TOP, (limit - items) // len(self.min_counts))) > 0:
            fixes.append(f"`top` {top}, which finds a threshold that fits")
        size = 1
        while size < items and sum(math.comb(items, k) for k in range(1, size + 2)) <= limit:
            size += 1
        fixes.append(
            f"`max_size` {size}" if size >= max(2, self.min_size) else "a lower `max_size`"
        )
        return TooManyPatterns(
            f"More than {limit:,} itemsets reach a count of {min(self.min_counts):,}, so the run "
            f"stopped at `max_patterns`. Use {'; or '.join(fixes)}. `max_width` leaves out very "
            "wide baskets, and a higher `max_patterns` allows more."
        )


@dataclass(frozen=True)
class Itemsets:
    """Every itemset that a goal asks for, those under `min_size` included."""

    relation: Name | Sql  # codes (ascending), count.
    sizes: dict[int, int]  # The number of itemsets, by size.
    min_counts: list[int]  # The goal's, or higher ones under `top`.
    levels: list[Level] = field(default_factory=list)  # For the run log.


# A miner reads lines of basket and rank. A line may repeat, and its rank may be past the last.
Miner = Callable[[Workspace, Table, Goal, Plan], Itemsets]


@dataclass
class HandOver(Exception):
    """A miner gives up, and names the one that should start afresh."""

    algorithm: str
    reason: str
