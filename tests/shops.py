"""Made-up shops in which every association is known, and shuffles that leave none."""

import numpy as np
import pyarrow as pa


def unequal_shop(seed, baskets=3000, items=40):
    """Lines (basket, item) with nothing to find: an item's odds are its popularity times the
    basket's appetite."""
    random = np.random.default_rng(seed)
    odds = np.outer(random.lognormal(0, 1, baskets), 1.2 / (np.arange(items) + 4))
    return np.nonzero(random.random(odds.shape) < odds / (1 + odds))


def planted(lines, bundles, seed, share=0.03):
    """The lines, with each bundle added to this share of the baskets."""
    random, (basket, item) = np.random.default_rng(seed), lines
    every = np.unique(basket)
    for bundle in bundles:
        buyers = every[random.random(len(every)) < share]
        basket = np.concatenate([basket, np.repeat(buyers, len(bundle))])
        item = np.concatenate([item, np.tile(bundle, len(buyers))])
    return basket, item


def shuffled(lines, seed, rounds=60):
    """Swap items between baskets, so that each basket keeps its width and each item its count."""
    random = np.random.default_rng(seed)
    base = int(lines[1].max()) + 1
    basket, item = np.divmod(np.unique(lines[0].astype(np.int64) * base + lines[1]), base)
    half = len(item) // 4
    for _ in range(rounds):
        order = random.permutation(len(item))
        one, other, rest = np.split(order, [half, 2 * half])
        # A swap is made only if no other touches its four cells. Each round then undoes itself,
        # so that every shop with these widths and counts is as likely.
        cells = [basket[a] * base + item[b] for a in (one, other) for b in (one, other)]
        _, place, times = np.unique(
            np.concatenate([*cells, basket[rest] * base + item[rest]]),
            return_inverse=True,
            return_counts=True,
        )
        is_free = (times[place[: 4 * half]] == 1).reshape(4, half).all(axis=0)
        one, other = one[is_free], other[is_free]
        item[one], item[other] = item[other], item[one]
    return basket, item


def table(lines, **columns):
    """`columns` have a value for each basket."""
    basket, item = lines
    return pa.table({"basket": basket, "item": item} | {k: v[basket] for k, v in columns.items()})
