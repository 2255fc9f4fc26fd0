"""PCY: Apriori, with the pairs first hashed into buckets. A pair needs a frequent bucket."""

import math
from dataclasses import replace

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.miners.apriori import Apriori, Frequent
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.plan import Plan

_BYTES_PER_BUCKET = 100
_LOAD = 0.25  # A bucket's mean count, as a share of the threshold.


def mine(work: Workspace, lines: Table, goal: Goal, plan: Plan) -> Itemsets:
    return Pcy(work, lines, goal, plan).run()


class Pcy(Apriori):
    def pairs_are_sparse(self, items: Frequent) -> bool:
        return True

    def count_pairs(self, items: Frequent, occurring: Sql | None = None) -> Frequent:
        work, min_count = self.work, min(self.min_counts)
        pairs = math.comb(items.itemsets.row_count, 2)
        wanted = min(int(self.bitmaps.pairs_in_baskets / (min_count * _LOAD)), pairs // 2)
        number = max(min(wanted, work.budget.spare // _BYTES_PER_BUCKET), 1)
        hashed = subquery(
            "frequent/pcy.hashed",
            occurring=self.bitmaps.occurring_pairs(),
            items=items.itemsets,
            number=number,
        )
        buckets = work.table("frequent/pcy.frequent_buckets", hashed=hashed, min_count=min_count)
        left = work.value("frequent/pcy.pairs_left", buckets=buckets, number=number, pairs=pairs)
        occurring = subquery("frequent/pcy.in_buckets", hashed=hashed, buckets=buckets)
        return replace(super().count_pairs(items, occurring), pruned=pairs - left)
