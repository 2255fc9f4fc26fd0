"""Rule generation: consequents grow level by level, and only those that passed are merged.

Confidence cannot rise as items move from the antecedent to the consequent, so nothing is missed.
"""

import math
from fractions import Fraction
from typing import NamedTuple, Self

from sqlmine.association.model import Rules, Sets
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.model import LARGEST_SIZE
from sqlmine.frequent.naming import Named
from sqlmine.options.rules import AnyRuleOptions


class Confidence(NamedTuple):
    """A rule passes if count * denominator - margin >= antecedent count * numerator."""

    numerator: int
    denominator: int
    margin: int

    @classmethod
    def of(cls, threshold: Fraction, sets: Sets) -> Self:
        """In numbers no larger than N: no rule lies between the threshold and `nearest`."""
        nearest = threshold.limit_denominator(max(sets.most_baskets, 1))
        return cls(nearest.numerator, nearest.denominator, int(nearest < threshold))


def splits(size: int, max_consequent: int | None) -> int:
    """The rules that one itemset of this size could give."""
    return sum(math.comb(size, k) for k in range(1, min(size - 1, max_consequent or size) + 1))


def generate(work: Workspace, sets: Sets, options: AnyRuleOptions, most: int) -> Rules | None:
    """Every rule that reaches `min_confidence`, or None if there are more than `most`."""
    values = sets.values() | {
        "min_size": options.rule_size,
        "confidence": Confidence.of(options.min_confidence, sets),
        "consequent_flag": options.consequent_in and int(Named.consequent_in),
    }
    possible = sum(n * splits(size, options.max_consequent) for size, n in sets.sizes.items())
    may_burst = possible > most and not options.consequent_in
    if may_burst and _sure_rules(work, values, options.max_consequent) > most:
        return None
    largest = min(options.max_consequent or LARGEST_SIZE, max(sets.sizes, default=0) - 1)
    levels: list[Table] = []
    total = 0
    while not levels or (levels[-1].row_count > 1 and len(levels) < largest):
        step = "association/grow_consequents" if levels else "association/first_consequents"
        level = work.table(
            "association/confident",
            splits=subquery(step, passed=levels[-1:], **values),
            consequent_size=len(levels) + 1,
            grows=len(levels) + 1 < largest,
            most=possible > most and most - total + 1,
            **values,
        )
        levels.append(level)
        total += level.row_count
        if total > most:
            return None
    return Rules(subquery("association/union", tables=levels, compared=False), total)


def _sure_rules(work: Workspace, values: dict[str, object], max_consequent: int | None) -> int:
    """A lower bound: a rule passes if one item of its antecedent is rare enough by itself."""
    return sum(
        itemsets * (math.comb(size, k) - math.comb(size - rare, size - k))
        for size, rare, itemsets in work.run("association/rare_enough", **values)
        for k in range(1, min(size - 1, max_consequent or size) + 1)
    )
