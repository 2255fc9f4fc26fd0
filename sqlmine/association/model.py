"""What the steps from itemsets to rules hand to each other."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.frequent.tables import Dictionary

# Two fractions of at most this many baskets differ by more than a double's rounding.
_DOUBLES_SUFFICE = 94_000_000


@dataclass(frozen=True)
class Sets:
    """The frequent itemsets, numbered from 0."""

    table: Sql  # See association/sets.sql.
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
            "scaled": self.is_scaled,
        }

    @property
    def is_scaled(self) -> bool:
        """Whether confidences are ranked as whole numbers: see `share` in macros.sql."""
        return self.most_baskets > _DOUBLES_SUFFICE

    def cells(
        self, rules: Name | Sql, sides: Collection[str] = (), widest: int | None = None
    ) -> Sql:
        """The rules with their contingency tables, and these columns of each side."""
        return subquery(
            "association/cells", rules=rules, sides=sides, widest=widest, **self.values()
        )


@dataclass(frozen=True)
class Rules:
    # antecedent, consequent, itemset (their numbers), antecedent_size, size, count and
    # antecedent_count; once compared with the more general rules, best_general and is_redundant;
    # and once compared with the baseline, baseline_count, baseline_z and is_one_stratum.
    relation: Name | Sql
    row_count: int


def wide_enough(product: int) -> Sql:
    """The quickest integer type that holds this product, and sums of a few like it."""
    return Sql("bigint" if product < 2**60 else "hugeint")
