"""What the tests share: making sources, and reading results."""

import gzip
import os
import random
import re
from base64 import b64decode
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import strategies as st

from tests.processes import command as command

CASES = Path(__file__).parent / "cases"
COLUMNS = {"basket": "basket", "item": "item"}
MINERS = {
    "prefix": {"algorithm": "apriori", "candidates": "prefix"},
    "extend": {"algorithm": "apriori", "candidates": "extend"},
    "fpgrowth": {"algorithm": "fpgrowth"},
    "son": {"algorithm": "son", "chunks": 3},
}
_FITTED = ("baseline_p_value", "max_p_value")  # The normal tail is good to seven digits.
every_miner = pytest.mark.parametrize("miner", MINERS.values(), ids=MINERS)


def missing(reason):
    """Skip for a part that this machine lacks. CI has every part, so there it is a failure."""
    if os.environ.get("SQLMINE_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


def public(relative):
    path = Path(os.environ.get("SQLMINE_DATA", "/nowhere")) / relative
    if not path.exists():
        missing("needs the public data sets: set SQLMINE_DATA (see docs/contributing.md)")
    return path


def lines(baskets):
    """Baskets as a table of lines. An empty basket is a line with no item."""
    pairs = [(key, item) for key, basket in enumerate(baskets) for item in basket or [None]]
    items = [item for _, item in pairs]
    item_type = None if any(item is not None for item in items) else pa.string()
    keys = pa.array([key for key, _ in pairs], pa.int64())
    return pa.table({"basket": keys, "item": pa.array(items, item_type)})


def store(con, baskets, table="lines"):
    con.register("staged", lines(baskets))
    con.execute(f"create or replace table {table} as from staged")
    con.unregister("staged")


def small_baskets(items="abcdefg"):
    """Lines may repeat, baskets may be empty, and whole baskets recur."""
    repeated = st.tuples(st.lists(st.sampled_from(items), max_size=8), st.integers(1, 4))
    groups = st.lists(repeated, min_size=1, max_size=12)
    return groups.map(lambda drawn: [basket for basket, times in drawn for _ in range(times)])


def random_baskets(seed, count, items, width, bundles=0):
    """Skewed items and, in some baskets, most of a bundle."""
    draw = random.Random(seed)
    weights = list(accumulate(1 / (rank + 3) for rank in range(items)))
    planted = [draw.sample(range(items), draw.randint(2, 4)) for _ in range(bundles)]
    baskets = [
        draw.choices(range(items), cum_weights=weights, k=draw.randint(0, width))
        for _ in range(count)
    ]
    for basket in baskets:
        if planted and draw.random() < 0.4:
            basket += [item for item in draw.choice(planted) if draw.random() < 0.9]
    return baskets


def records(relation):
    columns = relation.columns
    return [dict(zip(columns, row, strict=True)) for row in relation.fetchall()]


def unique(pairs):
    pairs = list(pairs)
    assert len(dict(pairs)) == len(pairs), "a pattern is listed twice"
    return dict(pairs)


def itemsets_of(result):
    return unique(
        (tuple(items), n) for items, n in result.itemsets.select("items, count").fetchall()
    )


def rules_of(result, table="rules"):
    rows = records(getattr(result, table))
    return unique(((tuple(r.pop("antecedent")), tuple(r.pop("consequent"))), r) for r in rows)


def close(expected):
    """Fractions and floats to rounding error; everything else exactly."""
    return {
        column: pytest.approx(float(value), rel=1e-5 if column in _FITTED else 1e-9, abs=1e-15)
        if isinstance(value, Fraction | float)
        else value
        for column, value in expected.items()
    }


def objects(con):
    """Every table and view on a connection, temporary ones included."""
    return {
        name for (name,) in con.sql("select table_name from information_schema.tables").fetchall()
    }


def reported(file):
    """The JSON that a report holds, as text."""
    packed = re.search('id="data">([^<]*)', file.read_text("utf-8"))[1]
    return gzip.decompress(b64decode(packed)).decode()
