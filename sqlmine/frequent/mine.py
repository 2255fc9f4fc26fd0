"""From a population and the options to its itemsets."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, TooManyPatterns
from sqlmine.frequent import cover, top
from sqlmine.frequent.auto import Miner
from sqlmine.frequent.condense import sizes_of
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets
from sqlmine.frequent.population import Population, required_flags
from sqlmine.frequent.question import Question
from sqlmine.options.mining import MiningOptions
from sqlmine.plan import Plan

_DEAR_RECOUNT = 10**8  # Words.


class Need(Enum):
    """How much of the itemsets the later steps read."""

    ITEMS = auto()  # The wanted itemsets' items and counts.
    CODES = auto()  # The same, by code.
    SUBSETS = auto()  # Their subsets too, as rules do.
    EVERY = auto()  # Every itemset, whatever items the options name.


@dataclass(frozen=True)
class Mined:
    population: Population
    vocabulary: Table
    itemsets: Itemsets
    is_marked: bool  # The itemsets also have `segment` and `is_wanted`.
    wanted_sizes: dict[int, int]
    singles: Sql  # code and count, of every frequent item.
    thresholds: list[int]  # Per segment.
    plan: Plan


def mine(
    work: Workspace,
    population: Population,
    options: MiningOptions,
    need: Need,
    *,
    limited: bool,
    miner: Miner | None = None,
) -> Mined:
    """`limited`: the itemsets become a table as they are, so `max_patterns` counts them.

    A `miner` stands in for the one that `algorithm` names.
    """
    work.observer.stage("Counting the items")
    floor = min(population.floors, default=1)
    vocabulary = work.table("frequent/vocabulary", population=population, min_count=floor)
    goal = Goal(
        vocabulary,
        min_count=floor,
        min_size=options.min_size or 1,
        max_size=options.max_size or LARGEST_SIZE,
        max_rows=options.max_patterns if limited else options.work_limit,
        max_found=options.work_limit,
        codes_needed=True,
        keep=options.itemsets_kept,
    )
    if goal.keep == "all":
        goal = replace(goal, max_size=min(goal.max_size, LARGEST_SIZE))
    elif not options.max_size:
        goal = replace(goal, max_size=vocabulary.row_count)
    required = [] if need is Need.EVERY else required_flags(options)
    question = Question(work, population, options, goal, required, miner)
    itemsets, thresholds = _answer(question, need)
    wanted = sizes_of(work, itemsets.relation, wanted=True) if question.required else itemsets.sizes
    replace(goal, min_count=itemsets.min_count).check(wanted)
    _check_ties(question, thresholds, wanted)
    if need is Need.SUBSETS and question.narrowest:
        itemsets = _with_true_counts(question, itemsets, thresholds)
    baskets, counts = population.baskets, None
    if goal.keep != "all" or question.required:
        last = vocabulary.row_count
        counts = baskets.executor.tally(work, "inputs/item_counts", lines=baskets.lines, last=last)
    singles = subquery(
        "frequent/singles",
        itemsets=itemsets.relation,
        counts=counts,
        vocabulary=vocabulary,
        thresholds=thresholds,
    )
    plan = Plan(question.algorithm, question.reason)
    return Mined(
        population, vocabulary, itemsets, question.is_marked, wanted, singles, thresholds, plan
    )


def _answer(question: Question, need: Need) -> tuple[Itemsets, list[int]]:
    goal, floors, wanted = question.goal, question.population.floors, question.options.top_wanted
    if wanted and floors and (question.is_marked or goal.keep != "all" or goal.min_size > 2):
        return top.search(question, wanted)
    codes_needed = need is not Need.ITEMS or question.is_marked
    question.goal = replace(goal, top=wanted, codes_needed=codes_needed)
    itemsets = question.answer(floors)
    return itemsets, [itemsets.min_count] if wanted and floors else floors


def _check_ties(question: Question, thresholds: list[int], sizes: dict[int, int]) -> None:
    has_ranked = max(sizes, default=0) >= max(2, question.goal.min_size)
    if thresholds != question.population.floors and not has_ranked:
        raise InputError(
            f"More than {question.options.top_wanted:,} itemsets tie at the highest count, "
            f"{max(thresholds) - 1:,}, so no threshold leaves any of them within `top`. Give a "
            "lower `max_size`, a higher `top` or, for itemsets, `keep` closed."
        )


def _with_true_counts(question: Question, itemsets: Itemsets, thresholds: list[int]) -> Itemsets:
    """Count the itemsets that were mined in only some of their baskets."""
    work, baskets, vocabulary = question.work, question.population.baskets, question.goal.vocabulary
    values = {"itemsets": itemsets.relation, "flag": question.narrowest}
    partial = cover.keyed(work, subquery("frequent/partial", **values), vocabulary)
    if partial.row_count * baskets.count // 64 > _DEAR_RECOUNT:
        with suppress(TooManyPatterns):
            return question.answer(thresholds, narrow=False)
    keys = subquery("frequent/keyed_lines", lines=baskets.lines, vocabulary=vocabulary)
    words = baskets.executor.table(work, "frequent/words", lines=keys)
    counts = baskets.executor.tally(
        work, "engine/tables.select", relation=cover.counts(partial, words)
    )
    recounted = work.table("frequent/recount", partial=partial, counts=counts, **values)
    return replace(itemsets, relation=recounted)
