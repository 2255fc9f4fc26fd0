"""A quick estimate: the run works on a sample alone, and its counts are scaled up at the end.

So the measures, the tests of significance and the shortlist claim no more than the sample shows.
"""

import math
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions

AnyOptions = TypeVar("AnyOptions", bound=MiningOptions)
_SAMPLED_COUNT = 100  # At the threshold: a count of this is good to about a tenth.
_SAMPLED_BASKETS = 100_000  # Under `top`, where the threshold is not known yet.


def sample(work: Workspace, baskets: Baskets, options: AnyOptions) -> tuple[Baskets, AnyOptions]:
    """The sample, and the options that ask the same of it."""
    share = options.sample or _default_share(baskets.count, options)
    keys = work.table("frequent/estimate.keys", baskets=baskets, share=float(share))
    if not keys.row_count:
        if not baskets.count:
            return baskets, options
        raise InputError(f"The sample holds none of the {baskets.count:,} baskets. Raise `sample`.")
    lines = work.table("frequent/estimate.lines", lines=baskets.lines, keys=keys)
    carried = baskets.carried and work.table(
        "frequent/estimate.lines", lines=baskets.carried, keys=keys
    )
    scale = Fraction(baskets.count, keys.row_count)
    work.notes.append(
        f"These are estimates, from a sample of {keys.row_count:,} baskets: each count is the "
        f"sample's times {float(scale):.4g}. With `verify` they are exact."
    )
    sampled = replace(
        baskets,
        lines=lines,
        count=keys.row_count,
        reading=replace(baskets.reading, keys=subquery("engine/tables.select", relation=keys)),
        carried=carried,
        scale=scale,
    )
    min_count = options.min_count and math.ceil(options.min_count / scale)
    return sampled, replace(options, min_count=min_count)


def _default_share(basket_count: int, options: MiningOptions) -> Fraction:
    if options.top_wanted:
        share = Fraction(_SAMPLED_BASKETS, max(basket_count, 1))
    else:
        share = Fraction(_SAMPLED_COUNT, options.least_count(basket_count))
    return min(share, Fraction(1, 2) if basket_count >= 1000 else Fraction(1))
