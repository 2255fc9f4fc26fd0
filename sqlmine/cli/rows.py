"""Which of a result's rows the command prints."""

from dataclasses import dataclass

import click

from sqlmine.catalog.result import Result
from sqlmine.catalog.schema import declared, leading_columns, sort_keys
from sqlmine.cli.formats import FORMATS
from sqlmine.engine.templates import declarations
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.verbs.verb import Verb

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
        type=click.Choice(list(FORMATS), case_sensitive=False),
        default="table",
        help="How to print them. csv and json hold every column. Default: table.",
    ),
    click.Option(
        ["--order-by"],
        metavar="COLUMN",
        help="Print the whole main table by this column, best first; 'COLUMN asc' or "
        "'COLUMN desc' sets the direction.",
    ),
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


@dataclass(frozen=True)
class View:
    limit: int = 20
    format: str = "table"
    order_by: str | None = None

    @property
    def order(self) -> tuple[str, bool] | None:
        """The column, and whether it descends."""
        match (self.order_by or "").lower().split():
            case [column, "asc" | "desc" as direction]:
                return column, direction == "desc"
            case []:
                return None
            case words:
                return " ".join(words), words[0] not in _SMALLEST_FIRST

    def check(self, verb: Verb, options: WarehouseOptions) -> None:
        """Refuse an unknown column before the run, not after."""
        columns = next(iter(verb.tables(options).values()))
        if self.order and self.order[0] not in columns:
            is_measure = self.order[0] in declarations("association/measures")
            hint = " `measures` adds it." if is_measure else did_you_mean(self.order[0], columns)
            raise InputError(
                f'`order_by` names no column "{self.order[0]}".'
                f"{hint} The columns: {listing(columns, 60)}."
            )


def print_rows(result: Result, kind: str, view: View) -> str | None:
    """Print the main table, or its shortlist, on standard output. Returns a sentence on which."""
    counts = result.run.row_counts
    shortlist = declared(kind).get("shortlist")
    if counts.get(shortlist or "") and not view.order:
        kind = str(shortlist)
    elif shortlist in counts and counts[kind] and not view.order:
        click.echo("Nothing made the shortlist, so what follows may be chance.", err=True)
    with Workspace(WarehouseOptions(db=result.connection)) as work:
        types = work.columns(result.tables[kind])
        entry, leading = declared(kind), leading_columns(kind, types)
        usual = sort_keys(entry["order"], types)
        keys = [(column, False) for column in leading]
        usual = keys + usual if entry.get("grouped") else usual + keys
        order = [key for key in [view.order, *usual] if key and key[0] in types]
        shown = leading + [c for c in (*entry["shown"], *entry.get("also_shown", ())) if c in types]
        if (
            len(shown) < len(leading) + 2
            or len(types) <= len(entry["shown"])
            or view.format != "table"
        ):
            shown = list(types)
        elif view.order and view.order[0] not in shown:
            shown.append(view.order[0])
        selection = {"table": result.tables[kind], "order": order, "limit": view.limit}
        FORMATS[view.format](work, {column: types[column] for column in shown}, selection)
    if not counts[kind]:
        return None
    first = next((column for column, _ in order if types[column] != "BOOLEAN"), "rank")
    by = "" if first in ("rank", "position") else f", by {first}"
    printed = min(view.limit or counts[kind], counts[kind])
    return (
        f"Shown: {printed:,} of the {counts[kind]:,} rows of {result.tables[kind].parts[-1]}{by}."
    )
