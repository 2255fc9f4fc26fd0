"""Making events, and reading results."""

import random

import pyarrow as pa

from sqlmine.engine.machine import calling
from tests import shared
from tests.support import records, unique

COLUMNS = {"object": "object", "time": "time", "item": "item"}
COUNTS_ONLY = {"columns": ["elements", "count"]}  # Spares the rules, most of a small run.


def count_compiled(monkeypatch, is_compiled=True):
    """Run the kernels as machine code or as plain Python, which checks every index."""
    if not is_compiled:
        monkeypatch.setattr(calling, "loaded", lambda kernel: lambda given: kernel(*given))


def parse(text):
    """In "ab@3 c@4", a letter is an item."""
    parts = (part.split("@") for part in text.split())
    return {(int(time), item) for items, time in parts for item in items}


def table(objects, seed=0):
    """Shuffled, with some rows twice. An object with no events is a row with no item."""
    draw = random.Random(seed)
    rows = [
        (key, *event) for key, own in enumerate(objects) for event in sorted(own) or [(0, None)]
    ]
    rows += draw.sample(rows, len(rows) // 5)
    draw.shuffle(rows)
    keys, times, items = zip(*rows, strict=True)
    return pa.table({"object": keys, "time": times, "item": pa.array(items, pa.string())})


def mine(objects, **options):
    return shared.sequences(table(objects), **COLUMNS, **options)


def mine_by_shop(shops, **options):
    """`shops` has the objects of each segment."""
    parts = {shop: table(objects) for shop, objects in shops.items()}
    source = pa.concat_tables(
        part.append_column("shop", pa.array([shop] * len(part), pa.string()))
        for shop, part in parts.items()
    )
    return shared.sequences(source, by="shop", **COLUMNS, **options)


def nested(elements):
    return tuple(map(tuple, elements))


def sequences_of(result, **segment):
    rows = [row for row in records(result.sequences) if segment.items() <= row.items()]
    return unique((nested(row["elements"]), row["count"]) for row in rows)


def spelled(result):
    """As "ab c": a space separates elements."""
    return {
        " ".join("".join(map(str, element)) for element in pattern): count
        for pattern, count in sequences_of(result).items()
    }


def random_objects(draw, objects=4, events=9, times=9, items="abc"):
    return [
        {(draw.randrange(times) - 3, draw.choice(items)) for _ in range(draw.randint(0, events))}
        for _ in range(draw.randint(1, objects))
    ]
