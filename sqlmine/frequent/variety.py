"""Cutting a ranking of rules down to a shortlist in which no item takes over."""

from collections import Counter
from collections.abc import Set

from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace

LENGTH = 100  # The most rules in a segment's shortlist.
TIMES_PER_ITEM = 3


def varied(work: Workspace, ranked: Table, exempt: Set[int] = frozenset()) -> Table:
    """Go down each segment's ranking, passing over any rule with an item shown three times.

    `ranked` has a unique `place`, a `segment`, and `codes`: the rule's items, whose codes differ
    from segment to segment. Items with a code in `exempt` may be shown any number of times.
    The result has `rank`, from 1 in each segment, and the other columns of `ranked`.
    """
    chosen: list[int] = []
    shown: Counter[int] = Counter()
    taken: Counter[int] = Counter()  # By segment.
    for batch in work.batches("frequent/variety.in_order", ranked=ranked):
        for segment, place, codes in batch:
            if taken[segment] < LENGTH and all(shown[code] < TIMES_PER_ITEM for code in codes):
                chosen.append(place)
                shown.update(set(codes) - exempt)
                taken[segment] += 1
    return work.table("frequent/variety.chosen", ranked=ranked, places=chosen)
