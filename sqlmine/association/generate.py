"""Rule generation in SQL: split each itemset into an antecedent and a consequent.

Confidence cannot rise as items move from the antecedent to the consequent. So consequents grow an
item at a time, and only those that passed grow further.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from sqlmine.association.itemsets import NumberedItemsets, Rules, wide_enough
from sqlmine.engine.quoting import Table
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


def subsets_of(work: Workspace, sets: NumberedItemsets) -> Table:
    """Links from each itemset to its subsets of one item fewer."""
    return work.table(
        "association/subsets",
        sets=sets.table,
        items=sets.dictionary.rows,
        largest_size=sets.largest_size,
    )


def generate(
    work: Workspace, sets: NumberedItemsets, subsets: Table, goal: RuleGoal
) -> Rules | None:
    """Every rule that the goal asks for, or None if there are more than its `max_rules`."""
    level = work.table("association/itemsets.unsplit", sets=sets.table, min_size=goal.min_size)
    levels: list[Table] = []
    room = goal.max_rules
    for size in consequent_sizes(max(sets.largest_size, 2), goal.max_consequent):
        level = work.table(
            "association/split",
            before=level,
            subsets=subsets,
            consequent_size=size,
            confidence=goal.confidence(sets.basket_count),
            wide=wide_enough(sets.basket_count**2),
            items=sets.dictionary.rows,
            flag=goal.consequent_flag,
            most=room + 1,
        )
        if level.row_count > room:
            return None
        room -= level.row_count
        levels.append(level)
        if not level.row_count:
            break
    rules = work.table("association/itemsets.rules", levels=levels)
    work.release(*levels)
    return Rules.of(rules)


def consequent_sizes(size: int, max_consequent: int | None) -> range:
    """The numbers of items that a rule from an itemset of this size may have on the right."""
    return range(1, min(size - 1, max_consequent or size) + 1)
