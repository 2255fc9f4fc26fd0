"""What the absence of an item or itemset from one run's tables means, when two runs are compared.

It may have been rare or unsold, or the run's options may have left it out. The log tells which.
"""

import json
import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlmine.catalog.runlog import Run

# Under other values of these, the same rows give other items.
_MAKE_ITEMS = ("shape", "item", "separator", "ignore_case", "kinds", "bins", "missing", "exclude")
# These leave itemsets out by their items alone, so equal values leave out the same ones.
_PICK_ITEMSETS = ("include", "antecedent_in", "consequent_in", "across")


@dataclass(frozen=True)
class Listing:
    """Which sets a run wrote if they were frequent: every item, and itemsets as follows."""

    min_size: int
    max_size: int
    parts: list[str]  # Of the later run's rules: "antecedent", "consequent", and "both" together.


def missing_is_unsold(run: Run | None, other: Run | None) -> bool:
    """Whether an item that only `other` has was unsold in `run`, and not hidden by its options."""
    if not run or not other:
        return False
    own, others = _options(run), _options(other)
    return (
        all(own.get(option) == others.get(option) for option in _MAKE_ITEMS)
        and ("taxonomy" in own) == ("taxonomy" in others)
        and "max_item_support" not in own
    )


def listing(earlier: Run | None, later: Run | None, written: Collection[str]) -> Listing | None:
    """Which frequent sets the earlier run's `written` tables are sure to hold, if any."""
    if not (earlier and later and "items" in written) or not missing_is_unsold(earlier, later):
        return None
    then, now = _options(earlier), _options(later)
    picked = [option for option in _PICK_ITEMSETS if option in then]
    parts = ["both"] if picked else ["both", "antecedent", "consequent"]
    is_whole = "itemsets" in written and "min_support_ratio" not in then
    if not is_whole or any(then[option] != now.get(option) for option in picked):
        parts = []
    return Listing(then.get("min_size", 1), then.get("max_size", sys.maxsize), parts)


def _options(run: Run) -> dict[str, Any]:
    return {option: value for option, value in json.loads(run.options).items() if value}
