"""Numbering the frequent itemsets, so that a rule can name its sides by their ids."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from sqlmine.association.tables import side_columns
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.tables import Dictionary, described

_BYTES_PER_ITEM, _BYTES_PER_SET, _BYTES_PER_SET_AND_THREAD = 12, 90, 16
# Two fractions of at most this many baskets differ by more than a double's rounding.
_DOUBLES_SUFFICE = 94_000_000


@dataclass(frozen=True)
class NumberedItemsets:
    """Itemsets, with all of their subsets."""

    table: Sql  # id, from 0, and the columns of `stored` in association/itemsets.sql.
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
    itemsets = mined.itemsets
    fits = 0 < bytes_in_memory(itemsets.sizes, work.budget.threads) < work.budget.spare // 2
    if mined.plan.is_compiled and fits and "fingerprint" not in side_columns(columns):
        # Only the statement that writes the rules will describe them, so nothing is stored.
        table = described(_in_memory(work, itemsets.relation), items, numbered=True)
    else:
        table = stored(work, described(itemsets.relation, items), columns)
    return NumberedItemsets(table, items, itemsets.sizes, mined.population.baskets.count)


def stored(work: Workspace, itemsets: Sql, columns: Collection[str]) -> Sql:
    """Described itemsets in a table, whose row numbers are their ids."""
    sides = side_columns(columns)
    table = work.table("association/itemsets.stored", itemsets=itemsets, sides=sides)
    first = work.value("association/itemsets.first_row", stored=table) if work.in_transaction else 0
    return subquery("association/itemsets.numbered", stored=table, first=first)


def bytes_in_memory(sizes: Mapping[int, int], threads: int) -> int:
    """What compiled code needs to hold these numbers of itemsets, by size."""
    per_set = _BYTES_PER_SET + _BYTES_PER_SET_AND_THREAD * threads
    return sum(number * (per_set + size * _BYTES_PER_ITEM) for size, number in sizes.items())


def wide_enough(product: int) -> Sql:
    """The quickest integer type that holds this product, and sums of a few like it."""
    return Sql("bigint" if product < 2**60 else "hugeint")


def _in_memory(work: Workspace, itemsets: Name | Sql) -> Name:
    import numpy as np

    from sqlmine.engine.arrays import to_arrow

    table = work.arrow("engine/tables.select", relation=itemsets)
    return work.register(table.append_column("id", to_arrow(np.arange(len(table), dtype="i4"))))
