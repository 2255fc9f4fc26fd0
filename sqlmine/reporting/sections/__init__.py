"""The page's sections, in order. Each module's `sections` yields none where it has no table."""

from sqlmine.reporting.sections import (
    changes,
    network,
    others,
    profile,
    rules,
    runs,
    scatter,
    summary,
)

SECTIONS = [summary, network, scatter, rules, changes, profile, others, runs]
