"""Finding the thresholds for `top`, where the miners cannot raise them as they go.

That is where itemsets are sorted through after mining, or each segment has a threshold of its own.
"""

import math

from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.model import Itemsets
from sqlmine.frequent.question import Question

_SLACK = 30  # A trial may find this many times the itemsets wanted before it is given up.
_LEAST_TRIAL = 200_000
_EXACT_ROUNDS = 25
_FIRST_STEP, _BOLDEST_STEP = 0.8, 0.4  # What a threshold is multiplied by, for the next trial.


def search(question: Question, top: int) -> tuple[Itemsets, list[int]]:
    """The itemsets, and each segment's threshold."""
    floors = question.population.floors
    rows = question.work.run("frequent/largest", vocabulary=question.goal.vocabulary)
    largest: dict[int, int] = dict(rows)
    # Thresholds that are known to fit, since nothing reaches them.
    fitting = [max(largest.get(segment, 0) + 1, floor) for segment, floor in enumerate(floors, 1)]
    most = min(trial_limit(top * len(floors)), question.goal.max_found)
    find = _from_below if question.goal.keep == "maximal" else _from_above
    return find(question, top, fitting, most)


def trial_limit(top: int) -> int:
    return max(_LEAST_TRIAL, _SLACK * top)


def _from_above(
    question: Question, top: int, fitting: list[int], most: int
) -> tuple[Itemsets, list[int]]:
    """Lower the thresholds until too many itemsets show where each belongs."""
    lowest, step = list(question.population.floors), _FIRST_STEP
    before, boldest = 1, _BOLDEST_STEP  # The itemsets at the thresholds that fit.
    while True:
        trial = [
            max(low, min(fit - 1, int(fit * step)))
            for low, fit in zip(lowest, fitting, strict=True)
        ]
        try:
            itemsets = question.answer(trial, most=most)
        except TooManyPatterns:
            if any(fit - tried > 1 for fit, tried in zip(fitting, trial, strict=True)):
                step = boldest = math.sqrt(step)
            elif most < question.goal.max_found:
                most = question.goal.max_found
            elif len(trial) == 1 and trial != fitting:
                lowest = list(fitting)
            else:
                raise
            continue
        # Go as far as would triple the itemsets wanted, if they keep growing as they just did.
        found = max(sum(number for size, number in itemsets.sizes.items() if size > 1), 1)
        growth = math.log(found / before) if found > before else 1e-9
        room = math.log(3 * max(top * len(trial) / found, 1))
        step = max((sum(trial) / sum(fitting)) ** (room / growth), boldest)
        fitting, before = list(trial), found
        for segment, cut in _cuts(question, itemsets, top).items():
            lowest[segment] = fitting[segment] = cut
        if fitting == lowest:
            return itemsets if fitting == trial else question.raised(itemsets, fitting), fitting


def _from_below(
    question: Question, top: int, fitting: list[int], most: int
) -> tuple[Itemsets, list[int]]:
    """Maximal sets can grow fewer as the threshold falls, so start at the floor and go up.

    A set that is maximal at one threshold stays so up to its own count, which rules out the
    thresholds in between. Where that is too slow, halve the range instead.
    """
    lowest, rounds = list(question.population.floors), 0
    while True:
        trial = list(lowest)
        if rounds >= _EXACT_ROUNDS:
            trial = [(low + fit) // 2 for low, fit in zip(lowest, fitting, strict=True)]
        rounds += 1
        try:
            itemsets = question.answer(trial, most=most)
        except TooManyPatterns:
            if len(trial) > 1 or trial == fitting:
                raise
            lowest, rounds = [trial[0] + 1], _EXACT_ROUNDS
            continue
        cuts = _cuts(question, itemsets, top)
        for segment, tried in enumerate(trial):
            lowest[segment] = cuts.get(segment, lowest[segment])
            fitting[segment] = max(fitting[segment], lowest[segment]) if segment in cuts else tried
        if trial == lowest:
            return itemsets, trial


def _cuts(question: Question, itemsets: Itemsets, top: int) -> dict[int, int]:
    """For each segment with too many itemsets, by position: the count that would leave it fewer."""
    rows = question.work.run(
        "frequent/first_out",
        itemsets=itemsets.relation,
        marked=question.is_marked,
        min_size=max(2, question.goal.min_size),
        top=top,
    )
    return {segment - 1: count + 1 for segment, count in rows}
