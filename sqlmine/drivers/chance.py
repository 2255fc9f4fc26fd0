"""Whether an itemset's baskets differ from comparable ones by more than chance.

One test serves both questions. Every basket has a number, and some baskets are chosen. Had as many
been chosen at random in each stratum, how often would their sum be this far from its mean?
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sqlmine.drivers.chance_kernels import add_by_customer, add_powers, add_surplus, moments
from sqlmine.drivers.covers import Cover, Covers
from sqlmine.drivers.model import Numbers
from sqlmine.engine.compile import Floats

# An itemset's amounts are capped at so many times this quantile of them. The margin keeps a rise in
# price in sight, even if its side has few of the baskets.
_CAP_TIMES, _CAP_QUANTILE = 2, 0.9

Pair = tuple[Floats, Floats]  # Of the pattern, and of the target.


class Excess(NamedTuple):
    """How far a sum is above what chance gives."""

    amount: float
    z: float


class Measure:
    """A number for each basket, and its sums by stratum."""

    def __init__(self, covers: Covers, numbers: Floats) -> None:
        self._covers, self.numbers = covers, numbers

    def powers(self, baskets: Numbers, strata: Numbers) -> Floats:
        """A row per stratum: the sums of these baskets' numbers, to the powers 0 to 4."""
        powers = np.zeros((self._covers.stratum_count, 5))
        add_powers(baskets, strata, self.numbers, powers)
        return powers

    def among(self, given: Cover, cover: Cover) -> Floats:
        """The powers of the baskets of `given`, in the strata of `cover`."""
        if given.items:
            return self.powers(given.baskets, cover.strata)
        if not len(cover.moved):
            return self._overall
        arriving, leaving = (self.powers(cover.moved, each.strata) for each in (cover, given))
        return np.asarray(self._overall - leaving + arriving)

    @cached_property
    def _overall(self) -> Floats:
        return self.powers(self._covers.everyone.baskets, self._covers.everyone.strata)


def means(powers: Floats) -> Floats:
    return np.divide(powers[:, 1], np.maximum(powers[:, 0], 1))


class Ranks:
    """Is the target higher in an itemset's baskets? Its ranks are compared, so that no outlier
    decides. The ranks of a yes-or-no target are as good as the target itself."""

    def __init__(self, covers: Covers) -> None:
        target, self._covers = covers.segment.target, covers
        ranks = np.searchsorted(target, target, "left") + np.searchsorted(target, target, "right")
        self._ranks = Measure(covers, ranks / len(target) - 1)

    def excess(self, cover: Cover, given: Cover) -> Excess:
        """Among the baskets of `given`, which holds fewer items."""
        ranks, customers = self._ranks, self._covers.segment.customers
        own, among = ranks.powers(cover.baskets, cover.strata), ranks.among(given, cover)
        amount, z = _by_baskets(own, among)
        if z and len(customers):
            is_held = np.zeros(len(customers))
            is_held[cover.baskets] = 1
            centres = own[:, 0] / np.maximum(among[:, 0], 1), means(among)
            other = _z_by_customers(customers, given, cover, (is_held, ranks.numbers), centres)
            z = min(z, other, key=abs)
        return Excess(amount, z)

    def discount(self, cover: Cover) -> None:
        """Move the cover's baskets until they no longer differ from comparable ones."""
        own = self._ranks.powers(cover.baskets, cover.strata)
        among = self._ranks.among(self._covers.everyone, cover)
        x, n = own[:, 0], np.maximum(among[:, 0], 1)
        self._ranks.numbers[cover.baskets] -= moments(own, among)[0] / np.sum(x * (n - x) / n)
        self._ranks = Measure(self._covers, self._ranks.numbers)


