"""PCY: Apriori, with the pairs first hashed into buckets. A pair needs a frequent bucket."""

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import apriori
from sqlmine.frequent.bitmaps import Bitmaps
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions

_BYTES_PER_BUCKET = 100
_LOAD = 0.25  # A bucket's mean count, as a share of the threshold.


def mine(work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions) -> Itemsets:
    return _Search(work, goal, options).run(baskets)


class _Search(apriori.Search):
    def pairs_are_sparse(self, bitmaps: Bitmaps) -> bool:
        return True

    def frequent_pairs(self, bitmaps: Bitmaps, candidates: int) -> tuple[Table, int]:
        wanted = min(int(bitmaps.pairs_in_baskets / (self.min_count * _LOAD)), candidates // 2)
        count = max(min(wanted, self.work.budget.spare // _BYTES_PER_BUCKET), 1)
        values = {"lines": bitmaps.lines, "baskets": bitmaps.baskets, "bucket_count": count}
        buckets = self.work.table("frequent/pcy/buckets", **self.names(), **values)
        left = self.work.value(
            "frequent/pcy/candidates", buckets=buckets, bucket_count=count, pairs=candidates
        )
        level = self.step("count_pairs", buckets=buckets, pair_type=Sql("bigint"), **values)
        return level, candidates - left
