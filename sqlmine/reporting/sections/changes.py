"""Which rules are new, dropped or kept since the run before."""

from collections.abc import Iterator

from sqlmine.errors import listing
from sqlmine.reporting.findings import MOST_ROWS, Findings
from sqlmine.reporting.parts import Section, tab
from sqlmine.reporting.wording import SIDES

_TITLE = "What changed"
_RUNS = {"new": ["new"], "dropped": ["old"], "kept": ["old", "new"]}  # That hold such a rule.


def sections(findings: Findings) -> Iterator[Section]:
    if "changes" not in findings.tables:
        return
    findings.shown.add("changes")
    tiles, tabs, examples = [], [], []
    for status, runs in _RUNS.items():
        order = [f"-{runs[-1]}_count", *SIDES]
        best = findings.best("changes", MOST_ROWS // 4, status=status, order=order)
        measures = [f"{run}_{each}" for each in ("count", "confidence", "lift") for run in runs]
        tiles.append((f"{best.total:,}", f"{status} {'rule' if best.total == 1 else 'rules'}"))
        if best.rows:
            tabs.append(tab(status.capitalize(), best, columns=[*SIDES, *measures]))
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
    lead = "This run's rules against those of the run before, the most common first."
    yield Section("changes", _TITLE, lead, remarks=[moved] if moves else [], tiles=tiles, tabs=tabs)
