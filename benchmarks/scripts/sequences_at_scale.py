"""DB [MEMORY_LIMIT]: mine the table `events`, and print the figures as JSON."""

import json
import re
import sys
from pathlib import Path

import sqlmine

db, limit = [*sys.argv[1:], None][:2]
columns = {"object": "object", "time": "time", "item": "item"}
result = sqlmine.sequences("events", db=db, into="out", **columns, memory_limit=limit)
peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
((rows, checksum),) = result.sequences.aggregate("count(*), sum(hash(elements, count))").fetchall()
run = {"seconds": result.run.seconds, "peak": int(peak) * 1024}
print(json.dumps({"rows": rows, "checksum": checksum, **run}))
