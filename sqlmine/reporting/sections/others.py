"""A searchable table for each result table that no other section has shown."""

from collections.abc import Iterator

from sqlmine.catalog.schema import declared
from sqlmine.reporting.findings import Findings
from sqlmine.reporting.parts import Section, tab, words


def sections(findings: Findings) -> Iterator[Section]:
    # Patterns first. A table that declares no columns to show is there to be looked up.
    for kind in sorted(findings.tables, key=lambda kind: "shown" not in declared(kind)):
        if kind in findings.shown or "view_of" in declared(kind):
            continue
        best = findings.best(kind)
        yield Section(
            kind,
            words(kind),
            declared(kind)["comment"],
            remarks=[findings.other_run(kind), None if best.rows else "This table is empty."],
            tabs=[tab(words(kind), best)] if best.rows else [],
        )
