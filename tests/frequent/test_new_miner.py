"""A miner is one file. This adds that of docs/contributing.md to a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests import oracle
from tests.support import random_baskets

ROOT = Path(__file__).parents[2]
TOY = re.findall(r"```py\n(.*?)```", (ROOT / "docs/contributing.md").read_text("utf-8"), re.S)[0]
JOB = """
import json, sys
import sqlmine

baskets = json.load(sys.stdin)
try:
    sqlmine.itemsets(baskets, algorithm="unknown")
except sqlmine.InputError as error:
    offered = str(error)
result = sqlmine.itemsets(baskets, algorithm="toy", top=20, columns=["items", "count"])
print(json.dumps([offered, result.run.algorithm, result.run.min_count, result.itemsets.fetchall()]))
"""


def test_a_file_in_miners_is_offered_and_meets_the_oracle(tmp_path):
    for folder in ("sqlmine", "sql"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.nb?"))
    (tmp_path / "sqlmine/frequent/miners/toy.py").write_text(TOY)
    baskets = [list(basket) for basket in random_baskets(1, 80, 8, 6) if basket]
    printed = subprocess.check_output(
        [sys.executable, "-c", JOB],
        input=json.dumps(baskets),
        text=True,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    offered, algorithm, min_count, rows = json.loads(printed)
    assert "toy" in offered
    assert (algorithm, min_count) == ("toy", oracle.top_count(baskets, 20))
    assert {tuple(items): count for items, count in rows} == oracle.itemsets(baskets, min_count)
