"""Choosing each cart's best offers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace
from sqlmine.offers import kernels
from sqlmine.offers.kernels import Trie
from sqlmine.offers.matching import Matched
from sqlmine.offers.trie import build

_OFFERS_PER_BATCH = 1_000_000
_CARTS_PER_TASK = 2_000


def best_offers(work: Workspace, matched: Matched, lines: Name | Sql, per_basket: int) -> Table:
    """basket, rank, key, rule (-1 for a best seller) and total_votes, for the carts' lines."""
    trie = build(work, matched)
    work.observer.stage("Choosing the offers")
    keyed = work.materialise(matched.keyed(lines))
    slots = min(per_basket, max(matched.known.row_count, 1))
    rules_first = matched.kind == "rules"  # Only a weak companion gives way to a best seller.
    step = max(_OFFERS_PER_BATCH // slots, 1)

    def batches() -> Iterator[Any]:
        last = work.value("offers/recommend.last_basket", carts=matched.carts)
        for first in range(0, last + 1, step):
            carts = work.arrow(
                "offers/recommend.cart_lines",
                carts=matched.carts,
                lines=keyed,
                first=first,
                end=first + step,
            )
            yield _offers(trie, carts, slots, rules_first, work.budget.threads)

    offers = work.store(batches())
    work.release(keyed)
    return offers


def _offers(trie: Trie, carts: Any, slots: int, rules_first: bool, threads: int) -> Any:
    baskets, lines = arrays.whole(carts)
    starts = np.append(np.flatnonzero(lines < 0), len(lines))
    shape = (len(starts) - 1, slots)
    keys, rules, votes = np.full(shape, -1, np.int32), np.full(shape, -1), np.full(shape, -1.0)

    def fill(first: int) -> None:
        rows = slice(first, first + _CARTS_PER_TASK)
        kernels.offer(
            trie, lines, starts[first:], rules_first, keys[rows], rules[rows], votes[rows]
        )

    share(range(0, len(keys), _CARTS_PER_TASK), threads, lambda: fill)
    row, slot = made = np.nonzero(keys >= 0)
    return arrays.frame(
        basket=baskets[starts[row]],
        rank=slot.astype(np.int32) + 1,
        key=keys[made],
        rule=rules[made],
        total_votes=votes[made],
    )
