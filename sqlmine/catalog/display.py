"""How a result's values read, in the terminal, a notebook and the report alike."""

import json
import re
from collections.abc import Sequence

from sqlmine.catalog.runlog import Run

_DECIMALS = {"confidence": 1, "support": 2}  # Shown as percentages, as are old_support and such.
_DECIMALS |= {"hit_rate": 1, "served": 1}
_UNITS = {"sequences": "object", "profile": "row"}
SPLIT = "counts in N once for each of its segments"  # In the note of a run where `by` splits keys.


def unit(run: Run) -> str:
    """What a run's N counts."""
    matches_sequences = "sequence" in json.loads(run.options).get("patterns", "")
    whole = "object" if matches_sequences else _UNITS.get(run.verb, "basket")
    return noted_unit(run.notes, whole)


def noted_unit(notes: Sequence[str], whole: str = "basket") -> str:
    """The same, from a run's notes so far."""
    return f"{whole}-segment pair" if any(SPLIT in note for note in notes) else whole


def formatted(column: str, value: object) -> str:
    decimals = _DECIMALS.get(re.sub("^(old|new|mined|best_seller)_", "", column))
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float() if decimals:
            return f"{value:.{decimals}%}" if not 0 < value < 1e-4 else f"{100 * value:.2g}%"
        case float():
            return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3g}"
    return str(value)
