"""Rules by compiled code: the same rows as generate.py and general.py give in SQL, but sooner."""

import itertools
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from sqlmine.association import kernels
from sqlmine.association.generate import RuleGoal
from sqlmine.association.itemsets import NumberedItemsets, Rules
from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.model import LARGEST_SIZE

_TASK = 1 << 14  # The itemsets or rules that a thread takes at a time.
_RULE_TYPES = ("i4", "i4", "i4", "i1", "i1", "i8", "i8")


class Lattice:
    """The itemsets in memory, each linked to its subsets."""

    def __init__(self, work: Workspace, sets: NumberedItemsets, goal: RuleGoal) -> None:
        self._work, self._sets = work, sets
        table = work.arrow("association/lattice.sets", sets=sets.table, min_size=goal.min_size)
        ids, sizes, counts, is_split = arrays.whole(table.drop_columns("codes"))
        codes = arrays.from_lists(table["codes"])[1].view("u4")
        length, items = int(ids.max()) + 1, sets.dictionary.rows.row_count + 1
        for seed in itertools.count():  # Until no two itemsets' keys clash.
            self._arrays = kernels.LatticeArrays(
                sets=np.zeros(length, kernels.SET),
                counts=np.empty(length, "u4"),
                codes=codes,
                links=np.empty(len(codes), "u4"),
                item_keys=np.frombuffer(random.Random(seed).randbytes(8 * items), "u8"),
                slots=np.zeros(4 << (length * 2 // 3).bit_length(), "u8"),
            )
            if kernels.index(self._arrays, ids, sizes, counts, is_split):
                break
        self._tasks = [(first, min(first + _TASK, length)) for first in range(0, length, _TASK)]
        self._share(self._link)
        self._rules = [0] * len(self._tasks)  # Per task.
        may_follow = np.ones(items, "u1")
        if flag := goal.consequent_flag:
            barred = work.arrow("association/lattice.barred", items=sets.dictionary.rows, flag=flag)
            may_follow[arrays.whole(barred)[0]] = 0
        widest = min(goal.max_consequent or LARGEST_SIZE, LARGEST_SIZE)
        self._goal = kernels.SplitGoal(*goal.confidence(sets.basket_count), may_follow, widest)

    def _share(self, do: Callable[[int], Any]) -> None:
        share(range(len(self._tasks)), self._work.budget.threads, lambda: do)

    def _link(self, task: int) -> None:
        if kernels.link(self._arrays, *self._tasks[task]):
            raise RuntimeError("The miner left out a subset of a frequent itemset.")

    def _split(self, task: int, found: kernels.RuleArrays, row: int, end: int) -> int:
        steps = np.empty(LARGEST_SIZE, kernels.STEP)
        return kernels.split(self._arrays, *self._tasks[task], self._goal, steps, found, row, end)

    def count(self, most: int) -> int:
        """How many rules reach `min_confidence`. Counting stops soon after `most`."""

        def count(task: int) -> None:
            if sum(self._rules) <= most:
                self._rules[task] = self._split(task, _room(0), 0, most)

        self._share(count)
        return sum(self._rules)

    def generate(self) -> Rules:
        """The rules that were counted."""
        *starts, total = itertools.accumulate(self._rules, initial=0)
        found = _room(total)
        self._share(lambda task: self._split(task, found, starts[task], total))
        return self._as_rules(found._asdict())

    def compare_with_general(self, rules: Rules) -> Rules:
        work = self._work
        table = work.arrow("association/lattice.rules", rules=rules.relation, sets=self._sets.table)
        columns = dict(zip(table.column_names, arrays.whole(table), strict=True))
        del table
        best, is_redundant = columns.pop("support"), np.empty(rules.row_count, "u1")
        lattice, left, right = self._arrays, columns["antecedent"], columns["consequent"]

        def worker() -> Callable[[slice], None]:
            room = np.zeros(len(lattice.sets), kernels.MEMO), np.empty(LARGEST_SIZE, kernels.STEP)
            return lambda own: kernels.compare(
                lattice, left[own], right[own], best[own], is_redundant[own], *room
            )

        tasks = (slice(first, first + _TASK) for first in range(0, rules.row_count, _TASK))
        share(tasks, work.budget.threads, worker)
        improvement = columns["count"] / columns["antecedent_count"] - best
        return self._as_rules(columns | {"improvement": improvement, "is_redundant": is_redundant})

    def _as_rules(self, columns: dict[str, Array]) -> Rules:
        work, frame = self._work, arrays.frame(**columns)
        is_large = frame.nbytes > work.budget.spare // 8
        return Rules(work.store([frame]) if is_large else work.register(frame), len(frame))


def _room(rules: int) -> kernels.RuleArrays:
    return kernels.RuleArrays(*(np.empty(rules, kind) for kind in _RULE_TYPES))
