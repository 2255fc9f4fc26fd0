"""Scoring the offers: hide one item of each basket, and see whether it is offered."""

from dataclasses import replace

from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.offers.matching import Matched
from sqlmine.validation.sample import Sample


def outcomes(work: Workspace, sample: Sample, per_basket: int, seed: int) -> Table:
    """How the offers and the best sellers fared: see `outcomes` in validation/evaluation.sql."""
    from sqlmine.offers.recommend import best_offers  # On first use, as it loads numpy.

    work.observer.stage("Hiding an item of each basket")
    matched, read = sample.matched, sample.baskets
    hidden = work.table(
        "validation/evaluation.hidden",
        population=sample.population,
        reading=read.reading,
        seed=seed,
    )
    # The lines as they were read have no ancestors yet, so a hidden item brings none.
    shown = subquery("validation/evaluation.shown", lines=read.lines, hidden=hidden)

    def tried(method: Matched) -> Table:
        offers = best_offers(work, method, shown, per_basket)
        sought = replace(method, nodes=replace(method.nodes, parents=None)).keyed(hidden)
        found = work.table("validation/evaluation.found", offers=offers, sought=sought)
        work.release(offers)
        return found

    best_sellers = replace(
        matched,
        rules=work.table("validation/evaluation.no_rules", rules=matched.rules),
        known=work.table("validation/evaluation.best_sellers", matched=matched),
    )
    if parents := sample.population.parents:
        rules = work.table("validation/evaluation.of_products", matched=matched, parents=parents)
        matched = replace(matched, rules=rules)
    tables = {"hidden": hidden, "by_rules": tried(matched), "by_sales": tried(best_sellers)}
    fared = work.table("validation/evaluation.outcomes", **tables)
    work.release(*tables.values())
    return fared
