"""From the options to a goal, and from a goal to the miner's itemsets."""

from dataclasses import dataclass

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.frequent import apriori, auto, fpgrowth
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import ItemsetOptions

MINERS = {"apriori": apriori.mine, "fpgrowth": fpgrowth.mine}


@dataclass(frozen=True)
class Mined:
    itemsets: Itemsets
    algorithm: str
    reason: str


def mine(
    work: Workspace, baskets: Baskets, options: ItemsetOptions, *, published: bool, codes: bool
) -> Mined:
    """`published`: the itemsets become a table. `codes`: a later step looks items up by code."""
    work.observer.stage("Counting the items")
    floor = options.least_count(baskets.count)
    goal = Goal(
        vocabulary=work.table("frequent/vocabulary", items=baskets.items, min_count=floor),
        min_count=floor,
        top=options.top_wanted,
        min_size=options.min_size or 1,
        max_size=min(options.max_size or LARGEST_SIZE, LARGEST_SIZE),
        max_rows=options.max_patterns if published else options.work_limit,
        max_found=options.work_limit,
        codes_needed=codes,
    )
    if options.algorithm == "auto":
        mined = Mined(*auto.mine(work, baskets, goal, options))
    else:
        itemsets = MINERS[options.algorithm](work, baskets, goal, options)
        mined = Mined(itemsets, options.algorithm, "It was asked for.")
    goal.check(mined.itemsets.sizes, final=True)
    _check_ties(goal, mined.itemsets)
    return mined


def _check_ties(goal: Goal, itemsets: Itemsets) -> None:
    if itemsets.min_count > goal.min_count and max(itemsets.sizes, default=0) < goal.ranked_from:
        raise InputError(
            f"More than {goal.top:,} itemsets tie at the highest count, {itemsets.min_count - 1:,},"
            " so no threshold leaves any of them within `top`. Give a lower `max_size` or a "
            "higher `top`."
        )
