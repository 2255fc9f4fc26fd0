"""The rules as arrays: a prefix tree of their antecedents, whose nodes hold what they offer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.engine import arrays
from sqlmine.engine.quoting import name
from sqlmine.engine.workspace import Workspace
from sqlmine.offers.matching import Matched

Array = NDArray[Any]


class Trie(NamedTuple):
    """Node 0 is the empty antecedent. A rule's place is its position among all, the best first."""

    # By node. Its children, in order of key, and its offers end where the next node's start.
    last_key: Array
    first_child: Array
    first_offer: Array
    # By offer: one for each antecedent and item, from the best rule that has both.
    offered_key: Array
    offered_place: Array
    # By place.
    rule: Array
    vote: Array
    antecedent_size: Array
    # By key.
    segment: Array
    own_vote: Array  # Its vote as a best seller.
    may_fill: Array


def build(work: Workspace, matched: Matched) -> Trie:
    def fetch(template: str, **values: object) -> list[Array]:
        return arrays.whole(work.arrow(template, **values))

    rules, known = matched.rules, matched.known
    by_place = fetch("offers/recommend.places", rules=rules)
    by_key = fetch("offers/recommend.items", known=known)
    members = fetch("offers/recommend.side", rules=rules, known=known, side=name("antecedent"))
    node_of, parents, last_key = _nodes(rules.row_count, *members)
    del members
    offering, _, keys = fetch(
        "offers/recommend.side", rules=rules, known=known, side=name("consequent")
    )
    place_of = np.empty(rules.row_count, np.int32)
    place_of[by_place[0]] = np.arange(rules.row_count)
    offers, offer_of = np.unique(node_of[offering] << 32 | keys, return_inverse=True)
    places = np.full(len(offers), rules.row_count, np.int32)
    np.minimum.at(places, offer_of, place_of[offering])
    nodes = np.arange(len(last_key) + 1)
    first_child, first_offer = np.searchsorted(parents, nodes), np.searchsorted(offers >> 32, nodes)
    return Trie(
        last_key, first_child, first_offer, offers.astype(np.int32), places, *by_place, *by_key
    )


def _nodes(count: int, rules: Array, positions: Array, keys: Array) -> tuple[Array, Array, Array]:
    """Each rule's node, and each node's parent and last key. A level adds an item to each rule."""
    node_of = np.zeros(count, np.int64)
    levels = [np.array([-1 << 32])]
    for position in range(1, int(positions.max(initial=0)) + 1):
        here = positions == position
        edges, edge_of = np.unique(node_of[rules[here]] << 32 | keys[here], return_inverse=True)
        node_of[rules[here]] = sum(map(len, levels)) + edge_of
        levels.append(edges)
    edges = np.concatenate(levels)
    return node_of, edges >> 32, edges.astype(np.int32)
