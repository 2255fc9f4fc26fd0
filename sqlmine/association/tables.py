"""NAME_rules, NAME_top_rules and NAME_rule_items: their columns, and their queries."""

from collections.abc import Collection
from typing import Any

from sqlmine.association.generate import Sets, wide_enough
from sqlmine.catalog.destination import Destination
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared, pick_columns
from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import declarations, subquery
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.options.mining import RuleOptions

GENERAL_COLUMNS = frozenset({"improvement", "is_productive", "is_redundant"})


def measures() -> dict[str, Any]:
    return declarations("association/measures")


def rule_columns(options: RuleOptions) -> dict[str, str]:
    """The columns of NAME_rules under these options, with their comments."""
    further = [measure.strip().lower() for measure in options.measures or ()]
    for measure in further:
        if measure not in measures():
            raise InputError(
                f'There is no measure "{measure}".{did_you_mean(measure, measures(), "measures")} '
                f"The measures: {listing(measures())}."
            )
    every: dict[str, str] = {}
    for column, comment in declared("rules")["columns"].items():
        every[column] = comment
        if column == "f00":
            every |= {measure: entry["meaning"] for measure, entry in measures().items()}
    if options.columns:
        return pick_columns([*options.columns, *further], every, "rules")
    if options.significance:
        further.append("p_value")
    unasked = {m for m, entry in measures().items() if not entry["standard"] and m not in further}
    return {column: comment for column, comment in every.items() if column not in unasked}


def side_columns(columns: Collection[str]) -> list[str]:
    """What these columns of a rule need to know of its two sides."""
    sides = []
    if "antecedent" in columns or "consequent" in columns:
        sides += ["items"]
    if "antecedent_label" in columns or "consequent_label" in columns:
        sides += ["label"]
    if "support_ratio" in columns or "is_cross_support" in columns:
        sides += ["rarest", "commonest"]
    return sides


def rules_output(
    kind: str, sets: Sets, rules: Name | Sql, options: RuleOptions, columns: dict[str, str]
) -> Output:
    sides = side_columns(columns)
    cells = subquery("association/cells", rules=rules, sides=sides, **sets.values())
    if "p_value" in columns:
        cells = subquery("association/fisher", cells=cells, log_limits=None)
    query = subquery(
        "association/rules_table",
        cells=cells,
        sides=sides,
        columns=columns,
        measures={measure: entry for measure, entry in measures().items() if measure in columns},
        compared=not GENERAL_COLUMNS.isdisjoint(columns),
        cross_support=options.cross_support,
        wide=wide_enough(options.cross_support.denominator * sets.basket_count),
    )
    return Output(kind, query, columns)


def rule_items_output(destination: Destination) -> Output:
    # Unqualified, so that the view works under whatever name the database is attached.
    rules, items = (name(destination.table(kind).parts[-1]) for kind in ("rules", "items"))
    query = subquery("association/rule_items", rules=rules, items=items)
    return Output("rule_items", query, declared("rule_items")["columns"])
