"""Rule generation in SQL: split each itemset into an antecedent and a consequent.

Confidence cannot rise as items move from the antecedent to the consequent. So consequents grow an
item at a time, and only those that passed are merged into larger ones.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from sqlmine.association.itemsets import NumberedItemsets, Rules, wide_enough
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace


class Confidence(NamedTuple):
    """A rule passes if count * denominator - margin >= antecedent count * numerator."""

    numerator: int
    denominator: int
    margin: int


@dataclass(frozen=True)
class RuleGoal:
    """Which splits of the itemsets are wanted."""

    min_confidence: Fraction
    max_rules: int
    min_size: int = 2
    max_consequent: int | None = None
    consequent_flag: int = 0  # If not 0, a bit that each item of a consequent has in its `flags`.

    def confidence(self, basket_count: int) -> Confidence:
        """The threshold in numbers no larger than N: no rule lies between it and `nearest`."""
        nearest = self.min_confidence.limit_denominator(max(basket_count, 1))
        margin = int(nearest < self.min_confidence)
        return Confidence(nearest.numerator, nearest.denominator, margin)


def generate(work: Workspace, sets: NumberedItemsets, goal: RuleGoal) -> Rules | None:
    """Every rule that the goal asks for, or None if there are more than its `max_rules`."""
    possible = sum(n * split_count(size, goal.max_consequent) for size, n in sets.sizes.items())
    may_overflow = possible > goal.max_rules
    if may_overflow and _fewest_rules(work, sets, goal) > goal.max_rules:
        return None
    splits = subquery(
        "association/first_consequents",
        sets=sets.table,
        dictionary=sets.dictionary.lists,
        largest_size=sets.largest_size,
        min_size=goal.min_size,
        consequent_flag=goal.consequent_flag,
    )
    levels: list[Table] = []
    total, largest = 0, len(_consequent_sizes(max(sets.largest_size, 2), goal.max_consequent))
    for size in range(1, largest + 1):
        passed = work.table(
            "association/confident",
            splits=splits,
            sets=sets.table,
            confidence=goal.confidence(sets.basket_count),
            wide=wide_enough(sets.basket_count**2),
            consequent_size=size,
            grows=size < largest,
            most=may_overflow and goal.max_rules - total + 1,
        )
        levels.append(passed)
        total += passed.row_count
        if total > goal.max_rules:
            return None
        if passed.row_count < 2:
            break
        splits = subquery("association/grow_consequents", passed=passed)
    return Rules(subquery("association/itemsets.rules", levels=levels), total)


def split_count(size: int, max_consequent: int | None) -> int:
    """The number of rules that one itemset of this size could give."""
    return sum(math.comb(size, k) for k in _consequent_sizes(size, max_consequent))


def _consequent_sizes(size: int, max_consequent: int | None) -> range:
    return range(1, min(size - 1, max_consequent or size) + 1)


def _fewest_rules(work: Workspace, sets: NumberedItemsets, goal: RuleGoal) -> int:
    """A quick lower bound: a rule passes if one item of its antecedent would pass by itself."""
    if goal.consequent_flag:
        return 0
    rows = work.run(
        "association/itemsets.rare_enough",
        sets=sets.table,
        dictionary=sets.dictionary.lists,
        min_size=goal.min_size,
        confidence=goal.confidence(sets.basket_count),
        wide=wide_enough(sets.basket_count**2),
    )
    return sum(
        itemsets * (math.comb(size, k) - math.comb(size - rare, size - k))
        for size, rare, itemsets in rows
        for k in _consequent_sizes(size, goal.max_consequent)
    )
