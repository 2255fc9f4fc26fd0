"""Brute force for constraints, condensed sets, totals and negative patterns, in one segment."""

import math
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, combinations
from statistics import NormalDist

from tests import oracle


def prepared(baskets, taxonomy=None, exclude=(), max_item_support=None):
    """The baskets as sets, with ancestors added and items removed."""
    baskets = [set(basket) - set(exclude) for basket in baskets]
    if taxonomy:
        baskets = [b.union(*(taxonomy.get(item, ()) for item in b)) - set(exclude) for b in baskets]
    most = (max_item_support or 1) * len(baskets)
    common = {i for i in set().union(*baskets) if sum(i in basket for basket in baskets) > most}
    return [basket - common for basket in baskets]


def is_permitted(items, taxonomy):
    lines = [{item, *ancestors} for item, ancestors in (taxonomy or {}).items()]
    return not any({a, b} <= line for a, b in combinations(items, 2) for line in lines)


def itemsets(baskets, min_count, *, keep="all", taxonomy=None, min_size=1, max_size=99, **wanted):
    count = oracle.counts(baskets)
    found = {s: n for s, n in count.items() if n >= min_count and is_permitted(s, taxonomy)}
    absorbed = {  # By a set of one item more.
        smaller
        for itemset, n in found.items()
        for smaller in combinations(itemset, len(itemset) - 1)
        if keep == "maximal" or (keep == "closed" and count[smaller] == n)
    }
    return {
        itemset: n
        for itemset, n in found.items()
        if min_size <= len(itemset) <= max_size
        and itemset not in absorbed
        and is_wanted(itemset, count, **wanted)
    }


def is_wanted(itemset, count, include=None, min_support_ratio=0):
    alone = [count[item,] for item in itemset]
    return min(alone) >= min_support_ratio * max(alone) and bool(
        set(itemset) & set(include or itemset)
    )


def top_count(baskets, top, **options):
    options["min_size"] = max(2, options.get("min_size", 2))
    min_count = oracle.top_floor(len(baskets))
    while len(itemsets(baskets, min_count, **options)) > top:
        min_count += 1
    return min_count


def passes(rule, left, right, *, keep="all", min_lift=0, antecedent_in=None, consequent_in=None):
    return (
        rule["lift"] >= min_lift
        and set(left) <= set(antecedent_in or left)
        and set(right) <= set(consequent_in or right)
        and {
            "all": True,
            "productive": rule["is_productive"],
            "nonredundant": not rule["is_redundant"],
        }[keep]
    )


def totals(lines, itemset, taxonomy=None):
    """Lines are (basket, item, value, customer)."""

    def stands_for(item):
        return {item, *(taxonomy or {}).get(item, ())}

    held = defaultdict(set)
    for basket, item, *_ in lines:
        held[basket] |= stands_for(item)
    theirs = [line for line in lines if held[line[0]].issuperset(itemset)]
    return {
        "value": float(
            sum(value for _, item, value, _ in theirs if stands_for(item) & set(itemset))
        ),
        "basket_value": float(sum(value for _, _, value, _ in theirs)),
        "customer_count": len({customer for *_, customer in theirs} - {None}),
    }


def count_of(baskets, present, absent=()):
    return sum(set(present) <= set(b) and not set(absent) & set(b) for b in baskets)


def negative_itemsets(baskets, min_count, max_absent=1, max_size=99):
    items = [item for (item,) in oracle.itemsets(baskets, min_count, max_size=1)]
    return {
        (present, absent): count_of(baskets, present, absent)
        for present in oracle.subsets(items, range(len(items)))
        for absent in oracle.subsets(set(items) - set(present), range(1, max_absent + 1))
        if count_of(baskets, present, absent) >= min_count and len(present + absent) <= max_size
    }


def negative_rules(baskets, min_count, min_confidence, **limits):
    """By (antecedent, its absent items, consequent, its absent items)."""

    def side(literals):
        return tuple(
            tuple(item for item, held in literals if held is kind) for kind in (True, False)
        )

    def count(literals):
        return count_of(baskets, *side(literals))

    found = {}
    for (present, absent), f11 in negative_itemsets(baskets, min_count, **limits).items():
        literals = sorted([(item, True) for item in present] + [(item, False) for item in absent])
        for right in oracle.subsets(literals, range(1, len(literals))):
            left = [literal for literal in literals if literal not in right]
            if f11 >= min_confidence * count(left):
                rule = oracle.measures(f11, count(left), count(right), len(baskets))
                general = oracle.subsets(left, range(len(left)))
                best = max(Fraction(count(w + right), count(w)) for w in general)
                found[side(left) + side(right)] = rule | {"improvement": rule["confidence"] - best}
    return found


def negative_pairs(baskets, min_count, max_size=2):
    n, frequent, found = len(baskets), oracle.itemsets(baskets, min_count), {}
    for a, b in combinations(sorted(frequent), 2):
        x, y, f11 = frequent[a], frequent[b], count_of(baskets, a + b)
        expected = Fraction(x * y, n)
        if not set(a) & set(b) and len(a + b) <= max_size and f11 < expected >= min_count:
            found[a, b] = oracle.measures(f11, x, y, n) | further(f11, x, y, n)
            found[a, b] |= {
                "expected_count": expected,
                "p_value": 1 - oracle.p_value(f11 + 1, x, y, n),
            }
    return found


