"""Comparing each rule with its more general rules, whether or not those passed.

The best of them is the best among the rules with one antecedent item fewer and, in turn, their
more general rules. So one pass goes down, listing the rules needed, and one comes back up. That
is several rows for every rule, so here a rule goes by one number, made of its sides' numbers.
"""

from sqlmine.association.model import Rules, Sets
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace


def compare_with_general(work: Workspace, sets: Sets, rules: Rules) -> Rules:
    longest, widest = work.row("association/general/extent", rules=rules.relation)
    values = sets.values() | {"rules": rules.relation, "widest": widest}
    values["sides"] = work.table("association/general/sides", longest=longest, **values)
    needed: list[Table] = []
    for size in range(longest, 0, -1):
        needed.append(
            work.table("association/general/needed", size=size, longer=needed[-1:], **values)
        )
    compared: list[Table] = []
    for size, level in enumerate(reversed(needed), 1):
        values |= {"needed": level, "shorter": compared[-1:]}
        compared.append(work.table("association/general/compare", size=size, **values))
        work.release(level)
    table = work.table("association/general/rules", levels=compared, **values)
    work.release(*compared)
    return Rules(table, table.row_count)
