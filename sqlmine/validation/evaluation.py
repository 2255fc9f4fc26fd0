"""Scoring the offers: hide one item of each basket, and see whether it is offered."""

from dataclasses import replace

from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.validation.sample import Sample


def outcomes(work: Workspace, sample: Sample, per_basket: int, seed: int) -> Table:
    """How the offers and the best sellers fared: see `outcomes` in validation/evaluation.sql."""
    from sqlmine.offers import trie  # On first use, as they load numpy.
    from sqlmine.offers.recommend import best_offers

    work.observer.stage("Hiding an item of each basket")
    matched = sample.matched
    hidden = work.table(
        "validation/evaluation.hidden",
        population=sample.population,
        reading=sample.baskets.reading,
        seed=seed,
    )
    # The lines as they were read have no ancestors yet, so a hidden item brings none.
    shown = subquery("validation/evaluation.shown", lines=sample.baskets.lines, hidden=hidden)
    offers = best_offers(work, matched, trie.build(work, matched), shown, per_basket)
    products = replace(matched, nodes=replace(matched.nodes, parents=None))
    return work.table(
        "validation/evaluation.outcomes",
        hidden=hidden,
        sought=products.keyed(hidden),
        shown=matched.keyed(shown),
        offers=offers,
        matched=matched,
        per_basket=per_basket,
    )
