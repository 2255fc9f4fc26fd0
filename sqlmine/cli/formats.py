"""Printing rows as a table, as CSV or as JSON."""

import csv
import io
import json
import sys
from collections.abc import Callable
from itertools import chain
from typing import Any

from sqlmine.catalog.display import formatted
from sqlmine.cli.table import print_table
from sqlmine.cli.text import inert
from sqlmine.engine.workspace import Workspace

Columns = dict[str, str]  # Each column's type.
Selection = dict[str, Any]  # table, order and limit.

_HEADINGS = {"rank": "#", "antecedent_label": "antecedent", "consequent_label": "consequent"}


def _printed(text: str) -> str:
    """Text as it will appear, so that its width is known."""
    return inert(text).encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def _table(work: Workspace, columns: Columns, selection: Selection) -> None:
    if rows := work.run("cli/rows", columns=columns, style="plain", **selection):
        print_table(
            [_HEADINGS.get(column, _printed(column)) for column in columns],
            [
                [_printed(formatted(*cell)) for cell in zip(columns, row, strict=True)]
                for row in rows
            ],
            [kind in ("DOUBLE", "BIGINT", "INTEGER") for kind in columns.values()],
        )


def _csv(work: Workspace, columns: Columns, selection: Selection) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # It is data, so no character may be lost.
    writer = csv.writer(sys.stdout, lineterminator="\n")
    header = work.run("catalog/csv.header", columns=columns)
    for rows in chain(
        [header], work.batches("cli/rows", columns=columns, style="csv", **selection)
    ):
        if sys.stdout.isatty():
            rows = [tuple(inert(cell or "") for cell in row) for row in rows]
        writer.writerows(rows)


def _json(work: Workspace, columns: Columns, selection: Selection) -> None:
    """One array. JSON has no infinity, so an infinite measure is the text "Infinity"."""
    opening = "["
    for rows in work.batches("cli/rows", columns=columns, style="json", **selection):
        for (row,) in rows:
            print(opening, json.dumps(json.loads(row, parse_constant=str)), sep="\n", end="")
            opening = ","
    print("[]" if opening == "[" else "\n]")


FORMATS: dict[str, Callable[[Workspace, Columns, Selection], None]] = {
    "table": _table,
    "csv": _csv,
    "json": _json,
}
