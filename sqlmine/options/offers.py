"""Options of the verbs that find what to offer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group, option
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.mining import TaxonomyOptions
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
