"""The shortlist: distinct rules that stand out from chance, and from their simpler versions."""

from collections import Counter
from fractions import Fraction

from sqlmine.association.generate import Rules, Sets
from sqlmine.association.significance import Test
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Row, Workspace

LENGTH = 100
_LEVEL = Fraction(1, 20)
_WILSON_Z = 3
_TIMES_PER_ITEM = 3
_PAGE = 2000


def shortlist(work: Workspace, sets: Sets, rules: Rules, test: Test) -> Table:
    """The chosen rules, with their `rank`."""
    work.observer.stage("Choosing the shortlist")
    convincing = subquery("association/convincing", rules=rules.relation, z=_WILSON_Z)
    cells = subquery("association/cells", rules=convincing, sides=(), **sets.values())
    ranked = work.table("association/ranked", rules=test.passing(cells, _LEVEL), **sets.values())
    return work.table("association/chosen", ranked=ranked, places=_choose(work, ranked))


def _choose(work: Workspace, ranked: Table) -> list[int]:
    """Go down the ranking, passing over any rule with an item that has been shown enough."""
    chosen: list[int] = []
    shown: Counter[int] = Counter()
    page: list[Row] = [(0, [])]
    while page and len(chosen) < LENGTH:
        spent = [code for code, times in shown.items() if times == _TIMES_PER_ITEM]
        page = work.run(
            "association/page", ranked=ranked, after=page[-1][0], spent=spent, rows=_PAGE
        )
        for place, codes in page:
            if len(chosen) < LENGTH and all(shown[code] < _TIMES_PER_ITEM for code in codes):
                chosen.append(place)
                shown.update(codes)
    return chosen
