"""Each item's best companions, from one walk over the baskets that hold it.

By chance, two items meet in proportion to the company that each keeps: the number of other items
in all of its baskets. That allows both for their sales and for the widths of their baskets.
"""

from typing import Any

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.quoting import Table
from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.frequent.naming import Named
from sqlmine.offers import kernels
from sqlmine.offers.kernels import Shop
from sqlmine.options.offers import RelatedOptions

_BYTES_PER_LINE = 24
_PAIRS_PER_BATCH = 500_000
_TASKS = 200


def companions(
    work: Workspace, lines: Table, products: Table, options: RelatedOptions
) -> tuple[Table, Table]:
    """Two tables. Pairs: rank, other, place, count, evidence, weight. Items: rank, count."""
    work.observer.stage("Finding each item's companions")
    size = lines.row_count * _BYTES_PER_LINE
    if size > work.budget.spare:
        raise InputError(
            f"{lines.row_count:,} lines need {size / 1e6:,.0f} MB, but only "
            f"{work.budget.spare / 1e6:,.0f} MB can be spared. Raise `memory_limit`, or take a "
            "shorter period with `where`."
        )
    with work.budget.lending(size):
        shop = _shop(work, lines, products, options)
        counts = np.diff(shop.cover_starts)
        items = np.flatnonzero(shop.may_lead & (counts > 0))
        slots = min(options.per_item, len(counts))
        batches = np.array_split(items, len(items) * slots // _PAIRS_PER_BATCH + 1)
        pairs = work.store(
            _best(shop, batch, slots, options.min_count, work.budget.threads) for batch in batches
        )
    return pairs, work.store([arrays.frame(rank=np.arange(len(counts)), count=counts)])


def _best(shop: Shop, items: Array, slots: int, min_count: int, threads: int) -> Any:
    others, evidence, counts, weights = found = [
        np.full((len(items), slots), -1, kind) for kind in ("i4", "f8", "i8", "f8")
    ]

    def fill(first: int) -> None:
        rows = slice(first, first + step)
        kernels.companions(shop, items[rows], min_count, *(each[rows] for each in found))

    step = len(items) // _TASKS + 1
    share(range(0, len(items), step), threads, lambda: fill)
    row, slot = made = np.nonzero(others >= 0)
    return arrays.frame(
        rank=items[row],
        other=others[made],
        place=slot.astype(np.int32) + 1,
        count=counts[made],
        evidence=evidence[made],
        weight=weights[made],
    )


def _shop(work: Workspace, lines: Table, products: Table, options: RelatedOptions) -> Shop:
    ranks, _, *columns = arrays.whole(work.arrow("engine/tables.select", relation=products))
    end = int(ranks.max(initial=0)) + 1
    segments, flags, classes = by_rank = np.zeros((3, end), np.int32)
    by_rank[:, ranks] = columns

    (keys,) = arrays.whole(work.arrow("offers/related.lines", lines=lines, products=products))
    keys.sort()
    keys = keys[np.r_[True, keys[1:] != keys[:-1]][: len(keys)]]
    items = keys.astype(np.int32)
    keys >>= 32
    basket_starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], len(keys) > 0])
    del keys
    cover_starts = np.r_[0, np.cumsum(np.bincount(items, minlength=end))]
    covers, company = np.empty_like(items), np.zeros(end)
    kernels.fill_covers(items, basket_starts, cover_starts.copy(), covers, company)

    def is_named(flag: Named) -> Array:
        """By this option, or all are if it was not given."""
        return np.asarray((flags & flag > 0) | (not getattr(options, str(flag.name))))

    return Shop(
        items,
        basket_starts,
        covers,
        cover_starts,
        company,
        np.bincount(segments, company)[segments] - company,
        classes,
        *map(is_named, (Named.antecedent_in, Named.consequent_in, Named.include)),
    )
