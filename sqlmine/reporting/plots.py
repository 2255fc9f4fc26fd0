"""The figures of `Result.plot`, as the plain data that Plotly takes."""

import html
import math
import textwrap
from itertools import takewhile
from typing import Any

from sqlmine.reporting.rows import FirstRows, Row

Figure = dict[str, Any]
_SIDES = ("antecedent_label", "consequent_label")
_COLOUR = "#0f766e"


def _scatter(first: FirstRows) -> Figure:
    x, y, lifts = ([row[c] for row in first.rows] for c in ("support", "confidence", "lift"))
    marker = {"color": lifts, "colorscale": "Tealgrn", "colorbar": {"title": {"text": "Lift"}}}
    hover = [_hover(first, row) for row in first.rows]
    return _figure(
        [{"mode": "markers", "x": x, "y": y, "marker": marker, "hovertext": hover}],
        title={"text": f"The first {len(x):,} of {first.total:,} rules, by leverage"},
        xaxis={"title": {"text": "Support"}, "type": "log"},
        yaxis={"title": {"text": "Confidence"}, "tickformat": ".0%"},
    )


def _network(first: FirstRows) -> Figure:
    """The rules' sides on a ring, where those that are linked stand together."""
    links = [(row[_SIDES[0]], row[_SIDES[1]]) for row in first.rows]
    groups: list[list[str]] = []
    for link in links:
        joined = [group for group in groups if not set(link).isdisjoint(group)]
        nodes = dict.fromkeys([*(node for group in joined for node in group), *link])
        groups = [*(group for group in groups if group not in joined), list(nodes)]
    ring = [node for group in groups for node in group]
    x = {node: math.cos(math.tau * at / len(ring)) for at, node in enumerate(ring)}
    y = {node: math.sin(math.tau * at / len(ring)) for at, node in enumerate(ring)}
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 12], "standoff": 5}
    arrows = [
        {
            "x": [x[start], x[end]],
            "y": [y[start], y[end]],
            "line": {"color": _COLOUR, "width": 0.6 + 3 * row["confidence"]},
            "marker": head,
            "hovertext": _hover(first, row),
        }
        for (start, end), row in zip(links, first.rows, strict=True)
    ]
    names = {
        "mode": "markers+text",
        "x": list(x.values()),
        "y": list(y.values()),
        "text": [_text(node) for node in ring],
        "textposition": [f"middle {'right' if x[node] > 0 else 'left'}" for node in ring],
        "marker": {"color": _COLOUR, "size": 10},
        "cliponaxis": False,
    }
    hidden = {"visible": False}
    return _figure([*arrows, names], height=800, xaxis=hidden | {"range": [-2, 2]}, yaxis=hidden)


def _bars(first: FirstRows) -> Figure:
    """What names a row is the text that its table shows first, before any number."""
    names = list(takewhile(lambda column: column not in first.numbers, first.columns))
    labels = [" · ".join(first.cell(row, c) for c in names or first.columns) for row in first.rows]
    places, counts = list(range(len(labels))), [row["count"] for row in first.rows]
    bars = {"type": "bar", "orientation": "h", "x": counts, "y": places, "hovertext": counts}
    ticks = {"tickvals": places, "ticktext": list(map(_text, labels)), "autorange": "reversed"}
    return _figure([bars | {"marker": {"color": _COLOUR}}], yaxis=ticks)


def _figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    data = [trace | {"hoverinfo": "text"} for trace in traces]
    return {"data": data, "layout": {"template": "plotly_white", "showlegend": False, **layout}}


def _hover(first: FirstRows, row: Row) -> str:
    return "<br>".join(_text(f"{column}: {first.cell(row, column)}") for column in first.columns)


def _text(words: str) -> str:
    """Users' text for Plotly, which would read tags in it, and formulas between dollar signs."""
    lines = textwrap.wrap(words, 50)
    return "<br>".join(html.escape(line, quote=False).replace("$", "&#36;") for line in lines)


# Each chart's function, the columns that it needs, and the most rows that it draws.
PLOTS = {
    "scatter": (_scatter, ("support", "confidence", "lift"), 2000),
    "network": (_network, (*_SIDES, "confidence"), 30),
    "bars": (_bars, ("count",), 20),
}
