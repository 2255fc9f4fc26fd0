"""The thresholds for `top` maximal itemsets.

Unlike other patterns, maximal ones can grow fewer as the threshold falls: a long itemset replaces
its many subsets. So this search starts at the floor and goes up.
"""

from collections.abc import Callable

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.thresholds import TopK, Trial

_EXACT_ROUNDS = 25
_SLACK, _LEAST_ROWS = 30, 200_000  # A trial may find this many times `top`, or this many.


def search(
    work: Workspace, goal: Goal, mine: Callable[[list[int], int], Trial[Itemsets]]
) -> Itemsets:
    """`mine(min_counts, rows)` raises TooManyPatterns if it finds more than so many rows."""
    highest: dict[int, int] = dict(
        work.run("frequent/mine.highest_counts", vocabulary=goal.vocabulary)
    )
    unreached = [max(highest.get(n, 0) + 1, floor) for n, floor in enumerate(goal.min_counts, 1)]
    lowest, fitting = list(goal.min_counts), list(unreached)  # Each answer lies between these.

    def settle(places: range) -> Itemsets:
        """Find these segments' thresholds, with the others left out of the search.

        An itemset that is maximal at one threshold stays so up to its own count, which rules out
        the thresholds in between. Where that is too slow, halve the range instead.
        """
        rows = min(max(_LEAST_ROWS, _SLACK * (goal.top or 0) * len(places)), goal.max_found)
        rounds = 0
        while True:
            tried, rounds = list(unreached), rounds + 1
            for place in places:
                halfway = (lowest[place] + fitting[place]) // 2
                tried[place] = halfway if rounds > _EXACT_ROUNDS else lowest[place]
            try:
                trial = mine(tried, rows)
            except TooManyPatterns:
                if all(tried[place] == fitting[place] for place in places):
                    raise
                if len(places) == 1:
                    lowest[places[0]], rounds = tried[places[0]] + 1, _EXACT_ROUNDS
                else:  # Some segment has too many, but which is not known.
                    settle(places[: len(places) // 2])
                    settle(places[len(places) // 2 :])
                continue
            collector = TopK(tried, goal.top)
            collector.add(trial.histogram)
            for place in places:
                if (raised := collector.min_counts[place]) > tried[place]:
                    lowest[place], fitting[place] = raised, max(fitting[place], raised)
                else:
                    fitting[place] = tried[place]
            if all(tried[place] == lowest[place] for place in places):
                return trial.found

    return settle(range(len(lowest)))
