"""Brute force, straight from the definitions, in exact fractions. Imports nothing of sqlmine."""

import hashlib
import math
import uuid
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import chain, combinations


def subsets(items, sizes=None):
    sizes = range(1, len(items) + 1) if sizes is None else sizes
    return chain.from_iterable(map(partial(combinations, sorted(items)), sizes))


def counts(baskets):
    """The count of every itemset that occurs."""
    return Counter(chain.from_iterable(subsets(set(basket)) for basket in baskets))


def itemsets(baskets, min_count, min_size=None, max_size=None):
    return {
        itemset: count
        for itemset, count in counts(baskets).items()
        if count >= min_count and (min_size or 1) <= len(itemset) <= (max_size or math.inf)
    }


def top_floor(total):
    """The lowest count that `top` goes down to: 5% of the baskets, but from 2 to 10."""
    return next((count for count in range(2, 10) if total <= 20 * count), 10)


def top_count(baskets, top, min_size=None, max_size=None):
    """The lowest count, from the floor up, that `top` itemsets or fewer reach."""
    ranked = sorted(itemsets(baskets, 1, max(2, min_size or 2), max_size).values(), reverse=True)
    first_left_out = ranked[top] if top < len(ranked) else 0
    return max(top_floor(len(baskets)), first_left_out + 1)


def divide(numerator, denominator):
    if denominator == 0:
        return math.inf if numerator else None
    return Fraction(numerator) / denominator


def p_value(f11, x, y, n):
    ways = sum(math.comb(x, k) * math.comb(n - x, y - k) for k in range(f11, min(x, y) + 1))
    return Fraction(ways, math.comb(n, y))


def measures(f11, x, y, n):
    f10, f01, f00 = x - f11, y - f11, n - x - y + f11
    return {
        "f11": f11,
        "f10": f10,
        "f01": f01,
        "f00": f00,
        "support": divide(f11, n),
        "confidence": divide(f11, x),
        "lift": divide(n * f11, x * y),
        "leverage": Fraction(f11, n) - Fraction(x * y, n * n),
        "conviction": divide(x * (n - y), n * f10),
        "chi_squared": divide(n * (f11 * f00 - f10 * f01) ** 2, x * y * (n - x) * (n - y)),
        "all_confidence": divide(f11, max(x, y)),
        "max_confidence": divide(f11, min(x, y)),
        "kulczynski": (Fraction(f11, x) + Fraction(f11, y)) / 2,
        "cosine": f11 / math.sqrt(x * y),
        "imbalance_ratio": divide(abs(x - y), x + y - f11),
        "jaccard": divide(f11, x + y - f11),
    }


def rules(
    baskets,
    min_count,
    min_confidence=Fraction(1, 10),
    min_size=None,
    max_size=None,
    max_consequent=None,
    significance=None,
    cross_support=Fraction(1, 10),
    only=None,
):
    """Every column of every rule, by (antecedent, consequent); from `only` these itemsets."""
    n, count = len(baskets), counts(baskets)
    count[()] = n
    found = {}
    frequent = itemsets(baskets, min_count, min_size, max_size) if only is None else only
    for itemset, f11 in frequent.items():
        for right in subsets(itemset, range(1, min(len(itemset), (max_consequent or 99) + 1))):
            left = tuple(item for item in itemset if item not in right)
            if Fraction(f11, count[left]) < min_confidence:
                continue
            general = {w: count[tuple(sorted(w + right))] for w in subsets(left, range(len(left)))}
            best = max(Fraction(both, count[w]) for w, both in general.items())
            alone = [count[item,] for item in itemset]
            rule = measures(f11, count[left], count[right], n)
            rule |= {
                "rule_id": rule_id(left, right),
                "itemset_id": itemset_id(itemset),
                "antecedent_label": ", ".join(map(str, left)),
                "consequent_label": ", ".join(map(str, right)),
                "size": len(itemset),
                "count": f11,
                "p_value": p_value(f11, count[left], count[right], n),
                "improvement": rule["confidence"] - best,
                "is_productive": rule["confidence"] > best,
                "is_redundant": any(w and both == f11 for w, both in general.items()),
                "support_ratio": Fraction(min(alone), max(alone)),
                "is_cross_support": Fraction(min(alone), max(alone)) < cross_support,
            }
            found[left, right] = rule
    if significance is None:
        return found
    return significant(found, baskets, min_count, significance, max_size, max_consequent)


def significant(found, baskets, min_count, level, max_size=None, max_consequent=None):
    frequent_items = len(itemsets(baskets, min_count, max_size=1))
    sizes = min(max_size or math.inf, max((len(set(b)) for b in baskets), default=0)) - 1

    def could_form(k):
        splits = sum(math.comb(k, c) for c in range(1, min(k, (max_consequent or 99) + 1)))
        return math.comb(frequent_items, k) * splits

    return {
        sides: rule
        for sides, rule in found.items()
        if max(rule["p_value"], rule.get("baseline_p_value", 0) * (1 - 1e-9))
        <= level / (sizes * could_form(rule["size"]))
    }


def fingerprint(items):
    total = 0
    for item in items:
        total ^= int(hashlib.md5(str(item).encode()).hexdigest(), 16)
    return total


def itemset_id(items):
    return uuid.UUID(int=fingerprint(items))


def rule_id(antecedent, consequent):
    return uuid.UUID(int=fingerprint(antecedent + consequent) ^ (fingerprint(consequent) >> 1))
