"""Comparing each rule with its more general rules, whether or not those passed.

The best of them is the best among the rules with one antecedent item fewer and, in turn, their
more general rules. So one pass goes down, listing the rules needed, and one comes back up. That
is several rows for every rule, so here a rule goes by one number, made of its sides' numbers.
"""

import math

from sqlmine.association.model import Rules, Sets
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

_BYTES_PER_RULE = 200


def compare_with_general(work: Workspace, sets: Sets, rules: Rules) -> Rules:
    """A rule's more general ones share its consequent, so consequents can take turns in memory."""
    longest, widest = work.row("association/general/extent", rules=rules.relation)
    values = sets.values() | {"widest": widest}
    sides = {
        size: work.table("association/general/sides", size=size, **values)
        for size in range(2, longest + 1)
    }
    turns = math.ceil(rules.row_count * _BYTES_PER_RULE / work.budget.memory)
    tables = []
    for turn in range(max(turns, 1)):
        part = None
        if turns > 1:
            part = work.table("association/general/part", rules=rules.relation, of=turns, turn=turn)
        tables.append(_compare(work, part or rules.relation, sides, values))
        work.release(part)
    work.release(*sides.values())
    return Rules(subquery("association/union", tables=tables, compared=True), rules.row_count)


def _compare(
    work: Workspace, rules: Name | Sql, sides: dict[int, Table], values: dict[str, object]
) -> Table:
    values = values | {"rules": rules, "sides": sides}
    needed: list[Table] = []
    for size in range(len(sides) + 1, 0, -1):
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
    return table
