"""Comparing each rule with its more general rules, whether or not those passed.

The best of them is the best among the rules with one antecedent item fewer and, in turn, their
more general rules. So one pass goes down, listing the rules needed, and one comes back up.
"""

from sqlmine.association.generate import Rules, Sets
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace


def compare_with_general(work: Workspace, sets: Sets, rules: Rules) -> Rules:
    work.observer.stage("Comparing rules with simpler ones")
    values = sets.values() | {"rules": rules.relation}
    needed: list[Table] = []
    for size in range(max(sets.sizes.keys() | {2}) - 1, 0, -1):
        longer = needed[-1] if needed else None
        needed.append(work.table("association/needed", size=size, longer=longer, **values))
    compared: list[Table] = []
    for level in reversed(needed):
        shorter = compared[-1] if compared else None
        compared.append(
            work.table(
                "association/compare",
                needed=level,
                shorter=shorter,
                size=len(compared) + 1,
                **values,
            )
        )
        work.release(level)
    return Rules(subquery("association/compared", levels=compared), rules.row_count)
