"""Options that say what to mine."""

import math
from dataclasses import dataclass
from fractions import Fraction

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Options, option
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.warehouse import WarehouseOptions

DEFAULT_TOP = 10_000
DEFAULT_MAX_PATTERNS = 20_000_000


@dataclass(frozen=True, kw_only=True)
class PatternOptions(Options):
    """How frequent and how large a pattern must be."""

    min_support: Fraction | None = option(
        kinds.share(zero=False), "Keep patterns in at least this fraction of the baskets."
    )
    min_count: int | None = option(kinds.whole(), "Keep patterns in at least this many baskets.")
    top: int | None = option(
        kinds.whole(),
        "Choose the threshold that leaves at most this many patterns of two or more items. "
        f"Default: {DEFAULT_TOP}, unless `min_support` or `min_count` is given.",
    )
    min_size: int | None = option(kinds.whole(), "The fewest items in a pattern.")
    max_size: int | None = option(kinds.whole(), "The most items in a pattern.")
    columns: tuple[str, ...] | None = option(
        kinds.several(kinds.COLUMN),
        "Write the main table alone, with just these columns, and compute nothing else.",
    )
    max_patterns: int = option(
        kinds.whole(),
        "Stop with an error rather than write a table of more rows than this.",
        default=DEFAULT_MAX_PATTERNS,
    )

    def check(self) -> None:
        super().check()
        thresholds = ("min_support", "min_count", "top")
        given = [f"`{name}`" for name in thresholds if getattr(self, name) is not None]
        if len(given) > 1:
            raise InputError(f"{' and '.join(given)} each set the threshold. Give only one.")
        if self.min_size and self.max_size and self.min_size > self.max_size:
            raise InputError(
                f"`min_size` {self.min_size} is above `max_size` {self.max_size}. Change one."
            )

    @property
    def top_wanted(self) -> int | None:
        """`top`, or its default where no threshold is given."""
        return None if self.min_support or self.min_count else self.top or DEFAULT_TOP

    @property
    def work_limit(self) -> int:
        """The most patterns that a run may hold on the way to a filtered result."""
        return max(self.max_patterns, DEFAULT_MAX_PATTERNS)

    def least_count(self, total: int) -> int:
        """The threshold among `total` baskets. Under `top`, the floor that it rises from."""
        if self.min_support:
            return max(1, math.ceil(self.min_support * total))
        return self.min_count or (10 if total >= 100 else 2)


@dataclass(frozen=True, kw_only=True)
class SelectionOptions(Options):
    """Which items and segments a run is about."""

    include: tuple[str, ...] | None = option(
        kinds.several(kinds.ITEM), "Keep only patterns that hold at least one of these items."
    )
    exclude: tuple[str, ...] | None = option(
        kinds.several(kinds.ITEM), "Remove these items from the data. N stays as it is."
    )
    by: tuple[str, ...] | None = option(
        kinds.several(kinds.COLUMN),
        "Mine each value of these columns as a data set of its own. They lead every table.",
    )


@dataclass(frozen=True, kw_only=True)
class ItemsetOptions(PatternOptions, WarehouseOptions, BasketOptions):
    algorithm: str = option(
        kinds.choice("auto", "apriori", "fpgrowth"),
        "The miner. It changes the time taken, never the rows.",
        default="auto",
    )
    candidates: str = option(
        kinds.choice("prefix", "extend"),
        "Apriori's join: prefix is F(k-1) x F(k-1), extend is F(k-1) x F(1).",
        default="prefix",
    )


@dataclass(frozen=True, kw_only=True)
class RuleOptions(ItemsetOptions):
    min_confidence: Fraction = option(
        kinds.share(zero=True),
        "Keep rules that hold in at least this fraction of their antecedent's baskets.",
        default=Fraction(1, 10),
    )
    max_consequent: int | None = option(kinds.whole(), "The most items in a consequent.")
    significance: Fraction | None = option(
        kinds.share(zero=False),
        "Keep rules that pass Fisher's exact test at this level, corrected for every rule that "
        "could have been formed. Adds the column p_value.",
    )
    cross_support: Fraction = option(
        kinds.share(zero=True),
        "The support ratio under which is_cross_support is true.",
        default=Fraction(1, 10),
    )
    measures: tuple[str, ...] | None = option(
        kinds.several(kinds.text("NAME", "a measure's name")),
        "Further measures to add to the standard columns, such as p_value.",
    )

    def check(self) -> None:
        super().check()
        if self.max_size == 1:
            raise InputError("A rule holds at least two items. Raise `max_size` to 2 or more.")
