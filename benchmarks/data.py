"""The benchmarks' inputs, each loaded as the table lines(basket, item)."""

import os
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa


class MissingData(Exception):
    """A public data set is not on this machine."""


def public(relative: str) -> Path:
    folder = os.environ.get("SQLMINE_DATA")
    if not folder or not (Path(folder) / relative).exists():
        raise MissingData(f"needs {relative} under $SQLMINE_DATA")
    return Path(folder) / relative


def load(name: str) -> duckdb.DuckDBPyConnection:
    basket, item = generated(1_000_000) if name == "generated" else _fimi(name)
    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    connection.register("loaded", pa.table({"basket": basket, "item": item}))
    connection.execute("create table lines as from loaded")
    connection.unregister("loaded")
    return connection


def _fimi(name: str) -> tuple[np.ndarray, np.ndarray]:
    rows = [line.split() for line in public(f"baskets/{name}.dat").read_text().splitlines()]
    basket = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows])
    return basket, np.array([item for row in rows for item in row], dtype=np.int32)


def grocer(trips: int, products: int, seed: int = 2) -> pa.Table:
    """A year of a grocer's lines, about ten to a trip, whose households mostly buy as they did."""
    random = np.random.default_rng(seed)
    households = trips // 60
    popularity = 1 / (np.arange(products) + 5)
    popularity /= popularity.sum()
    trip = np.repeat(np.arange(trips), random.geometric(1 / 9, trips))
    household, day = random.integers(0, households, trips), np.sort(random.integers(0, 365, trips))
    habits = random.choice(products, (households, 60), p=popularity)
    usual = habits[household[trip], random.integers(0, 60, len(trip))]
    product = random.choice(products, len(trip), p=popularity)
    product = np.where(random.random(len(trip)) < 0.5, usual, product)
    paired = np.flatnonzero(random.random(len(trip)) < 0.4 * (product % 8 == 0))
    trip = np.insert(trip, paired, trip[paired])
    product = np.insert(product, paired, product[paired] + 1)
    names = pa.array([f"Aisle {n % 40} product {n}" for n in random.permutation(products + 1)])
    return pa.table(
        {
            "basket": 30_000_000_000 + 7 * trip,
            "household": household[trip],
            "day": np.datetime64("2024-01-01") + day[trip],
            "item": names.take(product),
            "amount": np.round(random.gamma(2, 1.6, len(trip)), 2),
        }
    )


def generated(baskets: int, items: int = 50_000, seed: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """About ten lines a basket: Zipf items, and in one basket of five a planted bundle."""
    random = np.random.default_rng(seed)
    popularity = 1 / (np.arange(items) + 10)
    basket = np.repeat(np.arange(baskets), 1 + random.poisson(8.2, baskets))
    item = random.choice(items, len(basket), p=popularity / popularity.sum())
    bundles = random.integers(0, items, (500, 4))
    buyers = np.flatnonzero(random.random(baskets) < 0.2)
    basket = np.concatenate([basket, np.repeat(buyers, 4)])
    item = np.concatenate([item, bundles[random.integers(0, len(bundles), len(buyers))].ravel()])
    order = np.argsort(basket, kind="stable")
    return basket[order].astype(np.int32), random.permutation(items).astype(np.int32)[item[order]]
