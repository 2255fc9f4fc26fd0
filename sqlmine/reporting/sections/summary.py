"""The run in figures, and its first few rules."""

from collections.abc import Iterator

from sqlmine.catalog.display import formatted, unit
from sqlmine.catalog.runlog import Run
from sqlmine.reporting import wording
from sqlmine.reporting.findings import BestRows, Findings, Row, began
from sqlmine.reporting.parts import Section

_CARDS = 3


def sections(findings: Findings) -> Iterator[Section]:
    run, top = findings.run, findings.shortlist
    remarks = []
    last = next(iter(findings.stored.runs), None)
    if last and last.status != "done":
        remarks.append(
            f"The latest run, of {began(last)}, did not finish "
            f"({last.status}). These results are from before it."
        )
    if "itemsets" in findings.tables and not findings.rules:
        remarks.append("There is no rules table under this name, so there are no rule charts.")
    cards = _cards(top) if top else []
    yield Section(
        "summary", "Summary", remarks=remarks, tiles=tiles(run) if run else (), cards=cards
    )


def tiles(run: Run) -> list[tuple[str, str]]:
    names = {"top_rules": "on the shortlist", "itemsets": "frequent itemsets", "profile": "columns"}
    figures = {f"{unit(run)}s": run.basket_count, "items": run.item_count}
    if run.basket_count is None:
        figures["rows read"] = run.rows_read
    for kind, count in run.row_counts.items():
        if kind not in ("items", "changes"):
            figures[names.get(kind, kind.replace("_", " "))] = count
    figures["minimum count"] = run.min_count
    return [(f"{figure:,}", what) for what, figure in figures.items() if figure is not None]


def _cards(top: BestRows) -> list[dict[str, object]]:
    distinct: dict[frozenset[str], Row] = {}  # Segments often share their best rule.
    for rule in top.rows:
        distinct.setdefault(frozenset(wording.sides(rule)), rule)
    return [_card(top, rule) for rule in list(distinct.values())[:_CARDS]]


def _card(top: BestRows, rule: Row) -> dict[str, object]:
    left, right = wording.sides(rule)
    among = wording.population(top).capitalize()
    rates = {f"With {left}": rule["confidence"], among: rule["confidence"] / rule["lift"]}
    return {
        "left": left,
        "right": right,
        "segment": top.segment(rule),
        "sentence": wording.sentence(top, rule),
        "rates": [(whose, rate, formatted("confidence", rate)) for whose, rate in rates.items()],
    }
