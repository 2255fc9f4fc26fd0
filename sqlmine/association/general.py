"""Comparing each rule with its more general rules, in SQL.

A more general rule has the same consequent and only part of the antecedent, and need not have
passed. The best of them is the best among the rules with one antecedent item fewer and, in turn,
their more general rules. So one pass goes down by antecedent size, listing the rules needed, and
one comes back up, comparing.
"""

from sqlmine.association.itemsets import NumberedItemsets, Rules
from sqlmine.engine.parts import in_parts
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace

_BYTES_PER_RULE = 200


def compare_with_general(
    work: Workspace, sets: NumberedItemsets, subsets: Table, rules: Rules
) -> Rules:
    """The rules with their improvement and is_redundant."""
    longest = work.value("association/general.longest", rules=rules.relation)
    scaled = not sets.doubles_suffice

    def compare(part: Name | Sql) -> Table:
        levels: dict[int, Table] = {}  # By the antecedent's size.
        for size in range(longest, -1, -1):
            values = {"rules": part, "longer": levels.get(size + 1), "subsets": subsets}
            levels[size] = work.table("association/general.needed", size=size, **values)
        for size in range(1, longest + 1):
            needed = levels[size]
            values = {"needed": needed, "shorter": levels[size - 1], "subsets": subsets}
            levels[size] = work.table(
                "association/general.compare", size=size, scaled=scaled, **values
            )
            work.release(needed)
        ascending = [levels[size] for size in range(1, longest + 1)]
        compared = work.table("association/general.rules", levels=ascending, scaled=scaled)
        work.release(*ascending)
        return compared

    size = rules.row_count * _BYTES_PER_RULE
    compared = in_parts(work, rules.relation, compare, key="consequent", size=size)
    return Rules(compared, rules.row_count)
