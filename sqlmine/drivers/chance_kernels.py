"""The loops of the test of chance, which chance.py describes."""

import numpy as np

from sqlmine.drivers.model import Numbers
from sqlmine.engine.compile import Bools, FloatRows, Floats, kernel

_CONSTANT = 1e-9  # A variance under this share of the mean square is rounding error.


@kernel
def intersect(first: Numbers, second: Numbers, marks: Bools, both: Numbers) -> int:
    """Write the baskets that are in both lists, and return their number. No mark is set yet."""
    for basket in second:
        marks[basket] = True
    count = 0
    for basket in first:
        both[count] = basket
        count += marks[basket]
    return count


@kernel
def add_powers(baskets: Numbers, strata: Numbers, numbers: Floats, powers: FloatRows) -> None:
    """Add each basket's number, to the powers 0 to 4, to its stratum's row."""
    for basket in baskets:
        stratum, number = strata[basket], numbers[basket]
        square = number * number
        powers[stratum, 0] += 1
        powers[stratum, 1] += number
        powers[stratum, 2] += square
        powers[stratum, 3] += square * number
        powers[stratum, 4] += square * square


@kernel
def moments(chosen: FloatRows, among: FloatRows) -> tuple[float, float, float]:
    """From the powers of some chosen baskets, and of those that they are among: the excess of
    their sum over its mean, and that sum's variance and jump, were they chosen at random."""
    excess = variance = jumps = 0.0
    for stratum in range(len(among)):
        x, n = chosen[stratum, 0], among[stratum, 0]
        if not 0 < x < n:
            continue
        mean, square = among[stratum, 1] / n, among[stratum, 2] / n
        excess += chosen[stratum, 1] - x * mean
        second = square - mean**2
        if second > _CONSTANT * square:
            fourth = (among[stratum, 4] - 4 * mean * among[stratum, 3]) / n
            fourth += 6 * mean**2 * square - 3 * mean**4
            own = x * (n - x) / (n - 1) * second
            variance += own
            jumps += own * (1 - 2 * x / n) ** 2 * max(fourth / second - second, 0.0)
    return excess, variance, np.sqrt(jumps / variance) if variance else 0.0


@kernel
def add_surplus(
    cover: Numbers,
    own: Floats,
    given: Numbers,
    whole: Floats,
    strata: Numbers,
    sums: FloatRows,
    surplus: Floats,
) -> None:
    """For each `given` basket: what an itemset is worth in it, less the share of its `whole` that
    the itemset has in its stratum. `own` is by basket of the cover. `sums` starts as zeros."""
    for place, basket in enumerate(cover):
        sums[strata[basket], 0] += abs(own[place])
        surplus[basket] = own[place]
    for place, basket in enumerate(given):
        sums[strata[basket], 1] += abs(whole[place])
    for place, basket in enumerate(given):
        if whole[place]:
            share = sums[strata[basket], 0] / sums[strata[basket], 1]
            surplus[basket] -= share * whole[place]


@kernel
def add_by_customer(
    baskets: Numbers,
    strata: Numbers,
    customers: Numbers,
    sides: tuple[Floats, Floats],
    means: tuple[Floats, Floats],
    sums: FloatRows,
) -> None:
    """With each of two `sides` less its stratum's mean as x and y, add each basket's 1, x, y, x y
    and y² to its customer's row."""
    for basket in baskets:
        stratum, customer = strata[basket], customers[basket]
        x, y = sides[0][basket] - means[0][stratum], sides[1][basket] - means[1][stratum]
        sums[customer, 0] += 1
        sums[customer, 1] += x
        sums[customer, 2] += y
        sums[customer, 3] += x * y
        sums[customer, 4] += y * y
