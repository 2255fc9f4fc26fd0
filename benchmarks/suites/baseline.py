"""What it costs to compare rules with their baseline."""

from collections.abc import Iterator
from functools import partial

import sqlmine
from benchmarks import data
from benchmarks.timing import medians

_PLAIN = ["rule_id", "count", "lift"]
_BASELINE = ["baseline_count", "adjusted_lift", "baseline_p_value"]


def baseline(repeats: int) -> Iterator[dict[str, str]]:
    """Rules at the default threshold, without and with the baseline's columns"""
    for name, algorithm in [("retail", "auto"), ("generated", "auto"), ("retail", "apriori")]:
        with data.load(name) as connection:
            options = {"db": connection, "basket": "basket", "item": "item", "into": "out"}

            def run(
                columns: list[str], options: dict = options, algorithm: str = algorithm
            ) -> float:
                result = sqlmine.rules("lines", algorithm=algorithm, columns=columns, **options)
                return result.run.seconds

            jobs = {"Without": partial(run, _PLAIN), "With": partial(run, _PLAIN + _BASELINE)}
            seconds = medians(jobs, repeats)
        yield {"Job": f"{name}, {algorithm}"} | {k: f"{v:.2f}" for k, v in seconds.items()}


SUITES = [baseline]
