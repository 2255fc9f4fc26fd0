"""The look that the charts share. They are plain data, which the page and a notebook both draw."""

import html
import math
import textwrap
from collections.abc import Iterable
from typing import Any

from sqlmine.reporting.findings import BestRows, Row
from sqlmine.reporting.parts import Figure
from sqlmine.reporting.wording import sentence

INK, MUTED, LINE, ACCENT = "#1c2733", "#5d6b7a", "#e6eaee", "#0f766e"
LIFT_COLOURS = [[0, "#b9c4ce"], [0.35, "#4fb3a5"], [0.7, "#2563a8"], [1, "#5b1f86"]]
_FONT = "-apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"


def text(words: str, width: int = 60, lines: int = 8) -> str:
    """Users' text for Plotly, which would read tags in it, and formulas between dollar signs."""
    wrapped = textwrap.wrap(words, width)
    if len(wrapped) > lines:
        wrapped[lines - 1 :] = [f"{wrapped[lines - 1]}…"]
    return "<br>".join(html.escape(line, quote=False).replace("$", "&#36;") for line in wrapped)


def hover(rules: BestRows, rule: Row) -> str:
    return "<br>".join(map(text, filter(None, [rules.segment(rule), sentence(rules, rule)])))


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    plain = {"gridcolor": LINE, "zeroline": False, "automargin": True, "ticklabelstandoff": 4}
    return {"title": {"text": title, "standoff": 12}, **plain, **settings}


def figure(traces: Iterable[dict[str, Any]], height: int, **layout: Any) -> Figure:
    common = {
        "height": height,
        "font": {"family": _FONT, "size": 13, "color": MUTED},
        "margin": {"l": 10, "r": 10, "t": 24, "b": 10},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": INK,
            "bordercolor": INK,
            "font": {"color": "white"},
            "align": "left",
        },
    }
    return {"data": list(traces), "layout": common | layout}


def round_numbers(low: float, high: float) -> list[float]:
    """Ticks for a logarithmic scale."""
    steps = (1,) if high > 1000 * low else (1, 2, 5) if high > 5 * low else (1, 1.5, 2, 3, 5, 7)
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    ticks = [tick for p in powers for step in steps if low <= (tick := step * 10.0**p) <= high]
    return ticks if len(ticks) > 1 else sorted({low, high})


def bars(labels: list[str], counts: list[int], *, upright: bool = False, width: int = 50) -> Figure:
    """A bar for each count, from the top or, if upright, from the left."""
    places = list(range(len(counts)))
    along, across = ("x", "y") if upright else ("y", "x")
    trace = {
        "type": "bar",
        "orientation": "v" if upright else "h",
        along: places,
        across: counts,
        "hovertext": [
            f"{text(name)}: {count:,}" for name, count in zip(labels, counts, strict=True)
        ],
        "hoverinfo": "text",
        "marker": {"color": ACCENT},
    }
    step = math.ceil(len(places) / 5) if upright else 1
    names = axis(
        tickvals=places[::step],
        ticktext=[text(label, width, 1) for label in labels[::step]],
        tickfont={"size": 11},
        autorange=upright or "reversed",
        showgrid=False,
    )
    axes = {f"{along}axis": names, f"{across}axis": axis()}
    return figure([trace], 100 + 24 * len(places), bargap=0.1, **axes)
