"""Options of the verbs that find what to offer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group, option
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.mining import SelectionOptions, TaxonomyOptions
from sqlmine.options.rules import RuleOptions
from sqlmine.options.warehouse import WarehouseOptions


@dataclass(frozen=True, kw_only=True)
class StoredOptions(WarehouseOptions, TaxonomyOptions, BasketOptions):
    """What a verb takes that applies a stored result to some baskets."""

    rules: Any = option(
        replace(kinds.SOURCE, metavar="NAME", hint="str | Result"),
        "The rules or related items to apply: the `into` of the run that wrote them or, in "
        "Python, its result.",
        group=Group.RULES,
    )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        return super().parse({"db": getattr(given.get("rules"), "connection", None), **given})

    def check(self) -> None:
        super().check()
        if self.rules is None:
            raise InputError("Give `rules`: the `into` of the run whose rules to apply.")


@dataclass(frozen=True, kw_only=True)
class RecommendOptions(StoredOptions):
    per_basket: int = option(
        kinds.whole(), "The most items to offer one basket.", default=5, group=Group.RULES
    )


@dataclass(frozen=True, kw_only=True)
class RelatedOptions(SelectionOptions, WarehouseOptions, BasketOptions):
    per_item: int = option(
        kinds.whole(), "The most companions to list for one item.", 10, group=Group.THRESHOLDS
    )
    min_count: int = option(
        kinds.whole(), "The fewest baskets that a pair must share.", 1, group=Group.THRESHOLDS
    )
    antecedent_in: tuple[str, ...] | None = option(
        kinds.several(kinds.ITEM), "The only items to list companions for.", group=Group.ITEMS
    )
    consequent_in: tuple[str, ...] | None = option(
        kinds.several(kinds.ITEM), "The only items allowed as companions.", group=Group.ITEMS
    )
    max_item_support: Fraction | None = option(
        kinds.share(zero=False),
        "Remove items that are in more than this fraction of the baskets, such as carrier bags.",
        group=Group.ITEMS,
    )
    across: str | None = option(
        kinds.COLUMN,
        "List only companions that differ from the item in this column of the source or the "
        "taxonomy, such as category.",
        group=Group.ITEMS,
    )
    taxonomy: Any = option(
        kinds.SOURCE,
        "A table or file of categories for `across`: the item in its first column, then its "
        "ancestors.",
        group=Group.ITEMS,
    )

    def as_rule_options(self) -> RuleOptions:
        """The options of `rules` that read and constrain the baskets alike, and keep every item."""
        shared = {n: getattr(self, n) for n in self.declared() if n in RuleOptions.declared()}
        return replace(RuleOptions(**shared), min_count=1, max_size=2)
