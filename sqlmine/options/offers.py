"""Options of the verbs that find what to offer."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, Self

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group
from sqlmine.options.holdout import DEFAULT_OFFERS, HoldoutOptions, SeedOptions
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.mining import SelectionOptions, TaxonomyOptions
from sqlmine.options.rules import RuleOptions
from sqlmine.options.warehouse import WarehouseOptions


class StoredOptions(WarehouseOptions, TaxonomyOptions, BasketOptions):
    """What a verb takes that applies a stored result to some baskets."""

    rules: Any = Group.RULES.option(
        replace(kinds.SOURCE, metavar="NAME", hint="str | Result"),
        "The rules or related items to apply: the `into` of the run that wrote them or, in "
        "Python, its result.",
    )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        result = given.get("rules")
        db = getattr(result, "_db", None) or getattr(result, "connection", None)
        return super().parse({"db": db, **given})

    def check(self) -> None:
        super().check()
        if self.rules is None:
            raise InputError("Give `rules`: the `into` of the run whose rules to apply.")


class RecommendOptions(StoredOptions):
    per_basket: int = Group.RULES.option(
        kinds.whole(), "The most items to offer one basket.", default=DEFAULT_OFFERS
    )


class ValidateOptions(SeedOptions, RecommendOptions):
    significance: Fraction | None = Group.RULES.option(
        kinds.share(zero=False),
        "The most that the chance may be of any rule holding by luck. Default: the level that the "
        "rules were mined with, or 0.05.",
    )


class RelatedOptions(HoldoutOptions, SelectionOptions, WarehouseOptions, BasketOptions):
    per_item: int = Group.THRESHOLDS.option(
        kinds.whole(), "The most companions to list for one item.", 10
    )
    min_count: int = Group.THRESHOLDS.option(
        kinds.whole(), "The fewest baskets that a pair must share.", 1
    )
    antecedent_in: tuple[str, ...] | None = Group.ITEMS.option(
        kinds.several(kinds.ITEM), "The only items to list companions for."
    )
    consequent_in: tuple[str, ...] | None = Group.ITEMS.option(
        kinds.several(kinds.ITEM), "The only items allowed as companions."
    )
    max_item_support: Fraction | None = Group.ITEMS.option(
        kinds.share(zero=False),
        "Remove items that are in more than this fraction of the baskets, such as carrier bags.",
    )
    across: str | None = Group.ITEMS.option(
        kinds.COLUMN,
        "List only companions that differ from the item in this column of the source or the "
        "taxonomy, such as category.",
    )
    taxonomy: Any = Group.ITEMS.option(
        kinds.SOURCE,
        "A table or file of categories for `across`: the item in its first column, then its "
        "ancestors.",
    )

    def as_rule_options(self) -> RuleOptions:
        """The options of `rules` that read and constrain the baskets alike, and keep every item."""
        shared = {n: getattr(self, n) for n in self.declared() if n in RuleOptions.declared()}
        return replace(RuleOptions(**shared), min_count=1, max_size=2)
