"""A rule in plain words. A run with `columns` may have left any of its columns out."""

from sqlmine.catalog.display import formatted
from sqlmine.reporting.findings import BestRows, Row

SIDES = ("antecedent_label", "consequent_label")
CELLS = ("f11", "f10", "f01", "f00")


def sides(rule: Row) -> list[str]:
    plain = (side.removesuffix("_label") for side in SIDES)
    return [rule.get(f"{side}_label") or rule.get(side) or f"the {side}" for side in plain]


def population(rules: BestRows) -> str:
    """The baskets that a rule's support and lift are measured among."""
    return "the segment's baskets" if rules.table.segments else "all baskets"


def sentence(rules: BestRows, rule: Row) -> str:
    left, right = sides(rule)
    share = formatted("confidence", rule.get("confidence"))
    said = f"Baskets with {left} also hold {right} in {f'{share} of' if share else 'some'} cases"
    if "f11" in rule and "f10" in rule:
        said += f" ({rule['f11']:,} of {rule['f11'] + rule['f10']:,})"
    if "lift" not in rule:
        return f"{said}."
    if abs(rule["lift"] - 1) < 0.05:
        return f"{said}. That is about the same as among {population(rules)}."
    times = format(rule["lift"], ",.1f" if rule["lift"] > 1 else ".2g")
    return f"{said}. That is {times} times the rate among {population(rules)}."


def identity(rules: BestRows, rule: Row) -> str:
    """What a chart calls a rule, to have the table show it."""
    return f"{rules.segment(rule)} {rule.get('rule_id', sides(rule))}"
