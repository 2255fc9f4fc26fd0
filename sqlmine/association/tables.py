"""The columns of a rule table, and the queries that fill it."""

from collections.abc import Collection
from typing import Any

from sqlmine.association.model import Sets, wide_enough
from sqlmine.catalog.destination import Destination
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import declarations, subquery
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.frequent.finish import chosen_columns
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
    """What it has without `columns`."""
    asked = {*_further(options), *declared(kind)["columns"]}
    asked |= {"p_value"} if options.significance else set()
    unasked = {m for m, entry in measures().items() if not entry["standard"]} - asked
    return {k: comment for k, comment in every_column(kind, options).items() if k not in unasked}


def main_columns(kind: str, options: AnyRuleOptions) -> dict[str, str]:
    every = every_column(kind, options)
    chosen = chosen_columns(options, kind, every, usual_columns(kind, options))
    return chosen | {measure: every[measure] for measure in _further(options) if measure in every}


def _further(options: AnyRuleOptions) -> list[str]:
    further = [measure.strip().lower() for measure in options.measures or ()]
    for measure in further:
        if measure not in measures():
            raise InputError(
                f'There is no measure "{measure}".{did_you_mean(measure, measures(), "measures")} '
                f"The measures: {listing(measures())}."
            )
    return further


def side_columns(columns: Collection[str]) -> list[str]:
    return [side for side, readers in _SIDES.items() if not readers.isdisjoint(columns)]


def rules_query(
    sets: Sets,
    rules: Name | Sql,
    options: AnyRuleOptions,
    columns: Collection[str],
    *,
    pairs: bool = False,
) -> Sql:
    """The rules with at least these columns. Negative `pairs` are tested in the lower tail."""
    sides = side_columns({"rule_id", *columns})  # NAME_changes may read the id unasked.
    cells = sets.cells(rules, sides, widest=None if pairs else options.max_consequent)
    if "p_value" in columns or "baseline_p_value" in columns:
        only = None if "p_value" in columns else name("is_one_stratum")
        cells = subquery("association/fisher", cells=cells, tests=None, lower=pairs, only=only)
    if "baseline_p_value" in columns:
        cells = subquery("association/baseline.with_p_value", cells=cells)
    if "excess_value" in columns:
        columns = {*columns, "baseline_count"}
    return subquery(
        "association/rules_table",
        cells=cells,
        sides=sides,
        columns=columns,
        measures={measure: entry for measure, entry in measures().items() if measure in columns},
        compared=not GENERAL_COLUMNS.isdisjoint(columns),
        scaled=sets.is_scaled,
        cross_support=options.cross_support,
        wide=wide_enough(options.cross_support.denominator * sets.most_baskets),
    )


def rule_items_output(destination: Destination, segments: Segments | None) -> Output:
    # Unqualified, so that the view works under whatever name the database is attached.
    rules, items = (name(destination.table(kind).parts[-1]) for kind in ("rules", "items"))
    leading = segments.columns if segments else []
    query = subquery("association/rule_items", rules=rules, items=items, leading=leading)
    columns = dict.fromkeys(leading, "The segment.") | declared("rule_items")["columns"]
    return Output("rule_items", query, columns)
