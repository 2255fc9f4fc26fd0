"""DB [OPTION=VALUE ...]: explain the table `lines` within 1 GB, and print the figures as JSON."""

import json
import re
import sys
import time
from pathlib import Path

import sqlmine

db, *given = sys.argv[1:]
options = dict(each.split("=", 1) for each in given)
result = sqlmine.explain(
    "lines", db=db, into="out", basket="basket", item="item", memory_limit="1GB", **options
)
peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
shortlisted = result.run.row_counts["top_drivers"]
print(json.dumps({"rows": shortlisted, "peak": int(peak) * 1024, "seconds": time.process_time()}))
