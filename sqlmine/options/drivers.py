"""Options of the verb that explains a target."""

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.mining import SelectionOptions
from sqlmine.options.rules import RuleOptions
from sqlmine.options.warehouse import WarehouseOptions


class ExplainOptions(SelectionOptions, WarehouseOptions, BasketOptions):
    target: str | None = Group.READ.option(
        kinds.COLUMN,
        "What to explain, with one value for each basket: a column of numbers or booleans, "
        "column=value, or an expression such as year(ordered_at) = 2025.",
    )
    value: str | None = Group.READ.option(
        kinds.COLUMN,
        "With a yes-or-no `target`, such as this quarter against the last: the column whose change "
        "in total to account for. It may be arithmetic, such as Quantity*UnitPrice.",
    )
    customer: str | None = Group.READ.option(
        kinds.COLUMN,
        "The column that names the customer. A driver that rests on a few customers is then not "
        "shortlisted.",
    )
    within: tuple[str, ...] | None = Group.ITEMS.option(
        kinds.COLUMNS,
        "Compare each basket only with those that agree with it in these columns or expressions, "
        "such as store. A driver that they alone explain is then not shortlisted.",
    )
    top: int = Group.THRESHOLDS.option(kinds.whole(), "How many drivers to keep.", default=1000)
    min_count: int = Group.THRESHOLDS.option(
        kinds.whole(), "The fewest baskets that hold a driver.", default=10
    )
    max_size: int = Group.THRESHOLDS.option(kinds.whole(), "The most items in a driver.", default=3)

    def check(self) -> None:
        super().check()
        if self.target is None:
            raise InputError(
                "Give `target`, which is what to explain: a column of numbers or booleans, or "
                "column=value."
            )

    @property
    def for_population(self) -> RuleOptions:
        """The options that choose the items and the strata, which they do as for rules."""
        return RuleOptions(
            include=self.include,
            exclude=self.exclude,
            min_count=self.min_count,
            by=self.by,
            value=self.value,
            customer=self.customer,
            within=self.within,
        )

    def carried(self) -> list[tuple[str, str, bool]]:
        """The further columns to read. The target is the last."""
        return [*self.for_population.carried(), ("target", str(self.target), False)]
