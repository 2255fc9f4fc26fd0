"""The test sample: other baskets, prepared as the mined ones were, and matched to the rules."""

from dataclasses import dataclass, replace

from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import Population, constrain
from sqlmine.frequent.taxonomy import Nodes
from sqlmine.inputs.baskets import Baskets
from sqlmine.offers.matching import Matched, match
from sqlmine.offers.stored import StoredRules
from sqlmine.options.rules import RuleOptions


@dataclass(frozen=True)
class Sample:
    baskets: Baskets  # As they were read.
    population: Population  # With ancestors, by segment, less what is excluded.
    matched: Matched
    codes: Table  # The rules' segment and item, where the baskets have it, with its code and rank.


def prepare_sample(
    work: Workspace, stored: StoredRules, baskets: Baskets, options: RuleOptions
) -> Sample:
    """Of the options, only those apply that change what a basket holds, or its segment."""
    shaping = RuleOptions(
        min_count=1,
        by=options.by,
        exclude=options.exclude,
        # `related` pairs products, and never their categories.
        taxonomy=options.taxonomy if stored.table.kind == "rules" else None,
        encoding=options.encoding,
    )
    population = constrain(work, baskets, shaping)
    vocabulary, lines = population.vocabulary, population.baskets.lines
    item_type = population.baskets.item_type
    nodes = work.table("validation/sample.nodes", vocabulary=vocabulary, item_type=item_type)
    matched = match(work, stored, baskets, Nodes(nodes, item_type, population.parents))
    codes = work.table(
        "validation/sample.codes", matched=matched, vocabulary=vocabulary, lines=lines
    )
    if most := options.max_item_support:
        segments = population.segments
        counts = segments.basket_counts if segments else [baskets.count]
        removed = subquery(
            "validation/sample.too_common",
            lines=lines,
            vocabulary=vocabulary,
            codes=codes,
            ceilings=[int(most * count) for count in counts],
        )
        lines = work.table("validation/sample.without", lines=lines, items=removed)
        population = replace(population, baskets=replace(population.baskets, lines=lines))
    return Sample(baskets, population, matched, codes)
