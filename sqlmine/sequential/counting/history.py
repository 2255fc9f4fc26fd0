"""Each object's own history, which is what a sequence rule is compared with.

A visit is one time of one object. Visits are numbered in the order of object and time.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import Floats, Int32s, Int64s, UInt32s, allocating, kernel
from sqlmine.sequential.counting import timeline
from sqlmine.sequential.counting.chunks import Columns
from sqlmine.sequential.model import TimeLimits

_NEGLIGIBLE = 1e-14  # A probability.


class History(NamedTuple):
    objects: Int32s  # By visit, from 0.
    firsts: Int64s  # By object: its first visit. One more closes the last object.
    moments: Floats  # By visit: its time in ticks.
    starts: Int32s  # By visit: the first later visit that the time limits allow to follow it,
    ends: Int32s  # and one past the last. Both ascend.
    back_starts: Int32s  # By visit: the first earlier visit that it may follow,
    back_ends: Int32s  # and one past the last.
    chances: Floats  # See `follow_chances`.
    visits: Int32s  # Those that hold each item, in order, grouped by item.
    offsets: Int64s  # By item: where its group begins.
    items: UInt32s  # Those that each visit holds, grouped by visit.
    item_offsets: Int32s  # By visit: where its group begins.


def build(columns: Columns, item_count: int, limits: TimeLimits) -> History:
    """From the events of some objects, those of rare items included."""
    opens_object = np.diff(columns["object"], prepend=-1) != 0
    opens_visit = opens_object | (np.diff(columns["time"], prepend=0) != 0)
    visits = {name: column[opens_visit] for name, column in columns.items()}
    is_first = opens_object[opens_visit]
    firsts = np.append(np.flatnonzero(is_first), len(is_first))
    reach = timeline.find_reach(visits, limits)
    starts = reach[:, timeline.NEXT_START].copy()
    ends = np.minimum(reach[:, timeline.NEXT_END], reach[:, timeline.SPAN_END]).clip(min=starts)
    is_coded = columns["code"] >= 0
    codes = columns["code"][is_coded].astype(np.uint32)
    by_item, offsets = timeline.group_by_item(codes, item_count)
    visit_of = (np.cumsum(opens_visit, dtype=np.int32) - 1)[is_coded]
    return History(
        objects=np.cumsum(is_first, dtype=np.int32) - 1,
        firsts=firsts,
        moments=visits.get("moment", visits["time"]).astype(np.float64),
        starts=starts,
        ends=ends,
        back_starts=_at_most(ends, len(ends)),
        back_ends=_at_most(starts, len(ends)),
        chances=follow_chances(firsts, ends - starts),
        visits=visit_of[by_item],
        offsets=offsets,
        items=codes,
        item_offsets=_at_most(visit_of + 1, len(ends) + 1),
    )


def _at_most(numbers: Array, end: int) -> Array:
    """For each number from 0 to before `end`: how many of these are no higher."""
    return np.cumsum(np.bincount(numbers, minlength=end), dtype=np.int32)[:end]


@kernel
@allocating
def follow_chances(firsts: Int64s, in_reach: Int32s) -> Floats:
    """For each object and k, the chance that a visit is followed by one of k given others if the
    object's visits are shuffled among its n times. It is stored at the object's first visit plus k.

    A time with m others in reach misses all k with the chance C(n - 1 - k, m) / C(n - 1, m).
    """
    chances = np.zeros(len(in_reach) + 1)
    misses = np.zeros(len(in_reach))  # By m: that chance, summed over the times with m in reach.
    for number in range(len(firsts) - 1):
        first, n = firsts[number], firsts[number + 1] - firsts[number]
        for m in range(n):
            misses[m] = 0
        for visit in range(first, first + n):
            misses[in_reach[visit]] += 1
        most = n - 1
        for k in range(1, n):
            while most and misses[most] < _NEGLIGIBLE:
                most -= 1
            missed = 0.0
            for m in range(most + 1):
                misses[m] *= max(n - k - m, 0) / (n - k)
                missed += misses[m]
            chances[first + k] = 1 - missed / n
    return chances
