"""Fisher's exact test, corrected for every rule that could have been formed."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sqlmine.association.generate import splits
from sqlmine.association.model import Sets
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import Population
from sqlmine.inputs.widths import widest_basket
from sqlmine.options.rules import AnyRuleOptions


@dataclass
class Test:
    work: Workspace
    population: Population
    sets: Sets
    options: AnyRuleOptions

    def passing(self, cells: Name | Sql, level: Fraction, *, lower: bool = False) -> Sql:
        """The rows of a relation with contingency cells that are significant at this level."""
        log_level = math.log(level.numerator) - math.log(level.denominator)
        return subquery(
            "association/fisher", cells=cells, tests=self._tests, log_level=log_level, lower=lower
        )

    @cached_property
    def _tests(self) -> Table:
        baskets, options = self.population.baskets, self.options
        sizes = range(2, 2 * max(self.sets.sizes, default=1) + 1)
        return self.work.table(
            "association/tests",
            dictionary=self.sets.dictionary.rows,
            baskets=baskets,
            widest=None if self.population.segments else widest_basket(self.work, baskets),
            more_width=getattr(options, "max_absent", 0),
            max_size=options.max_size,
            log_splits=[math.log(splits(size, options.max_consequent)) for size in sizes],
        )
