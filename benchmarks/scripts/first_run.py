"""A first job's seconds, rows and miner: first_run.py DATABASE MIN_COUNT ALGORITHM.

It imports nothing that a miner might need, so that each pays for its own start.
"""

import sys
import time

import duckdb

from sqlmine import itemsets

database, min_count, algorithm = sys.argv[1:]
connection = duckdb.connect()
connection.execute(f"attach '{database}' as stored (read_only)")
connection.execute("create table lines as from stored.lines")
options = {"basket": "basket", "item": "item", "columns": ["items", "count"], "into": "out"}
started = time.perf_counter()
result = itemsets(
    "lines", db=connection, min_count=min_count or None, algorithm=algorithm, **options
)
print(time.perf_counter() - started, result.run.row_counts["itemsets"], result.run.algorithm)