def further(f11, x, y, n):
    """The further measures, from their textbook forms in probabilities."""
    divide = oracle.divide
    f10, f01, f00 = x - f11, y - f11, n - x - y + f11
    px, py, p11, confidence = Fraction(x, n), Fraction(y, n), Fraction(f11, n), Fraction(f11, x)
    by_chance = px * py + (1 - px) * (1 - py)
    cells = [(f11, px * py), (f10, px * (1 - py)), (f01, (1 - px) * py), (f00, (1 - px) * (1 - py))]
    information = [
        cell / n * math.log(cell / n / chance) if cell else 0.0 for cell, chance in cells
    ]
    entropy = min(-sum(p * math.log(p) for p in (q, 1 - q) if p) for q in (px, py))
    spread = px * py * (1 - px) * (1 - py)
    purity = [Fraction(a * a + b * b, (a + b) * n) for a, b in ((f11, f10), (f01, f00)) if a + b]
    return {
        "phi": (p11 - px * py) / math.sqrt(spread) if spread else None,
        "odds_ratio": divide(f11 * f00, f10 * f01),
        "yule_q": divide(f11 * f00 - f10 * f01, f11 * f00 + f10 * f01),
        "kappa": divide(Fraction(f11 + f00, n) - by_chance, 1 - by_chance),
        "certainty": divide(confidence - py, 1 - py),
        "added_value": confidence - py,
        "zhang": divide(p11 - px * py, max(p11 * (1 - px), px * (py - p11))),
        "gini": sum(purity) - py**2 - (1 - py) ** 2 if x < n else None,
        "j_measure": sum(information[:2]),
        "mutual_information": sum(information) / entropy if entropy else None,
        "relative_risk": divide(f11 * (n - x), x * f01),
        "laplace": Fraction(f11 + 1, x + 2),
    }


def hyper_lift(f11, x, y, n):
    ways = accumulate(math.comb(x, k) * math.comb(n - x, y - k) for k in range(y + 1))
    every = math.comb(n, y)
    percentile = next(k for k, so_far in enumerate(ways) if 100 * so_far >= 99 * every)
    return oracle.divide(f11, percentile)


def intervals(f11, x, y, n):
    z, cells = NormalDist().inv_cdf(0.975), (f11, x - f11, y - f11, n - x - y + f11)
    p11, p10, p01, p00 = (Fraction(cell, n) for cell in cells)
    px, py = p11 + p10, p11 + p01

    def wilson(share, sign):
        spread = math.sqrt(share * (1 - share) / x + z**2 / (4 * x * x))
        return (share + z**2 / (2 * x) + sign * z * spread) / (1 + z**2 / x)

    lift = p11 / (px * py)
    error = math.sqrt(p11 * (p11**2 * p00 + p10 * p01) / (px * py) ** 3 / n)
    odds = [0.0, math.inf]
    if all(cells):
        margin = z * math.sqrt(sum(1 / cell for cell in cells))
        odds = [math.exp(math.log(p11 * p00 / (p10 * p01)) + each) for each in (-margin, margin)]
    return {
        "confidence_lower": wilson(p11 / px, -1),
        "confidence_upper": wilson(p11 / px, 1),
        "lift_lower": max(lift - z * error, 0.0),
        "lift_upper": max(lift + z * error, wilson(0, 1) / py),
        "odds_ratio_lower": odds[0],
        "odds_ratio_upper": odds[1],
    }


def rarer(f11, x, y, n):
    """The less usual of the further measures. They take no longer for huge counts."""

    def ratio(over, under):
        return over / under if under else math.copysign(math.inf, over) if over else None

    f10, f01, f00 = x - f11, y - f11, n - x - y + f11
    p11, p10, p01, p00, px, py = (Fraction(count, n) for count in (f11, f10, f01, f00, x, y))
    confidence, excess, guess = p11 / px, p11 - px * py, max(py, 1 - py)
    agree, by_chance = p11 + p00, px * py + (1 - px) * (1 - py)
    least = max(px + py - 1, min(p11, Fraction(1, n)))
    room = min(px, py) - px * py if excess > 0 else px * py - max(px + py - 1, 0)
    same, crossed = Decimal(f11 * f00).sqrt(), Decimal(f10 * f01).sqrt()
    smoothed = Fraction(f11 + 1, x + 2) / Fraction(f01 + 1, n - x + 2)
    return {
        "antecedent_support": px,
        "consequent_support": py,
        "confidence_difference": confidence - p01 / (1 - px) if x < n else None,
        "std_lift": ratio(p11 - least, min(px, py) - least),
        "varying_liaison": confidence / py - 1,
        "lerman": math.sqrt(n) * excess / math.sqrt(px * py),
        "implication_index": ratio(p10 - px * (1 - py), math.sqrt(px * (1 - py) / n)),
        "rule_importance": math.log10(smoothed),
        "yule_y": ratio(float(same - crossed), float(same + crossed)),
        "relative_linkage_disequilibrium": ratio(abs(excess), room),
        "goodman_kruskal_lambda": ratio(max(p11, p10) + max(p01, p00) - guess, 1 - guess),
        "collective_strength": ratio(agree * (1 - by_chance), by_chance * (1 - agree)),
        "causal_support": agree,
        "causal_confidence": (confidence + p00 / (1 - py)) / 2 if y < n else None,
        "confirmed_confidence": confidence - p10 / px,
        "sebag": ratio(confidence, 1 - confidence),
        "counterexample": ratio(p11 - p10, p11),
        "least_contradiction": (p11 - p10) / py,
        "ralambondrainy": p10,
        "rule_power_factor": p11 * confidence,
    }
