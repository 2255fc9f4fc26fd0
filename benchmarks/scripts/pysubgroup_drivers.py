"""What an analyst writes with pysubgroup: pysubgroup_drivers.py CSV TARGET DEPTH OUTPUT.

It prints the seconds of the search, and of the search with its table of statistics.
"""

import sys
import time

import pandas as pd
import pysubgroup as ps

source, target, depth, output = sys.argv[1:]
column, _, value = target.partition("=")
rows = pd.read_csv(source)
started = time.perf_counter()
task = ps.SubgroupDiscoveryTask(
    rows,
    ps.BinaryTarget(column, value) if value else ps.NumericTarget(column),
    ps.create_selectors(rows, ignore=[column]),
    qf=ps.StandardQF(0.5) if value else ps.StandardQFNumeric(0.5),
    result_set_size=1000,
    depth=int(depth),
    constraints=[ps.MinSupportConstraint(10)],
)
found = ps.DFS(ps.BitSetRepresentation).execute(task)
searched = time.perf_counter()
table = found.to_dataframe()
print(searched - started, time.perf_counter() - started)
table.to_csv(output, index=False)
