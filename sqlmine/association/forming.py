"""Forming rules in SQL, which can spill to disk, or by compiled code, which is faster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from sqlmine.association.general import compare_with_general
from sqlmine.association.generate import generate
from sqlmine.association.model import Rules, Sets
from sqlmine.engine import loops
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.rules import AnyRuleOptions

# In SQL, for each item of each itemset.
_SECONDS_TO_SPLIT = 100e-9
_SECONDS_TO_COMPARE = 600e-9
# In compiled code.
_BYTES_PER_CODE = 12
_BYTES_PER_SET = 90
_BYTES_PER_SET_AND_THREAD = 16
_BYTES_PER_RULE = 80
_MOST_ROWS = 2**31 - 1

# The confident rules, or None if they are too many; and the step that compares any of them with
# their more general ones.
Formed = tuple[Rules | None, Callable[[Rules], Rules]]


@contextmanager
def forming(
    work: Workspace,
    sets: Sets,
    baskets: Baskets,
    options: AnyRuleOptions,
    most: int,
    *,
    compared: bool,
) -> Iterator[Formed]:
    """Up to `most` rules. `compared`: whether the comparing step will be called."""
    work.observer.stage("Forming rules")
    held = bytes_to_hold(work, sets.sizes)
    room = min((work.budget.spare - held) // _BYTES_PER_RULE, _MOST_ROWS)
    if room > 0 and _compiled_pays(sets, baskets, options, compared):
        from sqlmine.association.lattice import Lattice

        with work.budget.lending(held):
            lattice = Lattice(work, sets, options)
            count = lattice.count(min(most, room))
            if count <= room or count > most:
                with work.budget.lending(count * _BYTES_PER_RULE):
                    yield None if count > most else lattice.generate(), lattice.compare_with_general
                return
            del lattice
    yield generate(work, sets, options, most), partial(compare_with_general, work, sets)


def bytes_to_hold(work: Workspace, sizes: dict[int, int]) -> int:
    """The memory that compiled code needs for these numbers of itemsets, by size."""
    per_set = _BYTES_PER_SET + _BYTES_PER_SET_AND_THREAD * work.budget.threads
    return sum(number * (per_set + size * _BYTES_PER_CODE) for size, number in sizes.items())


def _compiled_pays(sets: Sets, baskets: Baskets, options: AnyRuleOptions, compared: bool) -> bool:
    codes = sum(size * number for size, number in sets.sizes.items())
    if sets.is_scaled or not 0 < codes < _MOST_ROWS:
        return False
    if options.algorithm != "auto":
        return options.algorithm == "fpgrowth"
    return loops.is_loaded()
