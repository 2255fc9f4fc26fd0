"""The shortlist: distinct rules that stand out from chance, and from their simpler versions."""

from collections import Counter
from fractions import Fraction

from sqlmine.association.model import Rules, Sets
from sqlmine.association.significance import Test
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

LENGTH = 100
_LEVEL = Fraction(1, 20)
_WILSON_Z = 3
_TIMES_PER_ITEM = 3
_PAGE = 400


def shortlist(work: Workspace, sets: Sets, rules: Rules, test: Test) -> Table:
    """The chosen rules, with their `rank`."""
    work.observer.stage("Choosing the shortlist")
    convincing = subquery(
        "association/convincing", rules=rules.relation, z=_WILSON_Z, **sets.values()
    )
    cells = sets.cells(convincing, widest=1)
    ranked = work.table("association/ranked", rules=test.passing(cells, _LEVEL), **sets.values())
    return work.table("association/chosen", ranked=ranked, places=_choose(work, ranked))


def _choose(work: Workspace, ranked: Table) -> list[int]:
    """Go down each segment's ranking, passing over any rule with an item shown often enough."""
    chosen: list[int] = []
    shown: Counter[int] = Counter()
    taken: Counter[int] = Counter()  # By segment.
    while page := work.run(
        "association/page",
        ranked=ranked,
        chosen=chosen,
        spent=[code for code, times in shown.items() if times == _TIMES_PER_ITEM],
        full=[segment for segment, rules in taken.items() if rules == LENGTH],
        rows=_PAGE,
    ):
        for segment, place, codes in page:
            if taken[segment] < LENGTH and all(shown[code] < _TIMES_PER_ITEM for code in codes):
                chosen.append(place)
                shown.update(codes)
                taken[segment] += 1
    return chosen
