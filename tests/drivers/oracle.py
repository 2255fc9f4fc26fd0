"""Drivers by brute force, in exact arithmetic. It imports nothing from sqlmine."""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple


class Basket(NamedTuple):
    lines: dict  # Each item's amount.
    target: Fraction
    group: object = None  # Its value of `within`.
    value: Fraction | None = None  # If it has one amount, and its lines have none.

    def worth(self, items):
        return sum(self.lines[item] for item in items) if self.value is None else self.value


def mean(values):
    values = list(values)
    return Fraction(sum(values), len(values))


def widths_vary(baskets):
    """More than independent items would make them."""
    widths = [len(basket.lines) for basket in baskets]
    items = {item for basket in baskets for item in basket.lines}
    shares = [mean(item in basket.lines for basket in baskets) for item in items]
    return mean(w * w for w in widths) - mean(widths) ** 2 > sum(p * (1 - p) for p in shares)


def baseline_mean(baskets, items, by_width):
    def stratum(basket):
        return basket.group, len(basket.lines.keys() - set(items)) if by_width else 0

    targets = defaultdict(list)
    for basket in baskets:
        targets[stratum(basket)].append(basket.target)
    means = {key: mean(values) for key, values in targets.items()}
    return mean(means[stratum(each)] for each in baskets if each.lines.keys() >= set(items))


def every_driver(baskets, min_count, max_size, *, by_width, by_value=False):
    """The columns of every itemset that has enough baskets, by its sorted items."""
    covers = defaultdict(list)
    for basket in baskets:
        for size in range(1, max_size + 1):
            for items in combinations(sorted(basket.lines), size):
                covers[items].append(basket)
    overall, rows = mean(basket.target for basket in baskets), {}
    for items, cover in covers.items():
        if len(cover) < min_count:
            continue
        own = mean(basket.target for basket in cover)
        row = {
            "size": len(items),
            "count": len(cover),
            "mean": own,
            "overall_mean": overall,
            "score": math.sqrt(len(cover)) * (own - overall),
            "impact": len(cover) * (own - overall),
            "baseline_mean": baseline_mean(baskets, items, by_width),
        }
        if by_value:
            t, c = (sum(b.worth(items) for b in cover if b.target == side) for side in (1, 0))
            test, control = (
                sum(b.worth(b.lines) for b in baskets if b.target == side) for side in (1, 0)
            )
            if c == control:
                continue
            unexpected = t - Fraction(c * (test - t), control - c)
            row |= {"test_value": t, "control_value": c, "unexpected": unexpected}
        rows[items] = row
    return rows
