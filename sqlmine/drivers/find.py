"""From a population to its drivers: search, measure and shortlist, in each segment."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlmine.baseline.strata import Strata
from sqlmine.drivers.covers import Covers
from sqlmine.drivers.measure import measured
from sqlmine.drivers.model import Driver, Segment
from sqlmine.drivers.search import best_itemsets
from sqlmine.drivers.segments import fetch_segments
from sqlmine.drivers.shortlist import are_crowded, shortlist, thresholds
from sqlmine.engine import arrays
from sqlmine.engine.compile import Floats
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import Population
from sqlmine.options.drivers import ExplainOptions


def find_drivers(
    work: Workspace,
    population: Population,
    targets: Table,
    strata: Strata | None,
    options: ExplainOptions,
) -> Table:
    """A row per driver, with its `position` in the main table and `rank` in the shortlist, or 0."""
    frames = [_frame(0, np.zeros(0, np.int32), 0, [], [])]
    for number, segment in fetch_segments(
        work, population, targets, strata, by_value=bool(options.value)
    ):
        drivers, chosen = _explain(work, segment, options, len(population.floors))
        frames.append(_frame(number, segment.codes, segment.target.mean(), drivers, chosen))
    return work.store([pa.concat_tables(frames)])


def _explain(
    work: Workspace, segment: Segment, options: ExplainOptions, segment_count: int
) -> tuple[list[Driver], list[Driver]]:
    """The drivers, and the shortlist."""
    work.observer.stage("Searching for drivers")
    itemsets = best_itemsets(segment, options.top, options.min_count, options.max_size)
    work.observer.stage("Comparing with baskets that are alike")
    covers = Covers(segment)
    candidates = drivers = list(measured(covers, itemsets))
    least_z = thresholds(len(segment.codes), options.max_size, segment_count)
    if len(drivers) == options.top and are_crowded(segment, drivers, least_z):
        singles = best_itemsets(segment, options.top, options.min_count, max_size=1)
        listed = set(itemsets)
        candidates = [*drivers, *measured(covers, (each for each in singles if each not in listed))]
    return drivers, shortlist(covers, candidates, least_z)


def _frame(
    segment: int,
    codes: NDArray[np.int32],
    overall_mean: float,
    drivers: Sequence[Driver],
    chosen: Sequence[Driver],
) -> Any:
    ranks = {driver: rank for rank, driver in enumerate(chosen, 1)}
    positions = {driver: position for position, driver in enumerate(drivers, 1)}
    drivers = list(positions | ranks)
    offsets = np.cumsum([0, *(len(each.items) for each in drivers)], dtype=np.int32)
    flat = [code for each in drivers for code in sorted(codes[item] for item in each.items)]

    def column(values: Iterable[float]) -> Floats:
        return np.fromiter(values, float, len(drivers))

    return arrays.frame(
        segment=np.full(len(drivers), segment),
        position=column(positions.get(each, 0) for each in drivers),
        rank=column(ranks.get(each, 0) for each in drivers),
        codes=arrays.to_lists(offsets, np.array(flat, np.int32)),
        count=column(each.basket_count for each in drivers),
        mean=column(each.mean for each in drivers),
        overall_mean=column(overall_mean for _ in drivers),
        score=column(each.score for each in drivers),
        baseline_mean=column(each.baseline_mean for each in drivers),
        z=column(each.in_target.z for each in drivers),
        test_value=column(each.test_value for each in drivers),
        control_value=column(each.control_value for each in drivers),
        largest_value=column(each.largest_value for each in drivers),
        unexpected=column(each.in_value.effect for each in drivers),
        value_z=column(each.in_value.z for each in drivers),
    )
