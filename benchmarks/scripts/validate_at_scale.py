"""DB VERB WAY: mine `lines` within 1GB, or apply the result to them, and print JSON figures."""

import json
import re
import sys
import time
from pathlib import Path

import sqlmine

db, verb, way = sys.argv[1:]
options = {"db": db, "into": verb, "memory_limit": "1GB"}
if way in ("recommend", "validate"):
    result = getattr(sqlmine, way)(verb, "lines", **options)
else:
    holdout = 0.2 if way == "holdout" else None
    result = getattr(sqlmine, verb)(
        "lines", basket="basket", item="item", holdout=holdout, **options
    )
peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
run = {"rows": result.run.row_counts[next(iter(result.tables))], "seconds": time.process_time()}
print(json.dumps({"peak": int(peak) * 1024, **run}))
