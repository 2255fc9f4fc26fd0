"""How often the offers are right, and how long they take."""

import statistics
import time
from collections.abc import Iterator

import duckdb
import numpy as np
import pyarrow as pa
from scipy import sparse

import sqlmine
from benchmarks import data
from benchmarks.timing import Comparison, medians

_OFFERS, _TRIALS_PER_BASKET = 5, 5
_EASE_ITEMS, _EASE_PENALTY = 4000, 200
_CARTS, _SECONDS_ALLOWED = 100_000, 5.0
_FILES = {
    "Online Retail": ("shops/online_retail.csv.gz", "InvoiceNo", "StockCode"),
    "Groceries": ("shops/groceries_long.csv", "basket", "item"),
}
_COLUMNS = {"basket": "basket", "item": "item"}


def _shop(name: str) -> duckdb.DuckDBPyConnection:
    """The table lines(basket, item): baskets from 0 in order of time, and no cancellations."""
    if name not in _FILES:
        return data.load(name)
    file, basket, item = _FILES[name]
    connection = duckdb.connect()
    connection.execute(f"""
        create table lines as
        select distinct dense_rank() over (order by basket) - 1 as basket, item
        from (
            select try_cast({basket} as integer) as basket, {item} as item
            from read_csv('{data.public(file)}', all_varchar = true)
        )
        where basket is not null
    """)
    return connection


def _split(name: str) -> tuple[sparse.csr_array, sparse.csr_array, np.ndarray]:
    """Earlier baskets, later carts, and each cart's hidden item. Item 0 is the best seller."""
    with _shop(name) as connection:
        lines = connection.sql("select distinct basket, item from lines order by all").fetchnumpy()
    _, items = np.unique(lines["item"], return_inverse=True)
    baskets = sparse.csr_array((np.ones(len(items), np.float32), (lines["basket"], items)))
    cut = baskets.shape[0] * 4 // 5
    baskets = baskets[:, np.argsort(-baskets[:cut].sum(axis=0), kind="stable")]
    later, random = baskets[cut:], np.random.default_rng(1)
    trials = [
        (row, item)
        for row, own in enumerate(np.split(later.indices, later.indptr[1:-1]))
        for item in random.permutation(own)[: _TRIALS_PER_BASKET * (len(own) > 1)]
    ]
    rows, hidden = np.array(trials).T
    # A basket counts once in all, however many of its items are tried.
    shares = 1 / np.bincount(rows)[rows]
    gaps = sparse.csr_array((np.ones(len(rows)), (np.arange(len(rows)), hidden)), later[rows].shape)
    carts = (later[rows] - gaps).astype(np.float32)
    carts.eliminate_zeros()
    return baskets[:cut], carts, np.rec.fromarrays([hidden, shares], names="item, share")


def _by_scores(carts: sparse.csr_array, weights, base: np.ndarray | float = 0) -> np.ndarray:
    """Each cart's offers, where an item's score is `base` plus the cart's `weights` for it."""
    carts, offers = carts[:, : weights.shape[0]], []
    for first in range(0, carts.shape[0], 2000):
        some = carts[first : first + 2000]
        scores = some @ weights
        scores = (scores.toarray() if sparse.issparse(scores) else scores) + base
        scores[some.nonzero()] = -np.inf
        offers.append(np.argpartition(-scores, _OFFERS, axis=1)[:, :_OFFERS].copy())
    return np.concatenate(offers)


def _by_sqlmine(mine, earlier: sparse.csr_array, carts: sparse.csr_array) -> np.ndarray:
    mined, lines = (pa.table(list(m.nonzero()), names=list(_COLUMNS)) for m in (earlier, carts))
    result = sqlmine.recommend(mine(mined, **_COLUMNS), lines, per_basket=_OFFERS)
    rows = result.recommendations.select("basket, rank, item").fetchnumpy()
    offers = np.full((carts.shape[0], _OFFERS), -1)
    offers[rows["basket"], rows["rank"] - 1] = rows["item"]
    return offers


def hits(repeats: int) -> Iterator[dict[str, str]]:
    """The share of later baskets whose hidden item is offered"""
    ratios = []
    for name in ("Online Retail", "Groceries", "retail"):
        earlier, carts, hidden = _split(name)
        together = (earlier.T @ earlier).tocsr()
        sold = together.diagonal()
        scale = sparse.diags_array(np.maximum(sold, 1) ** -0.5)
        common = together[:_EASE_ITEMS, :_EASE_ITEMS].toarray()
        inverse = np.linalg.inv(common + _EASE_PENALTY * np.eye(len(common), dtype=np.float32))
        offers = {
            "Best sellers": _by_scores(carts, sparse.csr_array(common.shape), sold[: len(common)]),
            "Cosine neighbours": _by_scores(carts, (scale @ together @ scale).tocsr()),
            "EASE": _by_scores(carts, np.ascontiguousarray(-inverse / inverse.diagonal())),
            "`rules`": _by_sqlmine(sqlmine.rules, earlier, carts),
            "`related`": _by_sqlmine(sqlmine.related, earlier, carts),
        }
        found = {
            method: np.average(
                (each == hidden["item"][:, None]).any(axis=1), weights=hidden["share"]
            )
            for method, each in offers.items()
        }
        ratios.append(found["`related`"] / found["EASE"])
        cells = {method: f"{share:.1%}" for method, share in found.items()}
        yield {"Job": name, **cells, "Of EASE's": f"{ratios[-1]:.1%}"}
    mean = statistics.geometric_mean(ratios)
    yield {"Job": "Geometric mean", **dict.fromkeys(cells, ""), "Of EASE's": f"{mean:.1%}"}


def recommending(repeats: int) -> Iterator[Comparison]:
    """Recommending for 100,000 carts"""
    jobs = [
        ("Online Retail", sqlmine.related, {}),
        ("Online Retail", sqlmine.rules, {"min_count": 70}),
        ("retail", sqlmine.rules, {"min_count": 10}),
        ("chess", sqlmine.rules, {"min_count": 2010, "min_confidence": 0.9, "max_consequent": 1}),
    ]
    for name, mine, options in jobs:
        with _shop(name) as connection:
            run = mine("lines", db=connection, into="out", **_COLUMNS, **options).run
            # Later copies of a basket lack a fifth of its items.
            connection.execute(f"""
                create table carts as
                select basket + copy * {run.basket_count} as basket, item
                from lines, range({_CARTS // run.basket_count + 1}) as copies(copy)
                where lines.basket + copy * {run.basket_count} < {_CARTS}
                    and (copy = 0 or hash(lines.basket, item, copy) % 5 > 0)
            """)

            def seconds(connection=connection) -> float:
                started = time.perf_counter()
                sqlmine.recommend("out", "carts", db=connection, into="out")
                return time.perf_counter() - started

            took = medians({"sqlmine": seconds}, repeats)["sqlmine"]
        job = f"{name}, {run.row_counts[run.verb]:,} rows of `{run.verb}`"
        yield Comparison(job, None, "the time allowed", _SECONDS_ALLOWED, took, 1)


SUITES = [hits, recommending]
