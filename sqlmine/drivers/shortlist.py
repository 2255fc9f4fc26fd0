"""The shortlist: drivers that stand out from chance, and that each say something new."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from statistics import NormalDist

import numpy as np

from sqlmine.drivers.chance import Excess, Ranks, Shares
from sqlmine.drivers.covers import Cover, Covers
from sqlmine.drivers.model import Driver, Finding, Numbers, Segment
from sqlmine.frequent.variety import LENGTH, TIMES_PER_ITEM

_LEVEL = 0.05
_LEAST_Z = 3  # What an item must add, however small the search.
_LEAST_PART = 0.1  # Of a driver's excess: what each of its items must add.
_MOST_OVERLAP = 0.5  # The baskets that two drivers share, of those that either has.

Thresholds = dict[int, float]  # By size: the z score that is significant.


def thresholds(item_count: int, max_size: int, segment_count: int) -> Thresholds:
    """The level is shared out among the segments, the sizes, each size's itemsets and two tails."""
    sizes = range(1, min(max_size, item_count) + 1)
    tests = {size: segment_count * len(sizes) * math.comb(item_count, size) * 2 for size in sizes}
    return {size: -NormalDist().inv_cdf(_LEVEL / min(tests[size], 10**300)) for size in sizes}


def are_crowded(segment: Segment, drivers: Sequence[Driver], least_z: Thresholds) -> bool:
    """Whether real drivers may lie beyond the best scores.

    One outlier gives a high score to every small group that it is in. And where lines have
    amounts, an item that changed passes its change on to every itemset that holds it.
    """
    findings = _in_turn(segment, drivers).items()
    significant = sum(finding.z >= least_z[len(driver.items)] for driver, finding in findings)
    return len(segment.amounts) > 0 or 2 * significant < len(drivers)


def shortlist(covers: Covers, candidates: Sequence[Driver], least_z: Thresholds) -> list[Driver]:
    """The chosen drivers, best first.

    The baseline leaves a driver's own items out of the width, so a target that just follows the
    width would still seem to follow any item. The tests here compare baskets of one whole width.
    """
    segment = covers.segment
    test = Shares if len(segment.totals) else Ranks
    plain, remaining = test(covers), test(covers)  # The second, less what the chosen explain.
    findings = _in_turn(segment, candidates)
    chosen: dict[Driver, Numbers] = {}  # With their baskets.
    shown: Counter[int] = Counter()
    for driver, finding in findings.items():
        size, sign = len(driver.items), math.copysign(1, finding.effect)
        if finding.z < least_z[size] or any(shown[item] >= TIMES_PER_ITEM for item in driver.items):
            continue
        # If one item is a real driver, the search has still tried every way to add the others.
        to_add = max(least_z[max(size - 1, 1)], _LEAST_Z)
        cover = covers.of(driver.items)
        if chosen and sign * remaining.excess(cover, covers.everyone).z < to_add:
            continue
        whole = plain.excess(cover, covers.everyone)
        if sign * whole.z < least_z[size] or _overlaps(cover, chosen.values()):
            continue
        if size > 1 and not all(
            added.amount / whole.amount >= _LEAST_PART and sign * added.z >= to_add
            for added in _additions(covers, cover, plain)
        ):
            continue
        chosen[driver] = cover.baskets
        remaining.discount(cover)
        shown.update(item for item in driver.items if not 0 < segment.first_included <= item)
    return sorted(chosen, key=lambda driver: -abs(findings[driver].effect))[:LENGTH]


def _in_turn(segment: Segment, drivers: Sequence[Driver]) -> dict[Driver, Finding]:
    """The candidates, in the order in which they are tried.

    A change in value is as large in every group that contains its source, but is surest in the
    source itself. So there the surest go first.
    """
    if len(segment.totals):
        return {each: each.in_value for each in sorted(drivers, key=lambda each: -each.in_value.z)}
    agreeing = (each for each in drivers if each.score * each.in_target.effect > 0)
    ordered = sorted(agreeing, key=lambda each: -abs(each.rank_score))
    return {each: each.in_target for each in ordered}


def _additions(covers: Covers, cover: Cover, test: Ranks | Shares) -> Iterator[Excess]:
    """What each item adds, among the baskets that hold the others."""
    for others in combinations(cover.items, len(cover.items) - 1):
        yield test.excess(cover, covers.of(others))


def _overlaps(cover: Cover, others: Iterable[Numbers]) -> bool:
    is_held = np.zeros(len(cover.strata), np.bool_)
    is_held[cover.baskets] = True
    for other in others:
        shared = np.count_nonzero(is_held[other])
        if shared > _MOST_OVERLAP * (len(cover.baskets) + len(other) - shared):
            return True
    return False
