"""The loops that choose a cart's offers and an item's companions. Each keeps the best few."""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import (
    Bools,
    FloatRows,
    Floats,
    Int32Rows,
    Int32s,
    Int64Rows,
    Int64s,
    UInt8s,
    allocating,
    helper,
    kernel,
    prefetch,
)

_RULES_FIRST = float(1 << 52)  # Above any sum of votes, and still exact when added to one.
_WHOLE_BASKET = 1 << 34  # Shares of a basket are whole numbers, so that their order cannot matter.


class Trie(NamedTuple):
    """Node 0 is the empty antecedent. A rule's place is its position among all, the best first."""

    # By node, shortest first. Its children and its offers, each in order of key, end where the
    # next node's start.
    parent: Int64s
    last_key: Int32s
    first_child: Int64s
    first_offer: Int64s
    # By offer: one for each antecedent and item, from the best rule that has both.
    offered_key: Int32s
    offered_place: Int32s
    # By place.
    rule: Int32s
    vote: Int64s
    antecedent_size: Int32s
    # By key.
    segment: Int32s
    own_vote: Int64s  # Its vote as a best seller.
    may_fill: UInt8s


class Shop(NamedTuple):
    """Baskets from both sides. An item's company is the number of other items in its baskets."""

    lines: Int32s  # The items of each basket in turn, by rank.
    basket_starts: Int64s
    covers: Int32s  # The baskets of each item in turn.
    # By rank.
    cover_starts: Int64s
    company: Floats
    others_company: Floats  # That of all the other items of its segment.
    classes: Int32s  # Under `across`, or -1.
    may_lead: Bools
    may_follow: Bools
    is_included: Bools


@helper
def _keep_best(keys: Array, scores: Array, key: int, score: float) -> None:
    """Put a key among the best so far, if it belongs there. Free slots have a score of -1."""
    slot = len(keys)
    while slot and (score, -key) > (scores[slot - 1], -keys[slot - 1]):
        if slot < len(keys):
            keys[slot], scores[slot] = keys[slot - 1], scores[slot - 1]
        slot -= 1
    if slot < len(keys):
        keys[slot], scores[slot] = key, score


