"""Which rules grew stronger or weaker since the run before, and which are new, dropped or kept."""

from collections.abc import Iterator

from sqlmine.errors import listing
from sqlmine.reporting.findings import MOST_ROWS, Findings
from sqlmine.reporting.parts import Section, tab
from sqlmine.reporting.wording import SIDES

_TITLE = "What changed"
_GROUPS = {  # The column that has this value, and the order of its rows.
    "stronger": ("change", "-change_z"),
    "weaker": ("change", "change_z"),
    "new": ("status", "-new_count"),
    "dropped": ("status", "-old_count"),
    "kept": ("status", "-new_count"),
}
_MEASURES = [f"{run}_{each}" for each in ("count", "confidence", "lift") for run in ("old", "new")]


def sections(findings: Findings) -> Iterator[Section]:
    if "changes" not in findings.tables:
        return
    findings.shown.add("changes")
    columns = findings.tables["changes"].types  # Before format 3, there was no `change`.
    tiles, tabs, examples = [], [], []
    for value, (column, order) in _GROUPS.items():
        if column not in columns:
            continue
        best = findings.best(
            "changes", MOST_ROWS // 4, where=(column, value), order=[order, *SIDES]
        )
        tiles.append((f"{best.total:,}", f"{value} {'rule' if best.total == 1 else 'rules'}"))
        if best.rows:
            tabs.append(tab(value.capitalize(), best, columns=[*SIDES, *_MEASURES]))
            examples += [(best.segment(row), row) for row in best.rows]
    if examples and examples[0][1]["old_run_id"] is None:
        yield Section("changes", _TITLE, "This is the first run, so every rule is new.")
        return
    thresholds = {where: (row["old_min_count"], row["new_min_count"]) for where, row in examples}
    moves = [
        f"from a count of {old:,} to {new:,}" + (f" where {where}" if where else "")
        for where, (old, new) in thresholds.items()
        if old and new and old != new
    ]
    moved = f"The threshold moved {listing(moves, 3)}. Rules may have come or gone for that alone."
    lead = "This run's rules against those of the run before."
    if "change" in columns:
        lead += (
            " Stronger and weaker rules moved by more than chance. Other rules that are new or "
            "dropped may only have drifted across a threshold."
        )
    yield Section("changes", _TITLE, lead, remarks=[moved] if moves else [], tiles=tiles, tabs=tabs)
