"""What a section is made of, and the templates in assets/ that lay it out."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jinja2
from markupsafe import Markup

from sqlmine.catalog.schema import declared
from sqlmine.catalog.stored import StoredTable
from sqlmine.engine.templates import declarations
from sqlmine.reporting.findings import BestRows, Row, numbers

Figure = dict[str, Any]  # As Plotly takes it: data and layout.
_HEADINGS = {"rank": "#", "antecedent": "Baskets with", "consequent": "Also hold"}
_loader = jinja2.PackageLoader("sqlmine.reporting", "assets")
_environment = jinja2.Environment(
    loader=_loader,
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
_environment.globals["asset"] = lambda file: Markup(_loader.get_source(_environment, file)[0])


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    lead: str = ""
    remarks: Sequence[str | None] = ()
    tiles: Sequence[tuple[str, str]] = ()  # A figure, and what it is.
    cards: Sequence[dict[str, Any]] = ()
    charts: Sequence[Figure] = ()
    tabs: Sequence[dict[str, Any]] = ()  # One searchable table, showing each of these in turn.
    facts: Sequence[tuple[str, dict[str, str]]] = ()  # Lists of names and values, under headings.


def render(template: str, /, **values: Any) -> str:
    """Whatever enters the template is escaped."""
    return _environment.get_template(f"{template}.html").render(values)


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def shown(best: BestRows) -> list[str]:
    """The declared columns and any totals, or all of a table that lacks some of those."""
    usual, present = declared(best.table.kind).get("shown"), list(best.table.types)
    if usual and set(usual) <= set(present):
        totals = [column for each in declarations("frequent/totals").values() for column in each]
        others = [*declared(best.table.kind).get("also_shown", ()), *totals]
        return [*usual, *(column for column in others if column in numbers(best.table))]
    if "item" in present and all(row["item"] == row.get("label") for row in best.rows):
        return [column for column in present if column != "label"]
    return present


def tab(
    title: str,
    best: BestRows,
    *,
    columns: Sequence[str] = (),
    detail: Callable[[Row], object] | None = None,
) -> dict[str, Any]:
    """A table's rows as assets/table.js takes them: text to show, and numbers to sort by."""
    table, numeric = best.table, numbers(best.table)
    columns = list(dict.fromkeys([*table.segments, *(columns or shown(best))]))
    return {
        "title": title,
        "total": best.total,
        "extent": best.extent,
        "columns": [
            {
                "name": column,
                "heading": _heading(table, column, columns),
                "help": table.comments.get(column, ""),
                "numeric": column in numeric,
            }
            for column in columns
        ],
        "rows": [
            {
                "cells": [best.cell(row, column) for column in columns],
                "keys": [_key(row[column]) if column in numeric else None for column in columns],
                "segment": best.segment(row),
                "detail": detail(row) if detail else None,
            }
            for row in best.rows
        ],
    }


def _heading(table: StoredTable, column: str, columns: Sequence[str]) -> str:
    if column in table.segments:
        return column
    plain = column.removesuffix("_label")
    plain = column if plain in columns else plain
    if table.kind in ("rules", "top_rules", "changes") and plain in _HEADINGS:
        return _HEADINGS[plain]
    return words(plain)


def _key(number: float | None) -> float | None:
    if number is None or math.isnan(number):
        return None
    return max(-sys.float_info.max, min(number, sys.float_info.max))  # JSON has no infinity.
