"""ADDRESS MIN_COUNT MINER: from the table `sales` to published rules. Prints the figures as JSON.

MINER is sqlmine, or a function of PyFIM or rusket, which pandas reads and writes for.
"""

import json
import re
import sys
import time
from itertools import pairwise
from pathlib import Path

address, min_count, miner = sys.argv[1], int(sys.argv[2]), sys.argv[3]
CONFIDENCE = 0.5


def by_sqlmine(**options: object) -> int:
    import sqlmine

    options |= {"min_count": min_count, "min_confidence": CONFIDENCE, "max_consequent": 1}
    lines = {"basket": "basket", "item": "item", "into": "out", "memory_limit": "1GB"}
    return sqlmine.rules("sales", db=address, **lines, **options).run.row_counts["rules"]


def by_pyfim(offsets, items) -> list[tuple]:
    import fim

    items = items.tolist()
    baskets = [items[start:end] for start, end in pairwise(offsets.tolist())]
    limits = {"supp": -min_count, "conf": CONFIDENCE * 100 * (1 - 1e-12), "zmin": 2}
    rules = fim.fpgrowth(baskets, target="r", mode="o", report="ac", **limits)
    return [(list(antecedent), [item], *figures) for item, antecedent, *figures in rules]


def by_rusket(offsets, items) -> list[tuple]:
    """Straight to its Rust functions, which is quicker than its public interface."""
    from rusket import _rusket as rust

    counts, ends, found = rust.fpgrowth_from_csr(offsets, items, items.max() + 1, min_count, None)
    itemsets = [sorted(found[start:end].tolist()) for start, end in pairwise(ends)]
    n, figures = len(offsets) - 1, ["support", "confidence"]
    *sides, (supports, confidences) = rust.association_rules_inner(
        itemsets, (counts / n).tolist(), n, "confidence", CONFIDENCE * (1 - 1e-12), False, figures
    )
    rules = zip(*sides, (round(each * n) for each in supports), confidences, strict=True)
    return [rule for rule in rules if len(rule[1]) == 1]


def by_pandas(mine) -> int:
    import numpy as np
    import pandas as pd
    import sqlalchemy

    drivers = {"postgresql": "postgresql+psycopg", "mysql": "mysql+pymysql", "sqlite": "sqlite"}
    scheme, rest = address.split(":", 1)
    engine = sqlalchemy.create_engine(f"{drivers[scheme]}:{rest}")
    lines = pd.read_sql("select basket, item from sales", engine)
    pairs = np.sort(lines["basket"].to_numpy() << 32 | lines["item"].to_numpy())
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    offsets = np.flatnonzero(np.diff(pairs >> 32, prepend=-1, append=-1)).astype(np.int32)
    rules = [
        (json.dumps(antecedent), json.dumps(consequent), *figures)
        for antecedent, consequent, *figures in mine(offsets, pairs.astype(np.int32))
    ]
    frame = pd.DataFrame(rules, columns=["antecedent", "consequent", "count", "confidence"])
    frame.to_sql("peer", engine, if_exists="replace", index=False)
    return len(frame)


rows = {
    "sqlmine": lambda: by_sqlmine(columns=["antecedent", "consequent", "count", "confidence"]),
    "sqlmine, every table": by_sqlmine,
    "PyFIM": lambda: by_pandas(by_pyfim),
    "rusket": lambda: by_pandas(by_rusket),
}[miner]()
# Unlike getrusage, this does not count what the parent process held.
peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
print(json.dumps({"rows": rows, "peak": int(peak) * 1024, "cpu": time.process_time()}))
