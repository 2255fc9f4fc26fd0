"""The measures that follow from a row's other columns. The page works them out, and so is small."""

from sqlmine.catalog.stored import StoredTable
from sqlmine.engine.templates import declarations

_CELLS = {"count", "f10", "f01", "f00"}


def of_counts() -> dict[str, str]:
    """The standard measures of a contingency table, with their declared SQL as JavaScript."""
    return {
        measure: f"({entry['numerator']}) / ({entry['denominator']})".replace("::double", "")
        for measure, entry in declarations("association/measures").items()
        if entry["standard"] and "needs_baseline" not in entry
    }


def script() -> str:
    """The module "formulas": a function of the counts for each of those measures."""
    entries = (
        f"{measure}: (f11, f10, f01, f00, x, y, n) => {formula}"
        for measure, formula in of_counts().items()
    )
    functions = "const { abs, sqrt, max: greatest, min: least } = Math;"
    return f"{functions} export default {{ {', '.join(entries)} }};"


def derived(table: StoredTable) -> set[str]:
    """The columns that data.js works out. An estimate's counts are too rounded for that."""
    if not table.types.keys() >= _CELLS or "is_estimate" in table.types:
        return set()
    found = set(of_counts())
    if table.kind.removeprefix("top_") == "rules" and "adjusted_lift" in table.types:
        found |= {"baseline_count", *["excess_value"] * ("value" in table.types)}
    return found
