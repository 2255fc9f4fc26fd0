"""DB NAME SOURCE OPTIONS: run `matches` within 1 GB, and print the figures as JSON."""

import json
import re
import sys
import time
from pathlib import Path

import sqlmine

db, name, source, options = sys.argv[1:]
try:
    result = sqlmine.matches(
        name, source, db=db, into=name, memory_limit="1GB", **json.loads(options)
    )
    rows = f"{result.run.row_counts['matches']:,}"
except sqlmine.TooManyPatterns:
    rows = "refused"
peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
print(json.dumps({"rows": rows, "seconds": time.process_time(), "peak": int(peak) * 1024}))
