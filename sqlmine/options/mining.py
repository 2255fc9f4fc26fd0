"""Options that say what to mine."""

import math
from fractions import Fraction
from typing import Any

from sqlmine.errors import InputError, redact
from sqlmine.options import kinds
from sqlmine.options.declare import Group, Options
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.methods import MethodOptions
from sqlmine.options.source import SourceOptions
from sqlmine.options.warehouse import WarehouseOptions

DEFAULT_TOP = 10_000
DEFAULT_MAX_PATTERNS = 20_000_000


class LimitOptions(Options):
    max_patterns: int = Group.WRITE.option(
        kinds.whole(),
        "Stop with an error rather than write a table of more rows than this.",
        default=DEFAULT_MAX_PATTERNS,
    )


class PatternOptions(LimitOptions):
    """How frequent and how large a pattern must be."""

    min_support: Fraction | None = Group.THRESHOLDS.option(
        kinds.share(zero=False), "Keep patterns in at least this fraction of the baskets."
    )
    min_count: int | None = Group.THRESHOLDS.option(
        kinds.whole(), "Keep patterns in at least this many baskets."
    )
    top: int | None = Group.THRESHOLDS.option(
        kinds.whole(),
        "Choose the threshold that leaves at most this many patterns of two or more items. "
        f"Default: {DEFAULT_TOP}, unless `min_support` or `min_count` is given.",
    )
    min_size: int | None = Group.THRESHOLDS.option(kinds.whole(), "The fewest items in a pattern.")
    max_size: int | None = Group.THRESHOLDS.option(kinds.whole(), "The most items in a pattern.")
    columns: tuple[str, ...] | None = Group.WRITE.option(
        kinds.COLUMNS,
        "Write only the main table, with only these columns. Nothing else is computed.",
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
        return self.min_count or min(max(math.ceil(total / 20), 2), 10)


class SelectionOptions(Options):
    """Which items and segments a run is about."""

    include: tuple[str, ...] | None = Group.ITEMS.option(
        kinds.ITEMS,
        "Keep only patterns that hold at least one of these items. Wherever an option takes items, "
        "column=* stands for every value of that attribute or taxonomy level.",
    )
    exclude: tuple[str, ...] | None = Group.ITEMS.option(
        kinds.ITEMS,
        "Remove these items from the data. The number of baskets stays the same.",
    )
    by: tuple[str, ...] | None = Group.ITEMS.option(
        kinds.COLUMNS,
        "Mine each value of these columns separately, such as each store. These columns then come "
        "first in every table.",
    )

    def check(self) -> None:
        super().check()
        for name in ("include", "antecedent_in", "consequent_in"):
            for item in set(getattr(self, name, None) or ()).intersection(self.exclude or ()):
                raise InputError(f'"{item}" is in both `{name}` and `exclude`. Remove it from one.')


class TaxonomyOptions(SourceOptions):
    taxonomy: Any = Group.ITEMS.option(
        kinds.SOURCE,
        "A table or file of categories: the item in its first column, then its ancestors. Each "
        "ancestor becomes an item too, such as aisle=Dairy.",
    )


class MiningOptions(
    MethodOptions,
    PatternOptions,
    SelectionOptions,
    WarehouseOptions,
    TaxonomyOptions,
    BasketOptions,
):
    """What every verb that mines baskets takes."""

    counts_absence = False  # Whether the findings rest on baskets that lack the items.

    max_item_support: Fraction | None = Group.ITEMS.option(
        kinds.share(zero=False),
        "Remove items that are in more than this fraction of the baskets, such as carrier bags.",
    )
    across: str | None = Group.ITEMS.option(
        kinds.COLUMN,
        "Keep only patterns whose items all differ in this column of the source or the taxonomy. "
        "Give category to get patterns that span categories.",
    )
    having: str | None = Group.THRESHOLDS.option(
        kinds.CONDITION,
        "Keep only the rows of the main table that meet this SQL condition, such as count > 50.",
    )

    def check(self) -> None:
        super().check()
        if self.min_support and self.max_item_support and self.min_support > self.max_item_support:
            raise InputError("`min_support` is above `max_item_support`, so nothing could be left.")

    @property
    def itemsets_kept(self) -> str:
        return "all"

    @property
    def support_ratio(self) -> Fraction | None:
        return getattr(self, "min_support_ratio", None)

    @property
    def has_baseline(self) -> bool:
        """Whether the run is sure to compare its patterns with a baseline."""
        return False

    def carried(self) -> list[tuple[str, str, bool]]:
        """The further columns to read, segments first: option, column, and if it is a number."""
        across = [("across", self.across, False)] if self.across else []
        return [("by", column, False) for column in self.by or ()] + across


class PositiveOptions(MiningOptions):
    """What `itemsets`, `rules` and `stream` take, but not `negative`."""

    min_support_ratio: Fraction | None = Group.THRESHOLDS.option(
        kinds.share(zero=True),
        "Keep only patterns whose items are about equally common: the rarest item's count must be "
        "at least this fraction of the commonest's.",
    )
    value: str | None = Group.READ.option(
        kinds.COLUMN,
        "A column to total for each pattern, such as revenue. It may be arithmetic, such as "
        "Quantity*UnitPrice.",
    )
    customer: str | None = Group.READ.option(
        kinds.COLUMN,
        "The column that names the customer. Each pattern's customers are then counted, and a rule "
        "that rests on a few of them is neither significant nor shortlisted.",
    )
    spark: str | None = Group.METHOD.option(
        kinds.text("MASTER", "a Spark master's address, such as spark://host:7077 or local[4]"),
        "Mine on the Spark cluster at this master address, such as spark://host:7077, yarn or "
        "local[4]. Leave it out when the source is a Spark DataFrame. Not for streams.",
    )

    def check(self) -> None:
        super().check()
        # Spark would print the address, and put it on a command line that any user can list.
        if self.spark and ("@" in self.spark or redact(self.spark) != self.spark):
            raise InputError(
                "`spark` holds a user name or a password, which Spark would write to its logs. "
                "Give the address alone, and put the credentials in spark-defaults.conf."
            )

    def carried(self) -> list[tuple[str, str, bool]]:
        own = [("value", self.value, True), ("customer", self.customer, False)]
        return super().carried() + [(name, column, n) for name, column, n in own if column]


class ItemsetOptions(PositiveOptions):
    keep: str = Group.THRESHOLDS.option(
        kinds.choice("all", "closed", "maximal"),
        "Which itemsets to keep. closed: those with no superset of the same count. maximal: those "
        "with no frequent superset.",
        default="all",
    )

    @property
    def itemsets_kept(self) -> str:
        return self.keep
