"""Counting, in this run's baskets, the sets of rules that only the run before had."""

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.population import Population


def recount(work: Workspace, population: Population, sets: Table, missing_is_unsold: bool) -> Sql:
    """See `Recount` in catalog/changes.py. The sets' items need not be frequent."""
    work.observer.stage("Counting the dropped rules")
    baskets = population.baskets
    keyed = work.table(
        "association/recount.keyed", sets=sets, items=baskets.items, segments=population.segments
    )
    stocked = work.table("association/recount.stocked", keyed=keyed)
    lines = subquery("association/recount.lines", lines=baskets.lines, sets=stocked)
    words = baskets.executor.table(work, "frequent/cover.bitmaps", lines=lines)
    return subquery(
        "association/recount.counts",
        keyed=keyed,
        counts=baskets.executor.tally(
            work, "engine/tables.select", relation=cover.counts(stocked, words)
        ),
        scale=baskets.scale and float(baskets.scale),
        missing_is_unsold=missing_is_unsold,
    )
