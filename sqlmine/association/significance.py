"""Fisher's exact test, corrected for every rule that could have been formed."""

import math
from dataclasses import dataclass
from fractions import Fraction

from sqlmine.association.generate import Rules, Sets, splits
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.options.mining import RuleOptions

_ROUNDING = 1e-9  # In the logarithm, so that a p-value exactly on the limit passes.


@dataclass(frozen=True)
class Test:
    sets: Sets
    options: RuleOptions
    widest_basket: int

    def passing(self, cells: Name | Sql, level: Fraction) -> Sql:
        """The rows of a relation with contingency cells that are significant at this level."""
        limits = [
            self._log_limit(size, level) for size in range(1, max(self.sets.sizes, default=1) + 1)
        ]
        return subquery("association/fisher", cells=cells, log_limits=limits)

    def keep_significant(self, work: Workspace, rules: Rules, level: Fraction) -> Rules:
        work.observer.stage("Testing the rules")
        cells = subquery("association/cells", rules=rules.relation, sides=(), **self.sets.values())
        table = work.table("association/bare_rules", rules=self.passing(cells, level))
        return Rules(table, table.row_count)

    def _log_limit(self, size: int, level: Fraction) -> float:
        sizes = min(self.options.max_size or self.widest_basket, self.widest_basket) - 1
        could_form = math.comb(self.sets.sizes.get(1, 0), size) * splits(
            size, self.options.max_consequent
        )
        tests = max(1, sizes * could_form)
        return math.log(level.numerator) - math.log(level.denominator * tests) + _ROUNDING
