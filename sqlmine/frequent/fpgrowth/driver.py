"""FP-growth from end to end: fetch the lines, search their tree, and hand the rows over."""

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.fpgrowth import estimated_bytes
from sqlmine.frequent.fpgrowth.closed_driver import ClosedSearch
from sqlmine.frequent.fpgrowth.layout import Limits, numbers
from sqlmine.frequent.fpgrowth.partitions import partitions
from sqlmine.frequent.fpgrowth.search import Search, result_bytes
from sqlmine.frequent.fpgrowth.tree import prefix_tree
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.table import WHOLE_NUMBERS


def mine(work: Workspace, baskets: Baskets, goal: Goal) -> Itemsets:
    symbols, decoded, limits = _items(work, baskets, goal)
    room = work.budget.spare // 2  # For the result, which DuckDB reads in place if it fits.
    search = (Search if goal.keep == "all" else ClosedSearch)(
        goal, limits, symbols, work.budget.threads
    )
    work.observer.stage("Growing itemsets")
    with work.budget.lending(estimated_bytes(baskets)):
        for roots, lines in partitions(work, baskets, goal, lambda: int(limits.floor[0])):
            tree = prefix_tree(lines, len(symbols), work.budget.threads)
            lines.clear()
            search.grow(tree, roots)
            del tree
    sizes, min_count = search.finish(), int(limits.floor[0])
    portions = search.portions(room)
    for size, number in sizes.items():
        work.record(Level(size, number))
    frames = (portion.frame() for portion in portions)
    found: Name
    if result_bytes(sizes) > room:
        with work.budget.lending(work.budget.spare):
            found = work.store(frames)
    else:
        work.cleanup.enter_context(work.budget.lending(result_bytes(sizes)))
        found = work.register(next(frames))
    relation = subquery(
        "frequent/fpgrowth/found", found=found, decoded=decoded, item_type=baskets.item_type
    )
    return Itemsets(relation, sizes, min_count, decoded)


def _items(work: Workspace, baskets: Baskets, goal: Goal) -> tuple[NDArray[np.int32], bool, Limits]:
    """What to write for each item: its code or, where that saves decoding, the item itself."""
    whole = baskets.item_type in WHOLE_NUMBERS and not goal.codes_needed
    table = work.arrow(
        "frequent/fpgrowth/items", vocabulary=goal.vocabulary, whole=whole, limits=goal.item_limits
    )
    decoded = whole and not table["item"].null_count
    symbols, least, reach = np.zeros(len(table), np.int32), numbers(len(table)), numbers(len(table))
    columns = ["slot", "item" if decoded else "code", "least", "reach"]
    for slots, *values in arrays.chunks(table.select(columns)):
        symbols[slots], least[slots], reach[slots] = values
    return symbols, decoded, Limits(np.array([goal.min_count]), least, reach, goal.max_size)
