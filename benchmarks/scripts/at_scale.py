"""DB [MEMORY_LIMIT]: mine the table `lines` with warm code, and print the figures as JSON."""

import json
import re
import sys
from pathlib import Path

import sqlmine

db, limit = [*sys.argv[1:], None][:2]
options = {"basket": "basket", "item": "item", "columns": ["items", "count"]}
for algorithm in ("fpgrowth", "son"):
    small = "select i // 9 as basket, i % 7 as item from range(999) t(i)"
    sqlmine.itemsets(small, **options, min_count=64, algorithm=algorithm)
result = sqlmine.itemsets(
    "lines", db=db, into="out", **options, min_support=0.0001, memory_limit=limit
)
# Unlike getrusage, this does not count what the parent process held.
peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
((rows, checksum),) = result.itemsets.aggregate("count(*), sum(hash(items, count))").fetchall()
run = {"seconds": result.run.seconds, "algorithm": result.run.algorithm}
print(json.dumps({"rows": rows, "checksum": checksum, "peak": int(peak) * 1024, **run}))
