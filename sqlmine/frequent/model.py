"""What a miner is asked for, and what it gives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.errors import TooManyPatterns
from sqlmine.options.mining import DEFAULT_TOP

# An itemset of this size has more subsets than `max_patterns` can allow, so it caps nothing.
LARGEST_SIZE = 63
# With less of the threshold for each chunk than this, chance makes many sets look frequent there.
LEAST_SHARE = 16


@dataclass(frozen=True)
class Goal:
    """Every itemset of up to `max_size` items that reaches `min_count`.

    Under `top`, the miner raises `min_count` until at most that many itemsets of two or more
    items are left.
    """

    vocabulary: Table  # rank, code, item: the items that may be frequent. Codes follow item order.
    min_count: int
    min_size: int
    max_size: int
    max_rows: int  # Of `min_size` or more items.
    max_found: int  # Of any size.
    codes_needed: bool  # If not, the miner may give the items themselves.
    top: int | None = None
    keep: str = "all"  # Or only the closed or the maximal ones.
    # rank, min_count, reach: each item's own threshold, and the first rank that it may join.
    item_limits: Table | None = None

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
        if (top := min(DEFAULT_TOP, limit - items)) > 0 and not self.top:
            fixes.append(f"`top` {top}, which finds a threshold that fits")
        size = 1
        while size < items and sum(math.comb(items, k) for k in range(1, size + 2)) <= limit:
            size += 1
        fixes.append(
            f"`max_size` {size}" if size >= max(2, self.min_size) else "a lower `max_size`"
        )
        return TooManyPatterns(
            f"More than {limit:,} itemsets reach a count of {self.min_count:,}, so the run stopped "
            f"at `max_patterns`. Use {'; or '.join(fixes)}. `max_width` leaves out very wide "
            "baskets, and a higher `max_patterns` allows more."
        )


@dataclass(frozen=True)
class Itemsets:
    """Every itemset that the goal asks for, those under `min_size` included."""

    relation: Name | Sql  # codes (sorted), count; or, if `decoded`, items and count.
    sizes: dict[int, int]  # The number of itemsets, by size.
    min_count: int
    decoded: bool = False
