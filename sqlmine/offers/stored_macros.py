"""The table macros that are stored beside the rules, for any DuckDB client.

A macro finds tables through its caller's search path, so it could read a namesake. These name the
database outright, and refuse to run unless the rules there bear the mark of their own run.
"""

import json
from typing import Any

from sqlmine.catalog.destination import Destination, resolve
from sqlmine.catalog.publish import Macro
from sqlmine.catalog.runlog import Run
from sqlmine.engine.parsing import has_subquery, looks_like_statement
from sqlmine.engine.quoting import folded, name, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.frequent.population import Population
from sqlmine.inputs.files import is_file
from sqlmine.inputs.source import open_source
from sqlmine.inputs.table import is_number
from sqlmine.inputs.typed import condition, number
from sqlmine.offers.stored import ITEMS_OF, fillers
from sqlmine.options.rules import RuleOptions


def stored_macros(
    work: Workspace,
    destination: Destination,
    run: Run,
    source: object,
    population: Population,
    options: RuleOptions,
    kind: str = "rules",
) -> list[Macro]:
    """`kind` is the table that they read: the rules, or the related items."""
    if destination.is_temporary:
        return []
    home = {
        "destination": destination,
        "run_id": run.run_id,
        "kind": kind,
        "mined_from": work.value("offers/stored_macros.current_database"),
    }
    values = {
        "home": home,
        "rules": _within(destination, destination.table(kind).parts[-1]),
        "leading": population.segments.columns if population.segments else [],
    }
    item_type = population.baskets.item_type
    body = render(
        "offers/stored_macros.recommend",
        items=_within(destination, destination.table(ITEMS_OF[kind]).parts[-1]),
        number_type=item_type if is_number(item_type) else None,
        fillers=fillers(json.loads(run.options)),
        **values,
    )
    macros = [
        Macro("recommend", body, "The best items to offer a basket, given a list of its items.")
    ]
    if kind == "rules" and (lines := _source_lines(work, destination, source, population, options)):
        body = render("offers/stored_macros.baskets", **values, **lines)
        macros.append(Macro("baskets", body, "The baskets behind a rule, given its rule_id."))
    return macros


def _within(place: Destination, table: str) -> str:
    """A table's quoted name, to follow that of its database."""
    return f".{quote(name(place.schema, table))!s}"


def _source_lines(
    work: Workspace,
    destination: Destination,
    source: object,
    population: Population,
    options: RuleOptions,
) -> dict[str, Any] | None:
    """How to read the lines again, if they are those of a table or view in the same database."""
    if not isinstance(source, str) or is_file(source) or looks_like_statement(source):
        return None
    if work.origin:
        return None
    as_stored = population.baskets.reading.shape == "lines"
    if not as_stored or population.parents or options.ignore_case:
        return None
    if options.where and has_subquery(options.where, "`where`"):
        return None  # Its subquery could read a namesake.
    try:
        place = resolve(work, source, writing=False)
    except InputError:  # The name is of a table in Spark's catalog.
        return None
    shadows = Destination("temp", "main", place.prefix).refreshed(work).existing
    table = folded(place.prefix)
    if place.database != destination.database or table in shadows or table not in place.existing:
        return None
    opened = open_source(work, source, options, [])
    return {
        "source": _within(place, place.prefix),
        "keys": [name(column) for column, _ in population.baskets.reading.key_columns],
        "required": [opened.column(column, "basket") for column in options.basket or ()],
        "item": opened.column(options.item, "item"),
        "where": options.where and condition(work, opened, options.where),
        "quantity": options.quantity
        and number(work, opened, opened.column(options.quantity, "quantity"), signs_only=True),
        "max_width": options.max_width,
    }
