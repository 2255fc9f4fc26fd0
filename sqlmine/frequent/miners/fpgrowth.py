"""FP-growth: build a prefix tree of the baskets, and search it in compiled code. See fptree/."""

from collections.abc import Iterable

from sqlmine.engine import arrays
from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.fptree.fetch import bounds_of, partitions
from sqlmine.frequent.fptree.records import result_bytes
from sqlmine.frequent.fptree.search import Search
from sqlmine.frequent.fptree.tree import Batch, prefix_tree
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.plan import TREE_LINE_BYTES, Plan
from sqlmine.thresholds import TopK


def mine(work: Workspace, lines: Table, goal: Goal, plan: Plan) -> Itemsets:
    work.observer.stage("Growing itemsets")
    bounds, codes = bounds_of(work, goal)
    collector = TopK(goal.min_counts, goal.top)
    search = Search(bounds, collector, goal.check, work.budget.threads, goal.keep)
    min_counts = collector.min_counts
    with work.budget.lending(lines.row_count * TREE_LINE_BYTES):
        parts: Iterable[tuple[range, list[Batch]]]
        if plan.fits:
            table = work.arrow("frequent/fetch.lines", lines=lines, end=len(codes))
            parts = [(range(len(codes)), arrays.chunks(table))]
            del table
        else:
            reason = "The baskets of one item alone do not fit, so it took a chunk at a time."
            parts = partitions(work, lines, goal, min_counts, reason)
        for roots, batches in parts:
            tree = prefix_tree(batches, len(codes), work.budget.threads)
            batches.clear()
            search.grow(tree, roots)
            del tree
    sizes = search.sizes()
    goal.check(sizes, final=True)
    # DuckDB reads the itemsets in place if they fit in memory, or stores them in portions.
    room = work.budget.spare // 2
    if result_bytes(sizes) > room:
        with work.budget.lending(work.budget.spare):
            found: Name = work.store(search.portions(codes, room))
    else:
        work.cleanup.enter_context(work.budget.lending(result_bytes(sizes)))
        found = work.register(next(search.portions(codes)))
    levels = work.observer.levels([Level(size, number) for size, number in sizes.items()])
    return Itemsets(subquery("frequent/fetch.found", found=found), sizes, min_counts, levels)
