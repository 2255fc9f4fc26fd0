"""Large jobs' rules, by compiled code: the same rows as generate.py and general.py give in SQL."""

import itertools
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from sqlmine.association import general, kernels
from sqlmine.association.generate import Confidence
from sqlmine.association.kernels import NONE, Array
from sqlmine.association.model import Rules, Sets
from sqlmine.engine import arrays
from sqlmine.engine.templates import subquery
from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.model import LARGEST_SIZE
from sqlmine.frequent.naming import Named
from sqlmine.options.rules import AnyRuleOptions

_TASK = 1 << 14  # Sets.
_TASKS_PER_THREAD = 32
_FOUND = ("i4", "i4", "i4", "i1", "i1", "i4", "i4")


class Lattice:
    """The itemsets in memory, each linked to its subsets."""

    def __init__(self, work: Workspace, sets: Sets, options: AnyRuleOptions) -> None:
        self._work, self._sets = work, sets
        table = work.arrow("association/lattice/sets", sets=sets.table, min_size=options.rule_size)
        ids, sizes, counts, is_split = (
            _joined(table[name].chunks) for name in ("id", "size", "count", "is_split")
        )
        codes = _joined([lists.flatten() for lists in table["codes"].chunks]).view("u4")
        length, items = int(ids.max()) + 1, sets.dictionary.rows.row_count + 1
        for seed in itertools.count():
            self._arrays = kernels.Lattice(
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
        numerator, denominator, margin = Confidence.of(options.min_confidence, sets)
        may_follow = np.ones(items, "u1")
        if options.consequent_in:
            values = {"items": sets.dictionary.rows, "flag": int(Named.consequent_in)}
            for (barred,) in arrays.chunks(work.arrow("association/lattice/barred", **values)):
                may_follow[barred] = 0
        widest = min(options.max_consequent or LARGEST_SIZE, LARGEST_SIZE)
        self._asked = kernels.Asked(numerator, denominator, margin, may_follow, widest)

    def _share(self, do: Callable[[int], Any]) -> None:
        do(0)  # Any compiling happens here, where Ctrl-C ends it.
        share(range(1, len(self._tasks)), self._work.budget.threads, lambda: do)

    def _link(self, task: int) -> None:
        if kernels.link(self._arrays, *self._tasks[task]):
            raise RuntimeError("The miner left out a subset of a frequent itemset.")

    def _split(self, task: int, found: kernels.Found, row: int, end: int) -> int:
        steps = np.empty(LARGEST_SIZE, kernels.STEP)
        return kernels.split(self._arrays, *self._tasks[task], self._asked, steps, found, row, end)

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
        work, length = self._work, len(self._arrays.sets)
        if not rules.row_count:
            return general.compare_with_general(work, self._sets, rules)
        table = work.arrow("association/lattice/rules", rules=rules.relation)
        columns = {name: _joined(table[name].chunks) for name in table.column_names}
        del table
        heads, following = np.full(length, NONE, "u4"), np.empty(rules.row_count, "u4")
        kernels.chain(columns["consequent"].view("u4"), heads, following)
        consequents, basket_counts = np.flatnonzero(heads != NONE), np.empty(length, "u4")
        rows = work.arrow("association/lattice/basket_counts", sets=self._sets.table)
        for ids, baskets in arrays.chunks(rows):
            basket_counts[ids] = baskets
        best, is_redundant = np.empty(rules.row_count), np.empty(rules.row_count, "u1")
        given = (heads, following, columns["antecedent"].view("u4"), basket_counts)

        def worker() -> Callable[[Array], None]:
            room = (np.zeros(length, kernels.MEMO), np.empty(LARGEST_SIZE, kernels.STEP))
            return lambda own: kernels.compare(self._arrays, own, *given, *room, best, is_redundant)

        worker()(consequents[:0])  # Any compiling happens here, where Ctrl-C ends it.
        share(
            np.array_split(consequents, work.budget.threads * _TASKS_PER_THREAD),
            work.budget.threads,
            worker,
        )
        return self._as_rules(columns | {"best_general": best, "is_redundant": is_redundant})

    def _as_rules(self, columns: dict[str, Array]) -> Rules:
        frame = arrays.frame(**columns)
        work = self._work
        found = (
            work.store([frame]) if frame.nbytes > work.budget.spare // 8 else work.register(frame)
        )
        relation = subquery("association/lattice/found", found=found, columns=columns)
        return Rules(relation, len(frame))


def _joined(chunks: list[Any]) -> Array:
    return np.concatenate([np.from_dlpack(chunk) for chunk in chunks])


def _room(rules: int) -> kernels.Found:
    return kernels.Found(*(np.empty(rules, kind) for kind in _FOUND))
