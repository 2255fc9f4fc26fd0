"""Rule generation: consequents grow level by level, and only those that passed are merged.

Confidence cannot rise as items move from the antecedent to the consequent, so nothing is missed.
"""

import math
from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.model import LARGEST_SIZE
from sqlmine.frequent.population import Named
from sqlmine.frequent.tables import Dictionary
from sqlmine.options.rules import AnyRuleOptions


@dataclass(frozen=True)
class Sets:
    """The frequent itemsets, stored so that any of them can be found by its fingerprint."""

    table: Table  # See association/sets.sql.
    dictionary: Dictionary
    sizes: dict[int, int]
    most_baskets: int  # In one segment.

    def values(self) -> dict[str, object]:
        """What the rule templates share."""
        return {
            "sets": self.table,
            "largest_size": max(self.sizes, default=1),
            "dictionary": self.dictionary.lists,
            "wide": wide_enough(self.most_baskets**2),
        }


@dataclass(frozen=True)
class Rules:
    # antecedent, consequent (fingerprints), antecedent_size, size, count, antecedent_count;
    # and, once compared with the more general rules, best_general and is_redundant.
    relation: Name | Sql
    row_count: int


def wide_enough(product: int) -> Sql:
    """The quickest integer type that holds this product, and sums of a few like it."""
    return Sql("bigint" if product < 2**60 else "hugeint")


def splits(size: int, max_consequent: int | None) -> int:
    """The rules that one itemset of this size could give."""
    return sum(math.comb(size, k) for k in range(1, min(size - 1, max_consequent or size) + 1))


def generate(work: Workspace, sets: Sets, options: AnyRuleOptions, limit: int) -> Rules:
    """Every rule that reaches `min_confidence`. More than `limit` of them is an error."""
    work.observer.stage("Forming rules")
    confidence = options.min_confidence
    values = sets.values() | {
        "min_size": max(2, options.min_size or 2),
        "min_confidence": confidence,
        "consequent_flag": options.consequent_in and int(Named.consequent_in),
        "wide": wide_enough(confidence.denominator * sets.most_baskets),
    }
    possible = sum(n * splits(size, options.max_consequent) for size, n in sets.sizes.items())
    may_burst = possible > limit and not options.consequent_in
    if may_burst and _sure_rules(work, values, options.max_consequent) > limit:
        raise too_many_rules(limit, options)
    largest = min(options.max_consequent or LARGEST_SIZE, max(sets.sizes, default=0) - 1)
    levels: list[Table] = []
    total = 0
    while not levels or (levels[-1].row_count > 1 and len(levels) < largest):
        level = work.table(
            "association/confident",
            splits=_split(levels, values),
            grows=len(levels) + 1 < largest,
            most=possible > limit and limit - total + 1,
            **values,
        )
        levels.append(level)
        total += level.row_count
        if total > limit:
            raise too_many_rules(limit, options)
    return Rules(subquery("association/all_levels", levels=levels), total)


def _split(levels: list[Table], values: dict[str, object]) -> Sql:
    if not levels:
        return subquery("association/first_consequents", **values)
    return subquery("association/grow_consequents", passed=levels[-1])


def _sure_rules(work: Workspace, values: dict[str, object], max_consequent: int | None) -> int:
    """A lower bound: a rule passes if one item of its antecedent is rare enough by itself."""
    return sum(
        itemsets * (math.comb(size, k) - math.comb(size - rare, size - k))
        for size, rare, itemsets in work.run("association/rare_enough", **values)
        for k in range(1, min(size - 1, max_consequent or size) + 1)
    )


def too_many_rules(limit: int, options: AnyRuleOptions) -> TooManyPatterns:
    fixes = ["a higher `min_confidence`", "a lower `max_size`"]
    fixes.append("a lower `top`" if options.top_wanted else "a higher `min_support` or `min_count`")
    if options.max_consequent != 1:
        fixes.insert(0, "`max_consequent` 1")
    return TooManyPatterns(
        f"More than {limit:,} rules pass, so the run stopped at `max_patterns`. "
        f"Use {'; or '.join(fixes)}. A higher `max_patterns` allows more."
    )
