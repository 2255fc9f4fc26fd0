"""A short script around another miner: peer_rules.py MINER CSV BASKET ITEM COUNT CONFIDENCE DB.

It reads the file with DuckDB, mines at a given threshold, and stores the rules in DuckDB.
"""

import sys

import duckdb
import pyarrow as pa


def pyfim(baskets: pa.ChunkedArray, min_count: int, confidence: float) -> dict[str, object]:
    import fim

    found = fim.fpgrowth(
        baskets.to_pylist(), "r", -min_count, 100 * confidence, zmin=2, mode="o", report="acl"
    )
    consequent, antecedent, *figures = zip(*found, strict=True) if found else [[]] * 5
    names = ("antecedent", "consequent", "count", "confidence", "lift")
    return dict(zip(names, (antecedent, consequent, *figures), strict=True))


def rusket(baskets: pa.ChunkedArray, min_count: int, confidence: float) -> dict[str, object]:
    from rusket import FPGrowth

    support = (min_count - 0.5) / len(baskets)
    model = FPGrowth.from_transactions(baskets.to_pylist(), min_support=support, use_colnames=True)
    found = model.association_rules(metric="confidence", min_threshold=confidence)
    sides = {side: list(map(list, found[f"{side}s"])) for side in ("antecedent", "consequent")}
    return sides | {name: found[name].to_numpy() for name in ("support", "confidence", "lift")}


miner, source, basket, item, min_count, confidence, database = sys.argv[1:]
connection = duckdb.connect(database)
lines = connection.read_csv(source, dtype={basket: "varchar", item: "varchar"})
grouped = lines.filter(f"{item} is not null").aggregate(f"list(distinct {item})", basket)
mine = {"PyFIM": pyfim, "rusket": rusket}[miner]
rules = pa.table(mine(grouped.to_arrow_table()[0], int(min_count), float(confidence) - 1e-12))
connection.execute("create table rules as from rules")
print(len(rules))