class Shares:
    """Has an itemset a larger share of `value` on the test side than on the control side?

    The largest amounts are capped, so that a few huge orders do not decide. First both sides are
    brought to one price level, so that the cap cuts them alike.
    """

    def __init__(self, covers: Covers) -> None:
        segment, self._covers = covers.segment, covers
        first = np.count_nonzero(segment.target == 0)
        control, test = (np.sqrt(abs(side)).mean() for side in np.split(segment.totals, [first]))
        scale = (control / test) ** 2 if control and test else 1
        self._totals, self._amounts = segment.totals.copy(), segment.amounts.copy()
        self._totals[first:] *= scale
        self._amounts[segment.starts[first] :] *= scale
        self._whole = self._capped(covers.everyone)
        self._target = Measure(covers, segment.target)

    def excess(self, cover: Cover, given: Cover) -> Excess:
        """Of the value of `given`, which holds fewer items."""
        covers, strata, target = self._covers, cover.strata, self._target
        own, whole = self._capped(cover), self._capped(given) if given.items else self._whole
        surplus = Measure(covers, np.zeros(len(strata)))
        sums = np.zeros((covers.stratum_count, 2))
        add_surplus(cover.baskets, own, given.baskets, whole, strata, sums, surplus.numbers)
        sides = np.split(given.baskets, [self._first_test(given)])
        control, test = (surplus.powers(side, strata) for side in sides)
        amount, z = _by_baskets(test, control + test)
        if z and len(customers := covers.segment.customers):
            centres = means(control + test), means(target.among(given, cover))
            numbers = surplus.numbers, target.numbers
            z = min(z, _z_by_customers(customers, given, cover, numbers, centres), key=abs)
        return Excess(amount, z)

    def discount(self, cover: Cover) -> None:
        """Shrink the cover's amounts on one side, until it has the same share of both."""
        first = self._first_test(cover)
        own = [abs(side).sum() for side in np.split(self._capped(cover), [first])]
        wholes = np.split(self._whole, [self._first_test(self._covers.everyone)])
        rest = [max(abs(side).sum() - part, 0) for side, part in zip(wholes, own, strict=True)]
        control, test = own[0] * rest[1], own[1] * rest[0]
        if control == test:
            return
        side = slice(first, None) if test > control else slice(first)
        factor = min(control, test) / max(control, test)
        before = self._covers.worth(cover, self._totals, self._amounts)
        self._totals[cover.baskets[side]] -= (1 - factor) * before[side]
        if len(self._amounts):
            self._amounts[self._covers.lines(cover)[:, side]] *= factor
        self._whole = self._capped(self._covers.everyone)

    def _capped(self, cover: Cover) -> Floats:
        worth = self._covers.worth(cover, self._totals, self._amounts)
        sizes = abs(worth[worth != 0])
        if not len(sizes):
            return worth
        place = int(_CAP_QUANTILE * (len(sizes) - 1))
        cap = _CAP_TIMES * np.partition(sizes, place)[place]
        return np.clip(worth, -cap, cap)

    def _first_test(self, cover: Cover) -> int:
        """The control side's baskets come first."""
        first = np.searchsorted(self._target.numbers, 1)
        return int(np.searchsorted(cover.baskets, np.uint32(first)))


def _by_baskets(chosen: Floats, among: Floats) -> Excess:
    """The normal curve would flatter a sum that a few large numbers can move. So the sum is read
    as a Poisson count of jumps, with the same variance, and at least as skewed and as heavy in its
    tails. For a rare yes, a jump is one basket with a yes."""
    excess, variance, jump = moments(chosen, among)
    if not variance:
        return Excess(0, 0)
    jump = max(jump, 1e-3 * math.sqrt(variance))  # As good as none, and safe to divide by.
    mean, over = variance / jump**2, max(abs(excess) / jump - 0.5, 0)
    deviance = 2 * ((mean + over) * math.log1p(over / mean) - over)
    return Excess(excess, math.copysign(math.sqrt(max(deviance, 0)), excess))


def _z_by_customers(
    customers: Numbers, given: Cover, cover: Cover, numbers: Pair, centres: Pair
) -> float:
    """The customers' excesses, over the root of the sum of their squares.

    That sum is too low if none of the pattern's customers happens to have a rare target. So it is
    at least what follows from how alike any customer's baskets are in the target.
    """
    sums = np.zeros((customers.max() + 1, 5))
    add_by_customer(given.baskets, cover.strata, customers, numbers, centres, sums)
    baskets, x, y, excess, squares = sums.T
    likeness = np.sum(y * y - squares) / max(np.sum(baskets * (baskets - 1)), 1)
    variance = max(np.sum(excess * excess), likeness * np.sum(x * x))
    return float(excess.sum() / math.sqrt(variance)) if variance else 0.0
