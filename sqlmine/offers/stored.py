"""Stored rules or related items, and how to read other baskets as theirs were read."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from sqlmine.catalog.result import Result
from sqlmine.catalog.stored import StoredTable, reading
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.files import is_file
from sqlmine.inputs.source import describe
from sqlmine.inputs.table import NoSuchColumn
from sqlmine.options.declare import Options
from sqlmine.options.offers import StoredOptions

AnyOptions = TypeVar("AnyOptions", bound=StoredOptions)

ITEMS_OF = {"rules": "items", "related": "best_sellers"}  # The table that lists each kind's items.
RANKS_OF = {"rules": "top_rules", "related": "related"}  # The one that gives rules a rank.
_NEEDED = ("rule_id", "antecedent", "consequent", "antecedent_label", "count", "confidence", "lift")
# Options that make the items what they were when the rules were mined.
_ITEM_OPTIONS = ("taxonomy", "kinds", "bins", "missing", "ignore_case")
_LAYOUT_OPTIONS = ("shape", "basket", "object", "time", "item", "quantity")
# These leave rows or cells out, or fit one file alone, so no other source inherits them.
_FILE_OPTIONS = ("skip_rows", "header_rows", "skip_columns", "encoding", "sheet", "separator")


@dataclass(frozen=True)
class StoredRules:
    table: StoredTable  # NAME_rules or NAME_related.
    items: StoredTable | None  # Those of the same run. A run with `columns` writes none.
    ranked: StoredTable | None = None  # The same run's shortlist, or NAME_related again.

    @property
    def options(self) -> dict[str, Any]:
        """Those of the run that wrote the rules."""
        return dict(json.loads(self.table.run.options)) if self.table.run else {}

    def inherited(self, given: Options, names: Iterable[str]) -> dict[str, Any]:
        """Of these options, the ones that that run had and `given` lacks, with their values."""
        declared, mined = given.declared(), self.options
        return {
            name: declared[name].parse(mined[name])
            for name in names
            if mined.get(name) not in (None, []) and getattr(given, name) is None
        }

    @property
    def relation(self) -> Sql:
        """The rows as rules, whichever table they are in: see `as_rules` in offers/macros.sql."""
        return subquery("offers/macros.as_rules", table=self.table.name, kind=self.table.kind)

    @property
    def item_type(self) -> str:
        types = self.table.types
        return types["antecedent"].removesuffix("[]") if "antecedent" in types else types["item"]


def stored_rules(work: Workspace, name: str | Result) -> StoredRules:
    """If NAME has both rules and related items, the later ones, as its stored macro has."""
    with reading(name, work.connection) as stored:
        table = stored.latest(ITEMS_OF, name)
    if not table:
        raise InputError(
            f'"{stored.destination.prefix}" has no rules table. Run the verb rules or related '
            "into it first."
        )
    if table.kind == "rules" and (missing := [c for c in _NEEDED if c not in table.types]):
        raise InputError(
            f"{table.title} lacks {listing(missing)}, which applying its rules needs. "
            "Mine again without `columns`, or add those to it."
        )
    own = {kind: each for kind, each in stored.tables.items() if each.run_id == table.run_id}
    return StoredRules(table, own.get(ITEMS_OF[table.kind]), own.get(RANKS_OF[table.kind]))


def as_mined(source: object, options: AnyOptions, stored: StoredRules) -> AnyOptions:
    """The options, with those that were not given taken from the run that wrote the rules."""
    names = list(_ITEM_OPTIONS)
    declared_options, mined = options.declared(), stored.options
    run = stored.table.run
    if run and is_file(source) and run.source == describe(source) != "-":
        names += _FILE_OPTIONS
    layout = [name for name in _LAYOUT_OPTIONS if name in declared_options]
    if not isinstance(source, list) and not any(getattr(options, name) for name in layout):
        names += layout
        # Then `basket`, `item` and the attributes go by the names column_1, column_2 and so on.
        if mined.get("header_rows") == 0 and mined.keys() & {"basket", "item", "kinds"}:
            names.append("header_rows")
    if stored.table.kind == "related":  # It pairs products, and never their categories.
        names.remove("taxonomy")
    elif options.taxonomy is None and isinstance(mined.get("taxonomy"), dict):
        raise InputError("These rules were mined with a frame as `taxonomy`. Give it here too.")
    return replace(options, **stored.inherited(options, names))


@contextmanager
def explaining_inherited(given: StoredOptions) -> Iterator[None]:
    """Around reading a source, which may lack a column that only the rules' run named."""
    try:
        yield
    except NoSuchColumn as error:
        option = error.option
        if getattr(given, option, None):
            raise
        other = f", or give `{option}`" if option in given.declared() else ""
        if option == "quantity":
            other = ", or give `basket` and `item` to read the source without it"
        raise InputError(
            f"{error} The rules were mined with that column as `{option}`. Give one that "
            f"name in a SELECT{other}."
        ) from None


def fillers(mined: Mapping[str, Any]) -> str:
    """Which items may be offered as best sellers, after a run with these options."""
    if mined.get("kinds") or mined.get("shape") == "attributes":
        return "none"  # The commonest value of a column is nothing to offer.
    if mined.get("consequent_in"):
        return "consequents"
    return "products" if mined.get("taxonomy") else "all"
