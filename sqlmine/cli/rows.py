"""Printing a result's rows: which of them, and as a table, as CSV or as JSON."""

import csv
import io
import json
import sys
from collections.abc import Collection, Iterable
from itertools import chain

import click

from sqlmine.catalog.display import formatted
from sqlmine.catalog.result import Result
from sqlmine.catalog.schema import declared, leading_columns, sort_keys
from sqlmine.cli.messages import inert, say
from sqlmine.cli.table import print_table
from sqlmine.engine.templates import declarations
from sqlmine.engine.workspace import Row, Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.options.warehouse import WarehouseOptions

PARAMETERS = [
    click.Option(
        ["--limit"],
        type=click.IntRange(0, 10**18),
        metavar="N",
        default=20,
        help="The rows to print; 0 for all. Default: 20.",
    ),
    click.Option(
        ["--format"],
        type=click.Choice(["table", "csv", "json"], case_sensitive=False),
        default="table",
        help="How to print them. csv and json hold every column. Default: table.",
    ),
    click.Option(
        ["--order-by"],
        metavar="COLUMN",
        help="Print the whole main table by this column, best first; 'COLUMN asc' or "
        "'COLUMN desc' sets the direction.",
    ),
    click.Option(["--show-sql"], is_flag=True, help="Print each statement as it runs."),
]
_SMALLEST_FIRST = (
    "p_value",
    "baseline_p_value",
    "max_p_value",
    "rank",
    "position",
    "attribute",
    "label",
    "antecedent_label",
    "consequent_label",
)
_HEADINGS = {"rank": "#", "antecedent_label": "antecedent", "consequent_label": "consequent"}

Order = list[tuple[str, bool]]  # Columns to sort by, and whether each descends.


def ordering(order_by: str | None, columns: Collection[str]) -> Order:
    """What --order-by asks for, among these columns."""
    match (order_by or "").lower().split():
        case []:
            return []
        case [column, "asc" | "desc" as direction]:
            descends = direction == "desc"
        case words:
            column = " ".join(words)
            descends = column not in _SMALLEST_FIRST
    if column not in columns:
        is_measure = column in declarations("association/measures")
        hint = " `measures` adds it." if is_measure else did_you_mean(column, columns)
        raise InputError(
            f'`order_by` names no column "{column}".{hint} The columns: {listing(columns, 60)}.'
        )
    return [(column, descends)]


def print_rows(result: Result, kind: str, asked: Order, limit: int, style: str) -> None:
    """Print the main table, or its shortlist, on standard output, and then say which it was."""
    counts, shortlist = result.run.row_counts, declared(kind).get("shortlist")
    if shortlist in counts and not asked:
        if counts[shortlist]:
            kind = shortlist
        elif counts[kind]:
            say("Nothing made the shortlist, so what follows may be chance.")
    table, entry = result.tables[kind], declared(kind)
    measures = [each.strip().lower() for each in json.loads(result.run.options).get("measures", ())]
    with Workspace(WarehouseOptions(db=result.connection)) as work:
        types = work.columns(table)
        usual, leading = sort_keys(entry["order"], types), leading_columns(kind, types)
        keys = [(column, False) for column in leading]
        order = asked + (keys + usual if entry.get("grouped") else usual + keys)
        order = [key for key in order if key[0] in types]
        columns = _shown(kind, types, [*dict(asked), *measures]) if style == "table" else types
        batches = work.batches(
            "cli/rows", table=table, columns=columns, style=style, order=order, limit=limit
        )
        rows = chain.from_iterable(batches)
        if style == "table":
            _print_table(columns, rows)
        elif style == "csv":
            _print_csv(chain(work.run("catalog/csv.header", columns=columns), rows))
        else:
            _print_json(rows)
    if total := counts[kind]:
        first = next((column for column, _ in order if types[column] != "BOOLEAN"), "rank")
        by = "" if first in ("rank", "position") else f", by {first}"
        say(
            f"Shown: {min(limit or total, total):,} of the {total:,} rows of {table.parts[-1]}{by}."
        )


def _shown(kind: str, types: dict[str, str], asked: list[str]) -> dict[str, str]:
    """The declared columns and any that was asked for, or all of a table that has few of those."""
    entry = declared(kind)
    usual = [
        column for column in (*entry["shown"], *entry.get("also_shown", ())) if column in types
    ]
    if len(usual) < 2 or len(types) <= len(entry["shown"]):
        return types
    shown = [*leading_columns(kind, types), *usual, *asked]
    return {column: types[column] for column in shown if column in types}


def _print_table(columns: dict[str, str], rows: Iterable[Row]) -> None:
    cells = [[_printed(formatted(*c)) for c in zip(columns, row, strict=True)] for row in rows]
    if cells:
        headings = [_HEADINGS.get(column, _printed(column)) for column in columns]
        is_number = [kind in ("DOUBLE", "BIGINT", "INTEGER") for kind in columns.values()]
        print_table(headings, cells, is_number)


def _printed(text: str) -> str:
    """Text as it will appear, so that its width is known."""
    return inert(text).encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def _print_csv(rows: Iterable[Row]) -> None:
    if sys.stdout.isatty():
        rows = (tuple(inert(cell or "") for cell in row) for row in rows)
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # It is data, so no character may be lost.
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)


def _print_json(rows: Iterable[Row]) -> None:
    """One array. JSON has no infinity, so an infinite measure is the text "Infinity"."""
    opening = "["
    for (row,) in rows:
        print(opening, json.dumps(json.loads(row, parse_constant=str)), sep="\n", end="")
        opening = ","
    print("[]" if opening == "[" else "\n]")
