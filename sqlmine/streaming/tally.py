"""Keeping the counts of the frequent sets current, without mining every line again.

A tally holds the exact count of every set that was near the threshold when all the lines were last
mined, and a bound on any other set's count in those lines. To become frequent, such a set must
make up the rest in the recent batches, so only those are mined.
"""

from dataclasses import dataclass, replace

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.collect import sizes_of
from sqlmine.frequent.mine import goal_of, plan_for, run_miner
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets
from sqlmine.frequent.naming import named_items
from sqlmine.frequent.population import as_they_are
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.stream import StreamOptions
from sqlmine.plan import Plan
from sqlmine.thresholds import TopK

SLOTS, SETS = "stream_slots", "stream_sets"
INCREMENTAL = "incremental"  # The `algorithm` of a tally that was brought up to date.
_FLOOR = 0.75  # Counts are kept down to this share of the threshold.
_MOST_SETS = 250_000  # Or a tenth of the lines: more are as dear to count as to mine.


@dataclass(frozen=True)
class Tally:
    slots: Table  # slot (from 0), item, line_count.
    sets: Name  # slots (ascending), count.
    bound: int
    max_size: int
    threshold: int  # Every set that reaches it is among `sets`.
    plan: Plan

    def answer(self, work: Workspace, _: Table, goal: Goal, __: Plan) -> tuple[Itemsets, Plan]:
        """Stands in for a miner."""
        table = work.table("streaming/tally.frequent", tally=self, vocabulary=goal.vocabulary)
        sizes = sizes_of(work, table)
        levels = [Level(size, number) for size, number in sizes.items()]
        return Itemsets(table, sizes, [self.threshold], levels), self.plan


def is_worth_keeping(options: StreamOptions) -> bool:
    """Whether the question is plain enough for a tally."""
    names = ("taxonomy", "max_item_support", "min_support_ratio", "ignore_case", "max_width")
    is_given = any(getattr(options, name) is not None for name in names)
    rewrites = is_given or named_items(options) or options.carried()
    searches = options.top_wanted and (options.min_size or 0) > 2
    return options.algorithm == "auto" and not rewrites and not searches


def size_limit(options: StreamOptions) -> int:
    return min(options.max_size or LARGEST_SIZE, LARGEST_SIZE)


def threshold_of(
    work: Workspace, sets: Name | Sql, options: StreamOptions, basket_count: int
) -> int:
    """The threshold if these were all the sets. More sets could only raise it."""
    collector = TopK([options.least_count(basket_count)], options.top_wanted)
    if collector.top:
        collector.add(work.run("streaming/tally.histogram", sets=sets))
    return collector.min_counts[0]


def mine_afresh(work: Workspace, baskets: Baskets, options: StreamOptions) -> Tally | None:
    """None if the frequent sets are too many to keep."""
    floor = max(1, int(options.least_count(baskets.count) * _FLOOR))
    population, top = as_they_are(work, baskets, floor), options.top_wanted
    most = 2 * top if top else max(_MOST_SETS, baskets.lines.row_count // 10)
    goal = replace(goal_of(population, options, options.work_limit), top=most)
    plan = plan_for(work, baskets.lines, population, goal, options)
    try:
        found, plan = run_miner(work, baskets.lines, goal, plan)
    except TooManyPatterns:
        return None
    sets = work.table(
        "streaming/tally.first_sets", itemsets=found.relation, vocabulary=goal.vocabulary
    )
    threshold, (searched,) = threshold_of(work, sets, options, baskets.count), found.min_counts
    if threshold < searched and not top:
        return None
    slots = work.table("streaming/tally.first_slots", items=baskets.items)
    return Tally(slots, sets, searched - 1, goal.max_size, max(threshold, searched), plan)
