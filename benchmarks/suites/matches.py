"""Listing the baskets and objects of stored patterns, within a memory limit."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa

import sqlmine
from benchmarks import data, processes

_SCRIPT = Path(__file__).parents[1] / "scripts" / "matches_at_scale.py"
_MINED = "from lines where basket < 50000"
# Ten baskets in a row are one object's history.
_EVENTS = "select basket // 10 as object, basket % 10 as time, item"
_JOBS = {
    "The shortlist": ("lines", {}),
    "The same, `consequent` either": ("lines", {"consequent": "either"}),
    "Every rule": ("lines", {"patterns": "rules"}),
    "Every itemset, and a limit of a million": (
        "lines",
        {"patterns": "itemsets", "max_patterns": 10**6},
    ),
    "Every sequence": ("events", {"patterns": "sequences"}),
}


def matches(repeats: int) -> Iterator[dict[str, str]]:
    """Patterns of a twentieth of the generated lines, matched in all of them"""
    basket, item = data.generated(1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder) / "matches.duckdb"
        with duckdb.connect(db) as connection:
            connection.register("loaded", pa.table({"basket": basket, "item": item}))
            connection.execute("create table lines as from loaded")
            connection.execute(f"create table events as {_EVENTS} from lines")
            shared = {"item": "item", "db": connection}
            sqlmine.rules(f"select * {_MINED}", basket="basket", into="lines", **shared)
            timed = {"object": "object", "time": "time", "max_gap": 2, "top": 200}
            sqlmine.sequences(f"{_EVENTS} {_MINED}", into="events", **timed, **shared)
        for job, (source, options) in _JOBS.items():
            run = json.loads(processes.python(_SCRIPT, db, source, source, json.dumps(options))[1])
            yield {
                "Job": job,
                "Rows": run["rows"],
                "CPU seconds": f"{run['seconds']:.1f}",
                "Peak MB": f"{run['peak'] / 1e6:,.0f}",
            }


SUITES = [matches]
