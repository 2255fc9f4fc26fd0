"""Keeping the counts of the frequent sets current, without mining every line again.

A tally holds the exact count of every set that was near the threshold when all the lines were last
mined, and a bound on any other set's count in those lines. To become frequent, such a set must
make up the rest in the recent batches, so only those are mined.
"""

from dataclasses import dataclass

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent import fpgrowth
from sqlmine.frequent.condense import sizes_of
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets
from sqlmine.frequent.population import Population, named_items
from sqlmine.frequent.question import Question
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions
from sqlmine.options.stream import StreamOptions

SLOTS, SETS = "stream_slots", "stream_sets"
INCREMENTAL = "incremental"  # The `algorithm` of a tally that was brought up to date.
_FLOOR = 0.75  # Counts are kept down to this share of the threshold.
_MOST_SETS = 250_000  # Or a tenth of the lines: more are as dear to count as to mine.
_LEAST_LINES = 500_000  # Fewer are mined sooner than the compiled code loads.


@dataclass(frozen=True)
class Tally:
    slots: Table  # slot (from 0), item, line_count.
    sets: Name  # slots (ascending), count.
    bound: int
    max_size: int
    threshold: int  # Every set that reaches it is among `sets`.
    algorithm: str
    reason: str

    def miner(self, work: Workspace, _: Baskets, goal: Goal, __: MiningOptions) -> Itemsets:
        table = work.table("streaming/frequent", tally=self, vocabulary=goal.vocabulary)
        sizes = sizes_of(work, table)
        for size, number in sizes.items():
            work.record(Level(size, number))
        return Itemsets(table, sizes, self.threshold)


def is_worth_keeping(options: StreamOptions, line_count: int) -> bool:
    """Whether the question is plain enough for a tally, and the lines many enough."""
    names = ("taxonomy", "max_item_support", "min_support_ratio", "ignore_case", "max_width")
    is_given = any(getattr(options, name) is not None for name in names)
    rewrites = is_given or named_items(options) or options.carried()
    searches = options.top_wanted and (options.min_size or 0) > 2
    is_large = line_count >= _LEAST_LINES or (line_count > 0 and fpgrowth.is_loaded())
    return is_large and options.algorithm == "auto" and not rewrites and not searches


def size_limit(options: StreamOptions) -> int:
    return min(options.max_size or LARGEST_SIZE, LARGEST_SIZE)


def threshold_of(
    work: Workspace, sets: Name | Sql, options: StreamOptions, basket_count: int
) -> int:
    """The threshold if these were all the sets. More sets could only raise it."""
    top = options.top_wanted
    first_out = work.run("frequent/chunked/first_out", sets=sets, top=top) if top else []
    return max(options.least_count(basket_count), first_out[0][0] + 1 if first_out else 1)


def mine_afresh(work: Workspace, baskets: Baskets, options: StreamOptions) -> Tally | None:
    """None if the frequent sets are too many to keep."""
    floor = max(1, int(options.least_count(baskets.count) * _FLOOR))
    population = Population(baskets, [floor])
    vocabulary = work.table("frequent/vocabulary", population=population, min_count=floor)
    top = options.top_wanted
    most = 2 * top if top else max(_MOST_SETS, baskets.lines.row_count // 10)
    limit = options.work_limit
    goal = Goal(vocabulary, floor, 1, size_limit(options), limit, limit, True, top=most)
    question = Question(work, population, options, goal, [])
    try:
        found = question.answer([floor])
    except TooManyPatterns:
        return None
    sets = work.table("streaming/tally.first_sets", itemsets=found.relation, vocabulary=vocabulary)
    threshold = threshold_of(work, sets, options, baskets.count)
    if threshold < found.min_count and not top:
        return None
    return Tally(
        slots=work.table("streaming/tally.first_slots", items=baskets.items),
        sets=sets,
        bound=found.min_count - 1,
        max_size=goal.max_size,
        threshold=max(threshold, found.min_count),
        algorithm=question.algorithm,
        reason=question.reason,
    )
