"""Options that set baskets aside, to validate a result on."""

from fractions import Fraction

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group, Options

RANDOM = "random"
DEFAULT_OFFERS = 5


class SeedOptions(Options):
    seed: int | None = Group.RULES.option(
        kinds.whole(0),
        "The seed that picks the item to hide in each basket, and the baskets of a random holdout. "
        "Default: 0.",
    )


class HoldoutOptions(SeedOptions):
    holdout: Fraction | None = Group.RULES.option(
        kinds.share(zero=False),
        "Set aside this fraction of the baskets, mine the rest, and validate the result on those "
        "set aside. Adds NAME_validation and NAME_evaluation. Not for streams.",
    )
    holdout_by: str | None = Group.RULES.option(
        kinds.COLUMN,
        f"The column of dates or numbers that says which baskets are the latest, or {RANDOM} for a "
        "random share. Default: the basket's key, or the row's number.",
    )

    def check(self) -> None:
        super().check()
        if self.holdout == 1:
            raise InputError("`holdout` 1 leaves no basket to mine. Give a share such as 0.2.")
        if self.holdout and getattr(self, "columns", None):
            raise InputError("`holdout` adds two tables, but `columns` allows only one. Drop one.")
        for name in ("holdout_by", "seed"):
            if getattr(self, name) is not None and not self.holdout:
                raise InputError(f"`{name}` is about a holdout. Give `holdout`, such as 0.2.")
