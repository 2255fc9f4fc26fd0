"""GSP: level by level, join, count and prune.

The paper prunes before it counts. Here one scan counts all the candidates that extend a sequence,
so pruning first would save no scan, and afterwards it has far fewer rows to test.
"""

from dataclasses import replace

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.workspace import Workspace
from sqlmine.sequential.collector import SequenceCollector
from sqlmine.sequential.counting.support import SupportCounter
from sqlmine.sequential.levels import Candidates, Patterns, store_patterns
from sqlmine.sequential.model import SequenceGoal, Sequences


def frequent_sequences(work: Workspace, counter: SupportCounter, goal: SequenceGoal) -> Sequences:
    """Every frequent sequence. Its rows have all the columns of `store_patterns`."""
    found = SequenceCollector(work, counter, goal)
    items = counter.items()
    level = found.add(items, candidates=len(items))
    while len(level) and level.size < goal.max_size:
        with found.making_room_after(level):
            if not len(candidates := join(work, level)):
                break
            reached = count(counter, candidates, level, found)
            # A count that cannot grow is no higher than any subsequence's, so none would be pruned.
            kept = prune(work, reached, level, counter) if goal.counts_can_grow else reached
            level = found.add(kept, len(candidates), pruned=len(reached) - len(kept))
            del candidates, reached, kept
    return found.sequences()


def join(work: Workspace, level: Patterns) -> Candidates:
    """The candidates of one item more. Those whose left patterns begin alike are together."""
    ids, opens = np.arange(len(level)), level.paths[:, -1] & 1
    links = arrays.frame(id=ids, parent=level.parents, suffix=level.suffixes, opens=opens)
    template = "sequential/join.items" if level.size == 1 else "sequential/join.sequences"
    with work.as_view(links) as view:
        joins = np.column_stack(arrays.whole(work.arrow(template, level=view)))
    # The last are counted first, and the strongest raise a threshold soonest. Cheaper here than in
    # the statement.
    firsts = level.paths[:, 0] >> 1
    best = np.zeros(firsts.max() + 1, np.int64)
    np.maximum.at(best, firsts, level.strengths)
    joins = joins[np.lexsort((2 * joins[:, 0] + joins[:, 1], best[firsts[joins[:, 0]]]))]
    strengths = level.strengths
    return Candidates(level.paths, level.last_items, joins, strengths[joins[:, 0]], strengths)


def count(
    counter: SupportCounter, candidates: Candidates, level: Patterns, found: SequenceCollector
) -> Patterns:
    """The candidates that reach their threshold, which under `top` rises as they are counted."""
    found.offer(level.extended(candidates, np.empty((0, 3), np.int64)))  # In case none does.
    counter.count(
        candidates, found.thresholds, lambda rows: found.offer(level.extended(candidates, rows))
    )
    return found.offered()


def prune(work: Workspace, reached: Patterns, level: Patterns, counter: SupportCounter) -> Patterns:
    """Those of `reached` whose contiguous subsequences are all in `level`."""
    if reached.needs_no_pruning.all():
        return reached
    longer, shorter = (store_patterns(work, [each], counter.segments) for each in (reached, level))
    kept = work.arrow("sequential/prune.candidates", candidates=longer, level=shorter)
    work.release(longer, shorter)
    ids, strengths = arrays.whole(kept)
    return replace(reached.take(ids), strengths=strengths)
