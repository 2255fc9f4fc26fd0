"""A result in a notebook: its first rows, and a Plotly figure."""

from typing import Any

from sqlmine.catalog.display import unit
from sqlmine.catalog.result import Result
from sqlmine.catalog.schema import declared
from sqlmine.catalog.stored import reading
from sqlmine.errors import InputError, SqlmineError, counted, listing
from sqlmine.reporting.html import render
from sqlmine.reporting.plots import PLOTS
from sqlmine.reporting.rows import first_rows

_ROWS = 10


def as_html(result: Result) -> str | None:
    """None, which has a notebook print the plain text, once the result is closed."""
    run, kind = result.run, _main(result)
    try:
        with reading(result) as stored:
            first = first_rows(stored, _shortlist_of(result, kind), _ROWS)
    except SqlmineError:
        return None
    sizes = {unit(run): run.basket_count, "item": run.item_count}
    figures = [counted(size, noun) for noun, size in sizes.items() if size is not None]
    figures += [f"{kind.replace('_', ' ')}: {count:,}" for kind, count in run.row_counts.items()]
    return render("result", run=run, figures=figures, first=first)


def plot(result: Result, chart: str | None) -> Any:
    from plotly.graph_objects import Figure  # type: ignore[import-untyped]

    kind = _main(result)
    known = list(PLOTS) if kind == "rules" else ["bars"]
    if chart not in (None, *known):
        raise InputError(f'This result has no chart "{chart}", only: {listing(known)}.')
    draw, needs, most_rows = PLOTS[chart or known[0]]
    with reading(result) as stored:
        table = stored.tables[kind]
        if absent := [column for column in needs if column not in table.types]:
            raise InputError(
                f"{table.title} was written without {listing(absent)}. "
                "Mine again without `columns`."
            )
        if not result.run.row_counts[kind]:
            raise InputError(f"There is nothing to plot: the {kind} table is empty.")
        drawn = _shortlist_of(result, kind) if chart == "network" else kind
        return Figure(draw(first_rows(stored, drawn, most_rows)))


def _shortlist_of(result: Result, kind: str) -> str:
    """The table itself if it has no shortlist, or an empty one."""
    shortlist: str = declared(kind).get("shortlist", kind)
    return shortlist if result.run.row_counts.get(shortlist) else kind


def _main(result: Result) -> str:
    """The table named after the verb, or else the first that declares how it is shown."""
    listed = [kind for kind in result.tables if "shown" in declared(kind)]
    return result.run.verb if result.run.verb in result.tables else [*listed, *result.tables][0]
