"""Numbering the frequent itemsets, so that a rule can name its sides by their ids."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from sqlmine.association.tables import side_columns
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.tables import Dictionary, described

# Two fractions of at most this many baskets differ by more than a double's rounding.
_DOUBLES_SUFFICE = 94_000_000


@dataclass(frozen=True)
class NumberedItemsets:
    """Itemsets, with all of their subsets."""

    table: Name | Sql  # The columns of `stored` in association/itemsets.sql. Ids run from 0.
    dictionary: Dictionary
    sizes: dict[int, int]  # The number of itemsets, by size.
    basket_count: int  # Of all the segments together.

    @property
    def largest_size(self) -> int:
        return max(self.sizes, default=1)

    @property
    def doubles_suffice(self) -> bool:
        """Whether two confidences that differ also differ as doubles."""
        return self.basket_count <= _DOUBLES_SUFFICE


@dataclass(frozen=True)
class Rules:
    """Rules over `NumberedItemsets`.

    The columns are the ids antecedent, consequent and itemset; antecedent_size and size; count and
    antecedent_count. Comparing with the more general rules adds improvement and is_redundant.
    Comparing with the baseline adds baseline_count, baseline_z and is_one_stratum.
    """

    relation: Name | Sql
    row_count: int

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(table, table.row_count)


def numbered_itemsets(
    work: Workspace, mined: Mined, items: Dictionary, columns: Collection[str]
) -> NumberedItemsets:
    """The mined itemsets, with whatever these columns of a rule need to know of its sides."""
    itemsets, basket_count = mined.itemsets, mined.population.baskets.count
    # Under compiled code, only the statement that writes the rules need describe their sides.
    is_read_once = mined.plan.is_compiled and "fingerprint" not in side_columns(columns)
    numbered = work.table("association/itemsets.numbered", itemsets=itemsets.relation)
    table: Name | Sql = described(numbered, items, numbered=True)
    if not is_read_once:
        table = stored(work, table, columns)
        work.release(numbered)
    return NumberedItemsets(table, items, itemsets.sizes, basket_count)


def stored(work: Workspace, itemsets: Name | Sql, columns: Collection[str]) -> Table:
    """Described itemsets in a table, with no more than these columns of a rule need."""
    return work.table("association/itemsets.stored", itemsets=itemsets, sides=side_columns(columns))


def wide_enough(product: int) -> Sql:
    """The quickest integer type that holds this product, and sums of a few like it."""
    return Sql("bigint" if product < 2**60 else "hugeint")
