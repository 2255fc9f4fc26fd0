"""The shortlist: distinct rules that stand out from chance, and from their simpler versions."""

from fractions import Fraction

from sqlmine.association.model import Rules, Sets
from sqlmine.association.significance import Test
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.variety import varied

_LEVEL = Fraction(1, 20)
_WILSON_Z = 3


def shortlist(work: Workspace, sets: Sets, rules: Rules, test: Test) -> Table:
    """The chosen rules, with their `rank`."""
    work.observer.stage("Choosing the shortlist")
    convincing = subquery(
        "association/convincing", rules=rules.relation, z=_WILSON_Z, **sets.values()
    )
    cells = sets.cells(convincing, widest=1)
    ranked = work.table("association/ranked", rules=test.passing(cells, _LEVEL), **sets.values())
    return varied(work, ranked)
