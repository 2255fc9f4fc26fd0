"""Forming rules in SQL, which can spill to disk, or by compiled code, which is faster."""

from typing import TYPE_CHECKING

from sqlmine.association.general import compare_with_general
from sqlmine.association.generate import generate
from sqlmine.association.model import Rules, Sets
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import fpgrowth
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.rules import AnyRuleOptions

if TYPE_CHECKING:
    from sqlmine.association.lattice import Lattice

# In SQL, for each item of each itemset.
_SECONDS_TO_SPLIT = 100e-9
_SECONDS_TO_COMPARE = 600e-9
# In compiled code, which may take a part of `memory_limit` on top of what DuckDB holds.
_MEMORY_SHARE = 0.4
_BYTES_PER_CODE = 12
_BYTES_PER_SET = 90
_BYTES_PER_SET_AND_THREAD = 16
_BYTES_PER_RULE = 80
_MOST_ROWS = 2**31 - 1


class Forming:
    """`compared`: whether the rules will be compared with their more general ones."""

    def __init__(
        self,
        work: Workspace,
        sets: Sets,
        baskets: Baskets,
        options: AnyRuleOptions,
        *,
        compared: bool,
    ) -> None:
        self._work, self._sets, self._options = work, sets, options
        self._lattice: Lattice | None = None
        codes = sum(size * number for size, number in sets.sizes.items())
        in_sql = codes * (_SECONDS_TO_SPLIT + compared * _SECONDS_TO_COMPARE)
        pays = options.algorithm == "fpgrowth" or (
            options.algorithm == "auto"
            and (fpgrowth.is_loaded() or in_sql > fpgrowth.estimated_seconds(baskets))
        )
        per_set = _BYTES_PER_SET + _BYTES_PER_SET_AND_THREAD * work.threads
        held = codes * _BYTES_PER_CODE + sum(sets.sizes.values()) * per_set
        room = int(work.memory_limit * _MEMORY_SHARE - held) // _BYTES_PER_RULE
        able = 0 < codes < _MOST_ROWS and not sets.is_scaled
        self._room = min(room, _MOST_ROWS) if pays and able else 0  # For rules in memory.

    def generate(self, most: int) -> Rules | None:
        """Every rule that reaches `min_confidence`, or None if there are more than `most`."""
        self._work.observer.stage("Forming rules")
        if self._room > 0:
            from sqlmine.association.lattice import Lattice

            self._lattice = Lattice(self._work, self._sets, self._options)
            rules = self._lattice.generate(min(most, self._room))
            if rules or most <= self._room:
                return rules
            self._lattice = None
        return generate(self._work, self._sets, self._options, most)

    def compare_with_general(self, rules: Rules) -> Rules:
        self._work.observer.stage("Comparing rules with simpler ones")
        if self._lattice and rules.row_count:
            return self._lattice.compare_with_general(rules)
        return compare_with_general(self._work, self._sets, rules)
