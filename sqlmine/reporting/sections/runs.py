"""Where the tables came from: each run's source, options and remarks."""

import json
from collections.abc import Iterator

from sqlmine.catalog.runlog import Run
from sqlmine.errors import counted
from sqlmine.reporting.findings import Findings, began
from sqlmine.reporting.parts import Section


def sections(findings: Findings) -> Iterator[Section]:
    facts = [(f"sqlmine {run.verb}", _facts(findings, run)) for run in findings.runs]
    if facts:
        yield Section("runs", "How this was made", facts=facts)


def _facts(findings: Findings, run: Run) -> dict[str, str]:
    options = json.loads(run.options).items()
    facts = {
        "Source": f"{run.source} ({counted(run.rows_read, 'row')})"
        if run.rows_read
        else run.source,
        "Skipped": "; ".join(f"{counted(rows, 'row')} {why}" for why, rows in run.skipped.items()),
        "Options": ", ".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in options),
        "Remarks": " ".join(run.notes),
        "Tables": ", ".join(table.title for table in findings.tables.values() if table.run is run),
        "Run": f"{began(run)}, in {run.seconds:.1f} s"
        + (f" by {run.algorithm}" if run.algorithm else ""),
        "Versions": f"sqlmine {run.sqlmine_version}, DuckDB {run.duckdb_version}",
    }
    return {name: value for name, value in facts.items() if value}