@helper
def _lower_bound(values: Array, low: int, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < value else (low, middle)
    return low


@helper
def _find(values: Array, starts: Array, node: int, key: int) -> int:
    """Where a key is among a node's children or offers. -1 if it is not, or if the node is."""
    if node < 0:
        return -1
    at = _lower_bound(values, starts[node], starts[node + 1], key)
    return at if at < starts[node + 1] and values[at] == key else -1


@kernel
@allocating
def mark_deciders(trie: Trie, can_decide: Bools) -> None:
    """Mark, by place, the rules with an offer that no part of their antecedent makes better."""
    best = trie.offered_place.copy()  # With the offers of the antecedent's parts.
    path = np.zeros(256, np.int32)
    for node in range(1, len(trie.parent)):
        first, end = trie.first_offer[node], trie.first_offer[node + 1]
        size, part = 0, node
        while part and first < end:
            # The antecedent without this part's last item: the part's parent, then the rest.
            path[size], smaller = trie.last_key[part], trie.parent[part]
            for key in path[:size][::-1]:
                smaller = _find(trie.last_key, trie.first_child, smaller, key)
            for each in range(first, end):
                same = _find(trie.offered_key, trie.first_offer, smaller, trie.offered_key[each])
                best[each] = min(best[each], best[same if same >= 0 else each])
            size, part = size + 1, trie.parent[part]
        for each in range(first, end):
            can_decide[best[each]] = True


@helper
def _antecedents_in(trie: Trie, cart: Array, is_held: Array, found: Array) -> int:
    """List the nodes whose every item is in the cart, after the root. Returns their number."""
    visited, count = 0, 1
    while visited < count:
        low, high = trie.first_child[found[visited]], trie.first_child[found[visited] + 1]
        visited += 1
        if high - low < 16 * len(cart):
            for child in range(low, high):
                found[count] = child
                count += is_held[trie.last_key[child]]
        else:
            for key in cart:
                low = _lower_bound(trie.last_key, low, high, key)
                if low < high and trie.last_key[low] == key:
                    found[count] = low
                    count, low = count + 1, low + 1
    return count


@kernel
@allocating
def offer(
    trie: Trie,
    lines: Int32s,
    starts: Int64s,
    rules_first: bool,
    keys: Int32Rows,
    rules: Int64Rows,
    votes: FloatRows,
) -> None:
    """Fill a row of `keys`, `rules` and `votes` for each cart, with its offers by falling votes.

    A cart is lines[starts[row]:starts[row + 1]]: see `cart_lines` in offers/recommend.sql.
    An item has its own vote, that of each one-item rule, and that of its best rule if it is longer.
    """
    item_count, no_rule = len(trie.segment), len(trie.rule)
    is_held, total = np.zeros(item_count, np.uint8), np.zeros(item_count, np.int64)
    best, offered = np.full(item_count, no_rule, np.int32), np.zeros(item_count, np.int32)
    found = np.zeros(len(trie.last_key) + 1, np.int32)
    for row in range(len(keys)):
        segment, cart = -1 - lines[starts[row]], lines[starts[row] + 1 : starts[row + 1]]
        for key in cart:
            is_held[key], best[key] = 1, -1
        offered_count = 0
        for node in found[: _antecedents_in(trie, cart, is_held, found)]:
            is_one_item = node < trie.first_child[1]
            for each in range(trie.first_offer[node], trie.first_offer[node + 1]):
                key, place = trie.offered_key[each], trie.offered_place[each]
                if best[key] == no_rule:
                    offered[offered_count] = key
                    offered_count += 1
                best[key] = min(best[key], place)
                if is_one_item:
                    total[key] += trie.vote[place]
        for key in offered[:offered_count]:
            longer = trie.vote[best[key]] if trie.antecedent_size[best[key]] > 1 else 0
            score = trie.own_vote[key] + total[key] + longer + rules_first * _RULES_FIRST
            _keep_best(keys[row], votes[row], key, score)
        _add_best_sellers(trie, segment, best, keys[row], votes[row])
        for slot, key in enumerate(keys[row]):
            if key >= 0 and best[key] != no_rule:
                rules[row, slot] = trie.rule[best[key]]
                votes[row, slot] -= rules_first * _RULES_FIRST
        for touched in (cart, offered[:offered_count]):
            for key in touched:
                is_held[key], total[key], best[key] = 0, 0, no_rule


@helper
def _add_best_sellers(trie: Trie, segment: int, best: Array, keys: Array, votes: Array) -> None:
    """Let the segment's best sellers compete, unless they are held or a rule offers them."""
    end = len(trie.segment)
    for key in range(_lower_bound(trie.segment, 0, end, segment), end):
        if trie.segment[key] != segment or not trie.may_fill[key] or trie.own_vote[key] < votes[-1]:
            return
        if best[key] == len(trie.rule):
            _keep_best(keys, votes, key, trie.own_vote[key])
            if keys[-1] == key:
                return


@kernel
def fill_covers(
    lines: Int32s, starts: Int64s, cursors: Int64s, covers: Int32s, company: Floats
) -> None:
    """List each item's baskets from its cursor on, and add up its company."""
    for basket in range(len(starts) - 1):
        for item in lines[starts[basket] : starts[basket + 1]]:
            covers[cursors[item]] = basket
            cursors[item] += 1
            company[item] += starts[basket + 1] - starts[basket] - 1


@kernel
@allocating
def companions(
    shop: Shop,
    items: Int64s,
    min_count: int,
    ranks: Int32Rows,
    evidence: FloatRows,
    counts: Int64Rows,
    weights: FloatRows,
) -> None:
    """Fill a row of the last four arrays for each of `items`."""
    together, shares = np.zeros((2, len(shop.company)), np.int64)
    met = np.zeros(len(shop.company) + 1, np.int32)
    for row, item in enumerate(items):
        met_count = 0
        cover = shop.covers[shop.cover_starts[item] : shop.cover_starts[item + 1]]
        for place, basket in enumerate(cover):
            prefetch(shop.basket_starts, cover[min(place + 16, len(cover) - 1)])
            prefetch(shop.lines, shop.basket_starts[cover[min(place + 8, len(cover) - 1)]])
            first, end = shop.basket_starts[basket], shop.basket_starts[basket + 1]
            share = _WHOLE_BASKET // (end - first) if end - first > 1 else 0
            for other in shop.lines[first:end]:
                met[met_count] = other
                met_count += together[other] == 0
                together[other] += 1
                shares[other] += share
        for other in met[:met_count]:
            count = together[other]
            if other != item and count >= min_count and _may_pair(shop, item, other):
                expected = shop.company[item] * shop.company[other] / shop.others_company[item]
                if count >= expected:
                    score = max(count * math.log(count / expected) - (count - expected), 0.0)
                    _keep_best(ranks[row], evidence[row], other, score)
        for slot, other in enumerate(ranks[row]):
            if other >= 0:
                counts[row, slot] = together[other]
                weights[row, slot] = shares[other] / (shares[item] + _WHOLE_BASKET)
        for other in met[:met_count]:
            together[other], shares[other] = 0, 0


@helper
def _may_pair(shop: Shop, item: int, other: int) -> bool:
    return bool(
        shop.may_follow[other]
        and (shop.is_included[item] or shop.is_included[other])
        and (shop.classes[item] < 0 or shop.classes[item] != shop.classes[other])
    )
