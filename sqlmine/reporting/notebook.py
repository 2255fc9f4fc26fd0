"""A result in a notebook: its first rows, and the report's charts."""

from itertools import takewhile
from typing import Any

from sqlmine.catalog.result import Result
from sqlmine.catalog.schema import declared
from sqlmine.catalog.stored import reading
from sqlmine.errors import InputError, SqlmineError, listing
from sqlmine.reporting import charts
from sqlmine.reporting.findings import Findings, lacking, numbers
from sqlmine.reporting.parts import Figure, render, shown, tab
from sqlmine.reporting.sections import network, scatter, summary

_ROWS, _BARS = 10, 20


def as_html(result: Result) -> str | None:
    """None, which has a notebook print the plain text, once the result is closed."""
    kind = _main(result)
    shortlist = declared(kind).get("shortlist", kind)
    try:
        with reading(result) as stored:
            best = Findings(stored).best(
                shortlist if result.run.row_counts.get(shortlist) else kind, _ROWS
            )
    except SqlmineError:
        return None
    return render(
        "result",
        run=result.run,
        tiles=summary.tiles(result.run),
        tab=tab("", best),
        kind=best.table.kind,
    )


def plot(result: Result, chart: str | None) -> Any:
    from plotly.graph_objects import Figure as PlotlyFigure  # type: ignore[import-untyped]

    kind = _main(result)
    modules = {"scatter": scatter, "network": network} if kind == "rules" else {}
    known = [*modules, "bars"]
    if chart not in (None, *known):
        raise InputError(f'This result has no chart "{chart}", only: {listing(known)}.')
    module = modules.get(chart or known[0])
    with reading(result) as stored:
        if missing := lacking(stored.tables[kind], module.NEEDS if module else ["count"]):
            raise InputError(missing)
        if not result.run.row_counts[kind]:
            raise InputError(f"There is nothing to plot: the {kind} table is empty.")
        findings = Findings(stored)
        return PlotlyFigure(module.figure(findings) if module else _bars(findings, kind))


def _bars(findings: Findings, kind: str) -> Figure:
    best = findings.best(kind, _BARS)
    # What names a row is the text that its table shows first, before any number.
    columns, numeric = shown(best), numbers(best.table)
    names = list(takewhile(lambda column: column not in numeric, columns))
    names = list(dict.fromkeys([*best.table.segments, *names])) or columns
    labels = [" · ".join(best.cell(row, name) for name in names) for row in best.rows]
    return charts.bars(labels, [row["count"] for row in best.rows])


def _main(result: Result) -> str:
    """The table named after the verb, or else the first that declares how it is shown."""
    listed = [kind for kind in result.tables if "shown" in declared(kind)]
    return result.run.verb if result.run.verb in result.tables else [*listed, *result.tables][0]
