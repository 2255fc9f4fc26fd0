"""Each rule's contingency table, and the measures that follow from it."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from sqlmine.association.itemsets import NumberedItemsets, Rules, wide_enough
from sqlmine.association.tables import GENERAL_COLUMNS, measures, side_columns
from sqlmine.engine.parts import in_parts
from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

_BYTES_PER_SIDE = 2500  # In the joins that fetch its items and its label, if their names are long.


def contingency_tables(
    sets: NumberedItemsets,
    rules: Name | Sql,
    sides: Collection[str] = (),
    widest: int | None = None,
) -> Sql:
    """The rules with n, x, y, f11, f10, f01 and f00, and these columns of each side's itemset.

    If no consequent has more than `widest` items, saying so spares describing the larger itemsets.
    """
    return subquery(
        "association/contingency",
        rules=rules,
        sets=sets.table,
        sides=sides,
        widest=widest,
        wide=wide_enough(sets.basket_count**2),
    )


def measured(
    work: Workspace,
    sets: NumberedItemsets,
    rules: Rules,
    columns: Collection[str],
    cross_support: Fraction,
    widest: int | None = None,
    *,
    lower: bool = False,
) -> Sql:
    """The rules as users see them, with at least these columns. `lower`: the p-values' tail."""
    sides = side_columns({"rule_id", *columns})  # NAME_changes may read the id unasked.
    cells = _with_sides(work, sets, rules, sides, widest)
    needs_p_value = any("needs_p_value" in measures().get(column, ()) for column in columns)
    if needs_p_value or "baseline_p_value" in columns:
        only = needs_p_value or name("is_one_stratum")
        cells = subquery("association/fisher.p_values", cells=cells, lower=lower, only=only)
    if "baseline_p_value" in columns:
        cells = subquery("association/baseline.with_p_value", cells=cells)
    if "excess_value" in columns:
        columns = {*columns, "baseline_count"}
    return subquery(
        "association/measures",
        cells=cells,
        sides=sides,
        columns=columns,
        measures={measure: entry for measure, entry in measures().items() if measure in columns},
        compared=not GENERAL_COLUMNS.isdisjoint(columns),
        cross_support=cross_support,
        wide=wide_enough(cross_support.denominator * sets.basket_count),
    )


def _with_sides(
    work: Workspace,
    sets: NumberedItemsets,
    rules: Rules,
    sides: Collection[str],
    widest: int | None,
) -> Name | Sql:
    """DuckDB cannot spill two joins to so wide a table, so a part joins only its own sides."""

    def join(part: Name | Sql) -> Sql:
        own = subquery("association/itemsets.sides_of", sets=sets.table, rules=part)
        return contingency_tables(replace(sets, table=own), part, sides)

    if sum(sets.sizes.values()) * _BYTES_PER_SIDE <= work.budget.memory:
        return contingency_tables(sets, rules.relation, sides, widest)
    size = rules.row_count * _BYTES_PER_SIDE
    return in_parts(work, rules.relation, join, key="antecedent", size=size)
