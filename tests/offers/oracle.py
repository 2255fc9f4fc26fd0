"""Companions and offers by brute force, from their definitions. Nothing here uses sqlmine."""

import math
from collections import Counter
from fractions import Fraction


def companions(baskets, per_item=10, min_count=1, allowed=lambda item, other: True):
    """{item: {companion: (count, evidence, weight)}}, with all that tie for the last place."""
    baskets = [set(basket) for basket in baskets]
    company = Counter()
    for basket in baskets:
        company.update(dict.fromkeys(basket, len(basket) - 1))
    found = {}
    for item in company:
        own = [basket for basket in baskets if item in basket and len(basket) > 1]
        rows = {}
        for other in set().union(*own) - {item}:
            both = [basket for basket in own if other in basket]
            count = len(both)
            expected = Fraction(company[item] * company[other], company.total() - company[item])
            if count >= max(expected, min_count) and allowed(item, other):
                evidence = count * math.log(count / expected) - (count - expected)
                weight = sum(1 / len(b) for b in both) / (1 + sum(1 / len(b) for b in own))
                rows[other] = count, evidence, weight
        if rows:
            last = sorted(row[1] for row in rows.values())[-per_item:][0]
            found[item] = {other: row for other, row in rows.items() if row[1] > last - 1e-9}
    return found


def best_offers(rules, items, cart, most, fills=lambda item: True):
    """(item, rule_id) in order. `rules` are the rows of NAME_rules, or of NAME_related."""
    are_rules = not rules or "antecedent" in rules[0]
    if not are_rules:
        rules = [r | {"antecedent": [r["item"]], "consequent": [r["related_item"]]} for r in rules]

    def weight(rule):
        return rule["confidence" if are_rules else "weight"]

    def vote(share):
        return round((share * share) * (share * share if are_rules else 1) * 2**40)

    matching = sorted(
        (rule for rule in rules if set(rule["antecedent"]) <= set(cart)),
        key=lambda r: (-weight(r), len(r["consequent"]), -r["lift"], -r["count"], r["rule_id"]),
    )
    offers = []
    for row in items:
        item = row["item"]
        own = [rule for rule in matching if item in rule["consequent"]]
        if item in cart or not (own or fills(item)):
            continue
        voters = {tuple(r["antecedent"]): r for r in reversed(own) if len(r["antecedent"]) == 1}
        voters |= {tuple(r["antecedent"]): r for r in own[:1]}
        votes = vote(row["support"]) + sum(vote(weight(rule)) for rule in voters.values())
        order = (are_rules and not own, -votes, not fills(item), -row["support"], item)
        offers.append((order, item, own[0]["rule_id"] if own else None))
    return [offer[1:] for offer in sorted(offers)[:most]]
