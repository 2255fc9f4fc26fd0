"""Validation by brute force, from its definition. Nothing here uses sqlmine."""

import hashlib
from collections import Counter
from fractions import Fraction

from scipy import stats

from tests.offers.oracle import best_offers


def draw(*parts):
    text = "/".join(str(part) for part in parts if part is not None)
    return int.from_bytes(hashlib.md5(text.encode()).digest(), "little")


def sides(rule):
    if "antecedent" in rule:
        return rule["antecedent"], rule["consequent"]
    return [rule["item"]], [rule["related_item"]]


def _figures(shop, left, right):
    """A rule's columns, and the p-value of its weakest test. That is None if it has none."""
    n = len(shop.baskets)
    x, y, count = (
        sum(set(items) <= set(basket) for basket in shop.baskets)
        for items in (left, right, left + right)
    )
    row = {"antecedent_count": x, "count": count, "confidence": Fraction(count, x) if x else None}
    if not (x and y):
        untested = ("lift", "baseline_count", "adjusted_lift", "p_value", "baseline_p_value")
        return row | dict.fromkeys(untested), None
    row |= {"lift": Fraction(n * count, x * y), "p_value": stats.hypergeom.sf(count - 1, n, y, x)}
    row |= shop.columns(left, right, row | {"f11": count})
    scores = [min(shop.test(left, right, set(left) - {item})[1:]) for item in left]
    by_items = stats.norm.sf(min(scores)) if len(left) > 1 else 0
    return row, max(row["p_value"], row["baseline_p_value"], by_items)


def validation(rules, shop_of, level=0.05):
    """Each rule's columns, by rule_id. `shop_of(rule)` is the `Shop` of its segment."""
    found = {rule["rule_id"]: _figures(shop_of(rule), *sides(rule)) for rule in rules}
    failing = sorted((p, rule_id) for rule_id, (_, p) in found.items() if p is not None)
    holding = set()
    while failing and failing[0][0] <= level / len(failing):
        holding.add(failing.pop(0)[1])
    for rule_id, (row, p) in found.items():
        row["holds"] = rule_id in holding
        if row["holds"] or p is None:
            row["verdict"] = "holds" if row["holds"] else "unseen"
        elif max(row["p_value"], row["baseline_p_value"]) <= level:
            row["verdict"] = "unsure" if p <= level else "padded"
        else:
            row["verdict"] = "chance"
    return {rule_id: row for rule_id, (row, _) in found.items()}


def evaluation(rules, items, baskets, most=5, seed=0, ancestors=lambda item: ()):
    """The rows of one segment. `baskets` has each basket's products, by the tuple of its key."""
    most, totals = min(most, max(len(items), 1)), Counter()

    def is_product(item):
        return "=" not in str(item)

    rules = [rule for rule in rules if all(map(is_product, sides(rule)[1]))]
    sellers = sorted(items, key=lambda row: (-row["support"], row["item"]))
    baskets = {key: set(basket) for key, basket in baskets.items() if len(set(basket)) > 1}
    for key, basket in baskets.items():
        hidden = min(basket, key=lambda item, key=key: draw(seed, *key, item))
        cart = basket - {hidden}
        cart |= {ancestor for item in cart for ancestor in ancestors(item)}
        offers = best_offers(rules, items, cart, most, is_product)
        best = [r["item"] for r in sellers if is_product(r["item"]) and r["item"] not in cart]
        for k in range(1, most + 1):
            totals[k, "hit_rate"] += hidden in [item for item, _ in offers[:k]]
            totals[k, "best_seller_hit_rate"] += hidden in best[:k]
            totals[k, "served"] += sum(rule is not None for _, rule in offers) >= k
            totals[k, "best_seller_served"] += len(best) >= k
    return [
        {"k": k, "basket_count": len(baskets)}
        | {column: Fraction(n, len(baskets)) for (its, column), n in totals.items() if its == k}
        for k in range(1, most + 1)
        if baskets
    ]
