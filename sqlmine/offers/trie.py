"""The rules as arrays: a prefix tree of their antecedents, whose nodes hold what they offer."""

import numpy as np

from sqlmine.engine import arrays
from sqlmine.engine.arrays import Array
from sqlmine.engine.quoting import name
from sqlmine.engine.workspace import Workspace
from sqlmine.offers import kernels
from sqlmine.offers.kernels import Trie
from sqlmine.offers.matching import Matched


def build(work: Workspace, matched: Matched) -> Trie:
    """The tree of the rules that could decide an offer. On dense data, those are very few."""
    work.observer.stage("Indexing the rules")
    rules, known = matched.rules, matched.known

    def fetch(template: str, **values: object) -> list[Array]:
        return arrays.whole(work.arrow(template, **values))

    by_place = fetch("offers/recommend.places", rules=rules, kind=matched.kind)
    by_key = fetch("offers/recommend.items", known=known, kind=matched.kind)
    place_of = np.empty(rules.row_count, np.int32)
    place_of[by_place[0]] = np.arange(rules.row_count)
    left, right = (
        fetch("offers/recommend.side", rules=rules, known=known, side=name(side))
        for side in ("antecedent", "consequent")
    )
    left[0], right[0] = place_of[left[0]], place_of[right[0]]
    whole = Trie(*_tree(rules.row_count, left, right), *by_place, *by_key)
    can_decide = np.zeros(rules.row_count, np.bool_)
    kernels.mark_deciders(whole, can_decide)
    left, right = ([each[can_decide[side[0]]] for each in side] for side in (left, right))
    return Trie(*_tree(rules.row_count, left, right), *by_place, *by_key)


def _tree(rule_count: int, left: list[Array], right: list[Array]) -> tuple[Array, ...]:
    """The fields of `Trie` by node and by offer. A side has a place, a position and a key."""
    places, positions, keys = left
    node_of = np.zeros(rule_count, np.int64)
    levels = [np.array([-1 << 32])]  # Each node as one number: its parent, then its last key.
    for position in range(1, int(positions.max(initial=0)) + 1):
        here = np.flatnonzero(positions == position)
        level, index = np.unique(node_of[places[here]] << 32 | keys[here], return_inverse=True)
        node_of[places[here]] = sum(map(len, levels)) + index
        levels.append(level)
    nodes = np.concatenate(levels)

    places, _, keys = right
    offers, index = np.unique(node_of[places] << 32 | keys, return_inverse=True)
    best = np.full(len(offers), rule_count, np.int32)
    np.minimum.at(best, index, places)
    parents, numbers = nodes >> 32, np.arange(len(nodes) + 1)
    first_child, first_offer = (np.searchsorted(each, numbers) for each in (parents, offers >> 32))
    return parents, nodes.astype(np.int32), first_child, first_offer, offers.astype(np.int32), best
