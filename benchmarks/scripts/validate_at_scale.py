"""DB VERB WAY: validate on `lines` within 1GB, by validate or a holdout, and print JSON figures."""

import json
import re
import sys
import time
from pathlib import Path

import sqlmine

db, verb, way = sys.argv[1:]
options = {"db": db, "into": verb, "memory_limit": "1GB"}
if way == "holdout":
    result = getattr(sqlmine, verb)("lines", basket="basket", item="item", holdout=0.2, **options)
else:
    result = sqlmine.validate(verb, "lines", **options)
peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
run = {"rows": result.run.row_counts["validation"], "seconds": time.process_time()}
print(json.dumps({"peak": int(peak) * 1024, **run}))
