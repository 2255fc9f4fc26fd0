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


def compare_with_general(work: Workspace, sets: NumberedItemsets, rules: Rules) -> Rules:
    """The rules with their improvement and is_redundant."""
    longest, widest = work.row("association/general.extent", rules=rules.relation)
    scaled = not sets.doubles_suffice
    subsets = {
        size: work.table(
            "association/general.subsets",
            sets=sets.table,
            dictionary=sets.dictionary.lists,
            size=size,
        )
        for size in range(2, longest + 1)
    }

    def compare(part: Name | Sql) -> Table:
        needed: dict[int, Table] = {}
        for size in range(longest, 0, -1):
            needed[size] = work.table(
                "association/general.needed",
                rules=part,
                size=size,
                longer=needed.get(size + 1),
                subsets=subsets.get(size + 1),
                sets=sets.table,
                widest=widest,
            )
        values = {"sets": sets.table, "widest": widest, "scaled": scaled}
        levels = [work.table("association/general.compare_single", needed=needed[1], **values)]
        for size in subsets:
            level = work.table(
                "association/general.compare",
                needed=needed[size],
                size=size,
                shorter=levels[-1],
                subsets=subsets[size],
                scaled=scaled,
            )
            levels.append(level)
            work.release(needed[size])
        compared = work.table("association/general.rules", levels=levels, scaled=scaled)
        work.release(needed[1], *levels)
        return compared

    size = rules.row_count * _BYTES_PER_RULE
    compared = in_parts(work, rules.relation, compare, key="consequent", size=size)
    work.release(*subsets.values())
    return Rules(compared, rules.row_count)
