"""Each driver's figures: its mean, its baseline, and its totals under `value`."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from sqlmine.drivers.chance import Measure, Ranks, Shares, means
from sqlmine.drivers.covers import Cover, Covers
from sqlmine.drivers.model import Driver, Finding, Itemset


def measured(covers: Covers, itemsets: Iterable[Itemset]) -> Iterator[Driver]:
    segment, everyone = covers.segment, covers.everyone
    target, ranks, overall = Measure(covers, segment.target), Ranks(covers), segment.target.mean()
    shares = Shares(covers) if len(segment.totals) else None
    control, test, _ = side_totals(covers, everyone) if shares else (0, 0, 0)
    for items in itemsets:
        cover = covers.by_other_items(covers.of(items))
        count, own = len(cover.baskets), target.powers(cover.baskets, cover.strata)
        mean = own[:, 1].sum() / count
        baseline = (own[:, 0] * means(target.among(everyone, cover))).sum() / count
        root, excess = math.sqrt(count), ranks.excess(cover, everyone)
        score, finding = root * (mean - overall), _finding(root * (mean - baseline), excess.z)
        driver = Driver(items, count, mean, baseline, score, finding, excess.amount / root)
        if shares:
            c, t, largest = side_totals(covers, cover)
            finding = _finding(t - c * (test - t) / (control - c), shares.excess(cover, everyone).z)
            driver = driver._replace(
                test_value=t, control_value=c, largest_value=largest, in_value=finding
            )
        yield driver


def side_totals(covers: Covers, cover: Cover) -> tuple[float, float, float]:
    """What the itemset is worth on the control side, on the test side, and at most in a basket."""
    segment = covers.segment
    worth = covers.worth(cover, segment.totals, segment.amounts)
    control, test = np.bincount(segment.target[cover.baskets] > 0, worth, 2)
    return control, test, abs(worth).max()


def _finding(effect: float, z: float) -> Finding:
    """An outlier can pull a mean one way while most baskets lean the other. That is no evidence."""
    return Finding(effect, abs(z) if effect * z > 0 else 0)
