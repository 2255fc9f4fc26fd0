"""Other miners, from the table `lines` to the table `peer`, with Arrow at both ends.

Those that round thresholds in floating point get them half a basket low.
"""

from collections.abc import Callable
from functools import partial
from itertools import chain, pairwise

import duckdb
import numpy as np
import pyarrow as pa

from benchmarks.workloads import Workload

Connection = duckdb.DuckDBPyConnection
Peer = Callable[[Connection, Workload], str]
LIBRARIES = ["efficient_apriori", "fim", "mlxtend.frequent_patterns", "rusket", "scipy.sparse"]
JUST_UNDER = 1 - 1e-12


def _baskets(connection: Connection) -> tuple[np.ndarray, np.ndarray]:
    """Offsets and items."""
    query = "select list(item) as items from lines group by basket"
    column = connection.sql(query).to_arrow_table()["items"].combine_chunks()
    return column.offsets.to_numpy(), column.values.to_numpy()


def _matrix(connection: Connection):
    from scipy.sparse import csr_array

    offsets, items = _baskets(connection)
    matrix = csr_array((np.ones(len(items), bool), items.copy(), offsets.copy()))
    matrix.sum_duplicates()
    return matrix


def _python_baskets(connection: Connection) -> list[list[int]]:
    offsets, items = (array.tolist() for array in _baskets(connection))
    return [items[start:end] for start, end in pairwise(offsets)]


def _lists(rows) -> pa.Array:
    return pa.array(rows, pa.list_(pa.int32()))


def _store(connection: Connection, **columns) -> str:
    table = pa.table(columns)
    connection.register("found", pa.Table.from_batches(table.to_batches(122_880), table.schema))
    connection.execute("create or replace table peer as from found")
    connection.unregister("found")
    return "peer"


def pyfim(method: str, connection: Connection, job: Workload) -> str:
    import fim

    mine = partial(getattr(fim, method), _python_baskets(connection), supp=-job.min_count)
    if job.min_confidence is None:
        rows = mine(
            target={"all": "s"}.get(job.keep, job.keep[0]),
            **({"zmax": job.max_size} if job.max_size else {}),
        )
        return _store(connection, items=_lists([r[0] for r in rows]), count=[r[1] for r in rows])
    confidence = job.min_confidence * 100 * JUST_UNDER
    rows = mine(target="r", conf=confidence, zmin=2, mode="o", report="ac")
    heads = np.array([row[0] for row in rows], np.int32)
    return _store(
        connection,
        antecedent=_lists([row[1] for row in rows]),
        consequent=pa.ListArray.from_arrays(np.arange(len(rows) + 1, dtype=np.int32), heads),
        count=[row[2] for row in rows],
        confidence=[row[3] for row in rows],
    )


def rusket(method: str, connection: Connection, job: Workload) -> str:
    """Straight to its Rust functions, without the pandas frames of its public interface."""
    from rusket import _rusket as rust

    matrix = _matrix(connection)
    baskets, columns = matrix.shape
    counts, offsets, items = getattr(rust, f"{method}_from_csr")(
        matrix.indptr, matrix.indices, columns, job.min_count, job.max_size
    )
    itemsets = pa.ListArray.from_arrays(offsets.view(np.int32), items.view(np.int32))
    if job.min_confidence is None:
        return _store(connection, items=itemsets, count=counts.view(np.int64))
    antecedents, consequents, (support, confidence) = rust.association_rules_inner(
        [sorted(each) for each in itemsets.to_pylist()],
        (counts / baskets).tolist(),
        baskets,
        "confidence",
        job.min_confidence * JUST_UNDER,
        False,
        ["support", "confidence"],
    )
    return _store_rules(
        connection, job, antecedents, consequents, np.array(support) * baskets, confidence
    )


def mlxtend(method: str, connection: Connection, job: Workload) -> str:
    import pandas as pd
    from mlxtend import frequent_patterns

    matrix = _matrix(connection).tocsc()
    baskets = matrix.shape[0]
    kept = np.flatnonzero(np.diff(matrix.indptr) >= job.min_count)  # Spares it a huge frame.
    frame = pd.DataFrame(matrix[:, kept].toarray(), columns=kept.tolist())
    extra = {"low_memory": True} if method == "apriori" else {}
    found = getattr(frequent_patterns, method)(
        frame, (job.min_count - 0.5) / baskets, use_colnames=True, max_len=job.max_size, **extra
    )
    if job.min_confidence is None:
        counts = np.rint(found.support.to_numpy() * baskets).astype(np.int64)
        return _store(connection, items=_lists(map(list, found.itemsets)), count=counts)
    rules = frequent_patterns.association_rules(
        found,
        baskets,
        min_threshold=job.min_confidence * JUST_UNDER,
        return_metrics=["support", "confidence"],
    )
    sides = (list(map(list, side)) for side in (rules.antecedents, rules.consequents))
    return _store_rules(connection, job, *sides, rules.support * baskets, rules.confidence)


def _store_rules(
    connection: Connection, job: Workload, antecedents, consequents, counts, confidence
):
    table = pa.table(
        {
            "antecedent": _lists(antecedents),
            "consequent": _lists(consequents),
            "count": np.rint(counts).astype(np.int64),
            "confidence": np.asarray(confidence),
        }
    )
    if job.max_consequent:
        table = table.filter(table["consequent"].combine_chunks().value_lengths().to_numpy() == 1)
    return _store(connection, **dict(zip(table.column_names, table.columns, strict=True)))


def efficient_apriori(connection: Connection, job: Workload) -> str:
    from efficient_apriori import itemsets_from_transactions

    baskets = _python_baskets(connection)
    levels, _ = itemsets_from_transactions(baskets, (job.min_count - 0.5) / len(baskets), 100)
    rows = list(chain.from_iterable(level.items() for level in levels.values()))
    return _store(connection, items=_lists([r[0] for r in rows]), count=[r[1] for r in rows])


def self_join(connection: Connection, job: Workload) -> str:
    """What an analyst writes by hand, with the single items that sqlmine also gives."""
    connection.execute(f"""
        create or replace table peer as
        with once as (select distinct basket, item from lines)
        select [item] as items, count(*) as count from once
        group by item having count(*) >= {job.min_count}
        union all
        select [a.item, b.item], count(*)
        from once as a join once as b on a.basket = b.basket and a.item < b.item
        group by a.item, b.item having count(*) >= {job.min_count}
    """)
    return "peer"


PEERS: dict[str, Peer] = {
    "rusket fpgrowth": partial(rusket, "fpgrowth"),
    "PyFIM eclat": partial(pyfim, "eclat"),
    "PyFIM fpgrowth": partial(pyfim, "fpgrowth"),
    "rusket eclat": partial(rusket, "eclat"),
    "mlxtend fpgrowth": partial(mlxtend, "fpgrowth"),
    "mlxtend apriori": partial(mlxtend, "apriori"),
    "efficient-apriori": efficient_apriori,
    "self-join": self_join,
}
# One of these that is outrun on a suite's first job sits out the rest.
IN_PYTHON = {"mlxtend fpgrowth", "mlxtend apriori", "efficient-apriori"}
