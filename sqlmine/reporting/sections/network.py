"""The item network: an arrow for each of the best rules."""

import math
from collections.abc import Iterator
from typing import Any

from sqlmine.errors import counted
from sqlmine.reporting import charts, layout
from sqlmine.reporting.findings import Findings, Row, lacking
from sqlmine.reporting.parts import Figure, Section
from sqlmine.reporting.wording import SIDES, identity, sides

NEEDS = (*SIDES, "support", "confidence", "lift")
_TITLE = "What goes together"
_MOST_NODES, _MOST_ARROWS = 44, 70
_STRONG_LIFT = 3
_COLOURS = ("#0f766e", "#2563a8", "#c2571a", "#7b3fa0", "#4d7c0f", "#b83260", "#a07a12")


def sections(findings: Findings) -> Iterator[Section]:
    rules = findings.rules
    if not rules or not rules.rows:
        return
    if missing := lacking(rules.table, NEEDS):
        yield Section("network", _TITLE, remarks=[missing])
        return
    lead = (
        f"The best {counted(len(_chosen(findings)), 'link')}. An arrow runs from what is in a "
        "basket to what tends to come with it. A thicker arrow holds more often, and a larger dot "
        "is in more baskets."
    )
    if rules.table.segments:
        lead += " Each link is drawn from the segment where it ranks best."
    yield Section("network", _TITLE, lead, charts=[figure(findings)])


def _chosen(findings: Findings) -> dict[tuple[str, str], Row]:
    """A rule for each link, between single items if there are such: shortlisted, or strong."""
    pairs = [rule for rule in findings.charted if rule.get("size") == 2] or findings.charted
    lift = "adjusted_lift" if pairs and "adjusted_lift" in pairs[0] else "lift"
    strong = [rule for rule in pairs if "rank" in rule or rule[lift] >= _STRONG_LIFT]
    if findings.shortlist:
        strong.sort(key=lambda rule: -rule["leverage"])
    chosen: dict[tuple[str, str], Row] = {}
    nodes: set[str] = set()
    for rule in strong or pairs:
        left, right = sides(rule)
        fits = len(nodes | {left, right}) <= _MOST_NODES and len(chosen) < _MOST_ARROWS
        if fits and (right, left) not in chosen:
            chosen.setdefault((left, right), rule)
            nodes |= {left, right}
    return chosen


def figure(findings: Findings) -> Figure:
    assert findings.rules
    chosen = _chosen(findings)
    places, height = layout.place(list(chosen))
    shares = {}
    for (left, right), rule in chosen.items():
        shares[left] = rule["support"] / rule["confidence"]
        shares[right] = rule["confidence"] / rule["lift"]
    sizes = {
        node: 9 + 15 * math.sqrt(share / max(shares.values())) for node, share in shares.items()
    }
    arrows = [_arrow(places[a], places[b], sizes[b], rule) for (a, b), rule in chosen.items()]
    middles = {  # Lines take no hover, so an unseen dot on each one does.
        "type": "scatter",
        "mode": "markers",
        "x": [sum(arrow["x"]) / 2 for arrow in arrows],
        "y": [sum(arrow["y"]) / 2 for arrow in arrows],
        "marker": {"size": 22, "opacity": 0},
        "customdata": [identity(findings.rules, rule) for rule in chosen.values()],
        "hovertext": [charts.hover(findings.rules, rule) for rule in chosen.values()],
        "hoverinfo": "text",
    }
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [place.x for place in places.values()],
        "y": [place.y for place in places.values()],
        "text": [charts.text(node, 18, 2) for node in places],
        "hovertext": [charts.text(node) for node in places],
        "hoverinfo": "text",
        "textposition": [f"{'top' if p.is_on_top else 'bottom'} center" for p in places.values()],
        "textfont": {"color": charts.INK, "size": 12, "shadow": ", ".join(["0 0 3px white"] * 4)},
        "cliponaxis": False,
        "marker": {
            "size": [sizes[node] for node in places],
            "color": [_colour(place) for place in places.values()],
            "opacity": 1,
        },
    }
    xaxis, yaxis = ({"visible": False, "range": r} for r in ([0, layout.WIDTH], [height, 0]))
    return charts.figure([*arrows, middles, nodes], height + 40, xaxis=xaxis, yaxis=yaxis)


def _colour(place: layout.Place) -> str:
    return _COLOURS[place.group % len(_COLOURS)]


def _arrow(start: layout.Place, end: layout.Place, end_size: float, rule: Row) -> dict[str, Any]:
    width = 0.6 + 3 * rule["confidence"]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": [start.x, end.x],
        "y": [start.y, end.y],
        "hoverinfo": "skip",
        "opacity": 0.45,
        "line": {"color": _colour(start), "width": width},
        "marker": {
            "symbol": "arrow",
            "angleref": "previous",
            "size": [0, 8 + 1.5 * width],
            "standoff": end_size / 2,
            "opacity": 1,
            "line": {"width": 0},
        },
    }
