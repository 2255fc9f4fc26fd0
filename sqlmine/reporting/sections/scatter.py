"""Support against confidence, coloured by lift."""

import math
from collections.abc import Iterator

from sqlmine.reporting import charts
from sqlmine.reporting.findings import Findings, lacking
from sqlmine.reporting.parts import Figure, Section
from sqlmine.reporting.wording import identity, population

NEEDS = ("support", "confidence", "lift")
_TITLE = "Support and confidence"


def sections(findings: Findings) -> Iterator[Section]:
    rules = findings.rules
    if not rules or not rules.rows:
        return
    if missing := lacking(rules.table, NEEDS):
        yield Section("scatter", _TITLE, remarks=[missing])
        return
    lead = (
        "Each dot is a rule: further right it covers more baskets, higher up it holds more often, "
        "and darker it is further beyond chance. Click one to see it in the table."
    )
    if findings.shortlist:
        lead += " The large dots are the shortlist."
    yield Section("scatter", _TITLE, lead, remarks=[rules.extent], charts=[figure(findings)])


def figure(findings: Findings) -> Figure:
    assert findings.rules
    rules = findings.charted[::-1]  # The best are drawn last, on top.
    supports, lifts = ([rule[column] for rule in rules] for column in ("support", "lift"))
    lift_ticks = charts.round_numbers(min(lifts), max(lifts))
    support_ticks = charts.round_numbers(min(supports), max(supports))
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": supports,
        "y": [rule["confidence"] for rule in rules],
        "customdata": [identity(findings.rules, rule) for rule in rules],
        "hovertext": [charts.hover(findings.rules, rule) for rule in rules],
        "hoverinfo": "text",
        "marker": {
            "size": [13 if "rank" in rule else 7 for rule in rules],
            "opacity": [1 if "rank" in rule else 0.65 for rule in rules],
            "line": {"color": "white", "width": [1.5 if "rank" in rule else 0 for rule in rules]},
            "color": [math.log10(lift) for lift in lifts],
            "colorscale": charts.LIFT_COLOURS,
            "colorbar": {
                "title": {"text": "Lift"},
                "tickvals": [math.log10(tick) for tick in lift_ticks],
                "ticktext": [f"{float(f'{tick:.3g}'):,g}" for tick in lift_ticks],
                "thickness": 12,
                "outlinewidth": 0,
            },
        },
    }
    xaxis = charts.axis(
        f"Support: the share of {population(findings.rules)} that hold both sides",
        type="log",
        tickvals=support_ticks,
        ticktext=[f"{float(f'{100 * tick:.3g}'):g}%" for tick in support_ticks],
    )
    yaxis = charts.axis("Confidence: how often the rule holds", tickformat=".0%", range=[0, 1.04])
    return charts.figure([trace], 460, xaxis=xaxis, yaxis=yaxis)
