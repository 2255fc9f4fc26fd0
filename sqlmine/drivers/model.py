"""The arrays that the search and the tests of chance work on."""

from typing import NamedTuple

from sqlmine.engine.compile import Floats, Int32s, UInt32s, UInt64s

Numbers = UInt32s  # Unsigned, which spares numba a test for a negative index.
Itemset = tuple[int, ...]


class Segment(NamedTuple):
    """One segment's baskets, from the lowest target to the highest.

    Ties are broken by all else that a basket holds. So sums of floats, which are always taken in
    this order, do not depend on the order of the source's rows.

    Items are numbered from 0, commonest first, but with those that `include` names last.
    """

    target: Floats
    starts: UInt64s  # Basket b has the lines from starts[b] up to starts[b + 1].
    items: Numbers  # By line, rising within a basket. Only those of `min_count` lines or more.
    codes: Int32s  # By item: its code in the population's vocabulary.
    first_included: int  # A driver holds an item with this number or a higher one.

    cells: Numbers  # By basket: see baseline/strata.py.
    by_width: bool
    customers: Numbers  # By basket, in order of first appearance. Empty without `customer`.

    # Under `value`, a basket's amount. An itemset is worth all of that, unless the lines have
    # `amounts` of their own. Without `value`, both are empty.
    totals: Floats
    amounts: Floats


class Finding(NamedTuple):
    """How far an itemset is from comparable baskets, and how sure that is."""

    effect: float
    z: float  # In the effect's direction, so not below 0.


class Driver(NamedTuple):
    """An itemset, and what is known of its baskets."""

    items: Itemset
    basket_count: int
    mean: float
    baseline_mean: float
    score: float
    in_target: Finding  # Its effect is the score, were that measured from the baseline.
    rank_score: float  # The same for the target's ranks, which no outlier can move far.
    test_value: float = 0
    control_value: float = 0
    largest_value: float = 0  # In one basket, whatever its sign.
    in_value: Finding = Finding(0, 0)  # Its effect is `unexpected`.
