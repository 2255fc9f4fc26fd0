"""The driver: from a population of baskets to its frequent itemsets."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module

from sqlmine import thresholds
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent import constraints, maximal
from sqlmine.frequent.collect import above, histogram, sizes_of
from sqlmine.frequent.model import LARGEST_SIZE, Goal, HandOver, Itemsets, Miner
from sqlmine.frequent.population import Population
from sqlmine.options.mining import MiningOptions
from sqlmine.options.rules import AnyRuleOptions
from sqlmine.plan import LOADING, Plan, Statistics, choose, is_dear_to_recount

# Finds a goal's itemsets in some lines, and gives the plan that it ended up following.
Method = Callable[[Workspace, Table, Goal, Plan], tuple[Itemsets, Plan]]


@dataclass(frozen=True)
class Mined:
    population: Population
    itemsets: Itemsets  # Those that hold the required items are wanted. The rest are their subsets.
    plan: Plan
    wanted_sizes: dict[int, int]
    item_counts: Sql  # code and count, of every frequent item.


def run_miner(work: Workspace, lines: Table, goal: Goal, plan: Plan) -> tuple[Itemsets, Plan]:
    """Call `mine` in miners/NAME.py, such as miners/apriori.py, where the plan says NAME."""
    miner: Miner = import_module(f"sqlmine.frequent.miners.{plan.algorithm}").mine
    try:
        return miner(work, lines, goal, plan), plan
    except HandOver as other:
        plan = plan.instead(other.algorithm, other.reason)
    return run_miner(work, lines, goal, plan)


def mine(
    work: Workspace,
    population: Population,
    options: MiningOptions,
    max_rows: int,
    method: Method = run_miner,
) -> Mined:
    """Set the goal, plan, and mine. More than `max_rows` wanted itemsets is an error."""
    goal = goal_of(population, options, max_rows)
    lines, flag = constraints.narrowed(work, population)
    plan = plan_for(work, lines, population, goal, options)

    def find(goal: Goal) -> Itemsets:
        nonlocal plan
        found, plan = method(work, lines, constraints.for_miner(population, goal), plan)
        return constraints.applied(work, population, goal, found)

    is_filtered = population.is_filtered or goal.keep != "all" or goal.min_size > 2
    itemsets = _top_of(work, population, goal, find) if goal.top and is_filtered else find(goal)
    wanted_sizes = _checked_sizes(work, population, goal, itemsets)
    if flag and isinstance(options, AnyRuleOptions):
        # A rule's sides need not hold a required item, and so may be in baskets that were left out.
        partial, whole = constraints.without(work, population, itemsets, flag), None
        if is_dear_to_recount(partial.row_count, population.baskets.count):
            lines = population.baskets.lines
            with suppress(TooManyPatterns):
                whole = find(replace(goal, min_counts=itemsets.min_counts, top=None))
        itemsets = whole or constraints.recounted(work, population, itemsets, partial, flag)
    return Mined(
        population, itemsets, plan, wanted_sizes, _item_counts(work, population, goal, itemsets)
    )


def goal_of(population: Population, options: MiningOptions, max_rows: int) -> Goal:
    keep = options.itemsets_kept
    largest = LARGEST_SIZE if keep == "all" else population.vocabulary.row_count
    return Goal(
        population.vocabulary,
        population.floors or [1],  # There is no segment if there are no baskets.
        top=options.top_wanted,
        max_size=min(options.max_size or largest, largest),
        keep=keep,
        conflicts=population.conflicts,
        is_constrained=bool(population.conflicts or population.support_ratio),
        min_size=options.min_size or 1,
        max_rows=max_rows,
        max_found=options.work_limit,
    )


def plan_for(
    work: Workspace, lines: Table, population: Population, goal: Goal, options: MiningOptions
) -> Plan:
    frequent_lines = work.value("inputs/baskets.line_count", items=goal.vocabulary)
    job = Statistics(
        basket_count=population.baskets.count,
        line_count=min(lines.row_count, frequent_lines),
        min_count=None if goal.top else min(goal.min_counts),
        top=goal.top,
        segment_count=len(goal.min_counts),
        keep=goal.keep,
        has_rules=isinstance(options, AnyRuleOptions),
        has_baseline=options.has_baseline,
    )
    start_up = 0 if "pyarrow" in sys.modules else LOADING
    return choose(options, job, work.budget, start_up)


def _top_of(
    work: Workspace, population: Population, goal: Goal, find: Callable[[Goal], Itemsets]
) -> Itemsets:
    """Where `top` counts only some of what a miner finds, the thresholds take trials."""
    assert goal.top

    def trial(
        min_counts: list[int], width: int | None, max_rows: int = goal.max_found
    ) -> thresholds.Trial[Itemsets]:
        found = find(replace(goal, min_counts=min_counts, top=width, max_rows=max_rows))
        wanted = constraints.wanted(population, found.relation)
        counts = histogram(work, wanted, goal.vocabulary, max(goal.min_size, 2))
        return thresholds.Trial(found, found.min_counts, counts)

    if goal.keep == "maximal":
        return maximal.search(work, goal, lambda counts, rows: trial(counts, None, rows))
    found, min_counts = thresholds.search(trial, goal.min_counts, goal.top, goal.max_found)
    return above(work, found, goal.vocabulary, min_counts)


def _checked_sizes(
    work: Workspace, population: Population, goal: Goal, itemsets: Itemsets
) -> dict[int, int]:
    """The numbers of wanted itemsets, by size."""
    sizes = itemsets.sizes
    if population.required:
        sizes = sizes_of(work, constraints.wanted(population, itemsets.relation))
    replace(goal, min_counts=itemsets.min_counts).check(sizes, final=True)
    has_risen = itemsets.min_counts != goal.min_counts
    if goal.top and has_risen and max(sizes, default=0) < max(goal.min_size, 2):
        fix = " or, for itemsets, `keep` closed"
        raise thresholds.all_tie(goal.top, itemsets.min_counts, "itemsets", fix)
    return sizes


def _item_counts(work: Workspace, population: Population, goal: Goal, itemsets: Itemsets) -> Sql:
    if goal.keep == "all" and not population.required:
        return subquery("frequent/mine.single_items", itemsets=itemsets.relation)
    baskets, vocabulary = population.baskets, population.vocabulary
    counts = baskets.executor.tally(
        work, "inputs/item_counts", lines=baskets.lines, last=vocabulary.row_count
    )
    return subquery(
        "frequent/mine.frequent_items",
        counts=counts,
        vocabulary=vocabulary,
        min_counts=itemsets.min_counts,
    )
