"""The `explain` verb."""

from sqlmine.baseline.chance import basket_strata
from sqlmine.baseline.lines import Controls
from sqlmine.catalog.publish import Output
from sqlmine.drivers import tables
from sqlmine.drivers.targets import basket_targets
from sqlmine.frequent.finish import finished
from sqlmine.frequent.population import constrain
from sqlmine.inputs.baskets import read_baskets
from sqlmine.options.drivers import ExplainOptions
from sqlmine.verbs.verb import Job, Verb


def _build(job: Job, options: ExplainOptions) -> list[Output]:
    """Read the baskets and their target, find the drivers, and shortlist them."""
    from sqlmine.drivers.find import find_drivers  # It loads numpy.

    work, shared = job.work, options.for_population
    baskets = read_baskets(work, job.source, options, options.carried())
    job.record_reading(baskets)
    population = constrain(work, baskets, shared)
    targets = basket_targets(work, population, options)
    strata = basket_strata(work, population, Controls.of(shared))
    found = find_drivers(work, population, targets, strata, options)
    job.run.min_count = options.min_count
    if targets.row_count:
        tables.remark(work, found, options)
    outputs = tables.outputs(work, population, found, options)
    return [finished(output, population, shared) for output in outputs]


VERB = Verb(
    name="explain",
    summary="Find what raises or lowers a rate or a mean, or accounts for a change in a total.",
    options=ExplainOptions,
    tables=tables.columns,
    build=_build,
)
