"""The source's columns: their statistics, and a histogram of each."""

from collections.abc import Iterator

from sqlmine.catalog.schema import declared
from sqlmine.reporting import charts
from sqlmine.reporting.findings import Findings
from sqlmine.reporting.parts import Figure, Section, tab

_MOST_CHARTS = 24


def sections(findings: Findings) -> Iterator[Section]:
    if "profile" not in findings.tables:
        return
    findings.shown.add("profile")
    found = findings.stored.work.run(
        "reporting/rows.histograms", profile=findings.tables["profile"].name
    )
    remarks = [findings.other_run("profile")]
    if len(found) > _MOST_CHARTS:
        remarks.append(f"Showing the first {_MOST_CHARTS} of {len(found):,} histograms.")
    columns = [column for column in declared("profile")["shown"] if column != "histogram"]
    yield Section(
        "profile",
        "Profile",
        "How the rows spread over each column's values, and each column's statistics.",
        remarks=remarks,
        charts=[_histogram(*row) for row in found[:_MOST_CHARTS]],
        tabs=[tab("Profile", findings.best("profile"), columns=columns)],
    )


def _histogram(attribute: str, kind: str, labels: list[str], counts: list[int]) -> Figure:
    """Ranges stand side by side. Names are listed downwards, where they have room."""
    figure = charts.bars(labels, counts, upright=kind in ("interval", "ratio"), width=18)
    title = {"text": f"<b>{charts.text(attribute, 36, 1)}</b>", "x": 0.02, "font": {"size": 14}}
    figure["layout"] |= {
        "height": 260,
        "title": title,
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
    }
    return figure
