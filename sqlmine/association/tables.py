"""Which columns a table of rules has, and the view NAME_rule_items."""

from collections.abc import Collection
from typing import Any

from sqlmine.catalog.destination import Destination
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import name
from sqlmine.engine.templates import declarations, subquery
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.frequent.columns import chosen_columns
from sqlmine.frequent.segments import Segments
from sqlmine.frequent.totals import total_columns
from sqlmine.options.rules import AnyRuleOptions

GENERAL_COLUMNS = frozenset({"improvement", "is_productive", "is_redundant"})
BASELINE_COLUMNS = frozenset(
    {"baseline_count", "adjusted_lift", "baseline_p_value", "max_p_value", "excess_value"}
)
# What a rule's columns need to know of its two sides.
_SIDES = {
    "fingerprint": {"rule_id", "itemset_id", "pair_id", "customer_count"}
    | {"value", "basket_value", "excess_value"},
    "items": {"antecedent", "consequent", "items_a", "items_b"},
    "absent": {"antecedent_absent", "consequent_absent"},
    "label": {"antecedent_label", "consequent_label", "label_a", "label_b"},
    "rarest": {"support_ratio", "is_cross_support"},
    "commonest": {"support_ratio", "is_cross_support"},
}


def measures() -> dict[str, Any]:
    return declarations("association/measures")


def every_column(kind: str, options: AnyRuleOptions) -> dict[str, str]:
    """All that a table of rules can have, with the comments. The measures follow the cells."""
    every: dict[str, str] = {}
    for column, comment in declared(kind)["columns"].items():
        every[column] = comment
        if column == "f00":
            every |= {measure: entry["meaning"] for measure, entry in measures().items()}
    every |= total_columns(options)
    if "value" in every:
        every["excess_value"] = "The value above the baseline: value (1 - 1 / adjusted_lift)."
    if kind == "negative_rules":  # A basket's width says nothing of how an absence came about.
        return {column: every[column] for column in every if column not in BASELINE_COLUMNS}
    return every


def usual_columns(kind: str, options: AnyRuleOptions) -> dict[str, str]:
    """The columns that a table of rules has if `columns` is not given."""
    asked = {*_further(options), *declared(kind)["columns"]}
    asked |= {"p_value"} if options.significance else set()
    unasked = {m for m, entry in measures().items() if not entry["standard"]} - asked
    return {k: comment for k, comment in every_column(kind, options).items() if k not in unasked}


def main_columns(kind: str, options: AnyRuleOptions) -> dict[str, str]:
    """The columns to write, for the table that `columns` and `having` apply to."""
    every = every_column(kind, options)
    chosen = chosen_columns(options, kind, every, usual_columns(kind, options))
    return chosen | {measure: every[measure] for measure in _further(options) if measure in every}


def _further(options: AnyRuleOptions) -> list[str]:
    further = [measure.strip().lower() for measure in options.measures or ()]
    for measure in further:
        if measure not in measures():
            raise InputError(
                f'There is no measure "{measure}".{did_you_mean(measure, measures(), "measures")} '
                f"The measures: {listing(measures(), 70)}."
            )
    return further


def side_columns(columns: Collection[str]) -> list[str]:
    """The columns of an itemset that these columns of a rule are made from."""
    return [side for side, readers in _SIDES.items() if not readers.isdisjoint(columns)]


def rule_items_output(destination: Destination, segments: Segments | None) -> Output:
    # Unqualified, so that the view works under whatever name the database is attached.
    rules, items = (name(destination.table(kind).parts[-1]) for kind in ("rules", "items"))
    leading = segments.columns if segments else []
    query = subquery("association/tables.rule_items", rules=rules, items=items, leading=leading)
    columns = dict.fromkeys(leading, "The segment.") | declared("rule_items")["columns"]
    return Output("rule_items", query, columns)
