"""The same rows when the events, the candidates or the results do not fit in memory."""

import random
import re

import pyarrow as pa
import pytest

import sqlmine
from tests.sequential import oracle
from tests.sequential.support import (
    COLUMNS,
    COUNTS_ONLY,
    count_compiled,
    mine,
    parse,
    sequences_of,
    table,
)
from tests.support import objects, records

# On a borrowed connection the limit binds sqlmine alone. This holds about 60 events.
SMALL = {"memory_limit": "24kB", "threads": 2}


def chunk_count(result):
    found = re.search(r"(\d+) chunks", result.run.algorithm_reason)
    return int(found[1]) if found else 1


def seasons(draw):
    """What is common in some objects is absent from the others."""
    return [
        {(draw.randrange(7), draw.choice(items)) for _ in range(draw.randint(3, 9))}
        for items in ["aab"] * 9 + ["bcc"] * 9 + ["abcd"] * 9
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"min_count": 4},
        {"min_count": 2, "max_size": 3},  # Under the number of chunks, so all that occur are tried.
        {"top": 12},
        {"min_count": 4, "max_gap": 2, "keep": "closed"},
        {"min_count": 3, "contiguous": True},
        {"min_count": 5, "window": 1, "min_gap": 2},
        {"min_count": 12, "counting": "cwin", "max_span": 3, "step": 2},
        {"top": 15, "counting": "cminwin", "max_span": 4},
        {"min_count": 9, "counting": "cdist_o", "max_size": 4},
        {"min_count": 6, "counting": "cdist", "window": 1},
    ],
    ids=str,
)
def test_chunks_give_the_oracles_rows(con, options):
    events = seasons(random.Random(str(options)))
    result = mine(events, db=con, **SMALL, **COUNTS_ONLY, **options)
    assert chunk_count(result) >= 3
    assert (sequences_of(result), result.run.min_count) == oracle.sequences(events, **options)


def test_candidates_in_several_batches_on_threads(con, monkeypatch):
    count_compiled(monkeypatch)
    events, options = seasons(random.Random(1)), {"min_count": 3, "max_size": 3}
    result = mine(events, db=con, **SMALL, **COUNTS_ONLY, **options)
    assert sequences_of(result) == oracle.sequences(events, **options)[0]


def test_segments_and_rules_with_an_included_item(con):
    source = table(seasons(random.Random(2)))
    source = source.append_column(
        "shop", pa.array([key % 2 for key in source["object"].to_pylist()])
    )
    options = {"db": con, "by": "shop", "include": "c", "min_count": 3, **COLUMNS}
    whole, chunked = (sqlmine.sequences(source, **options, **more) for more in ({}, SMALL))
    assert (chunk_count(whole), chunk_count(chunked) > 1) == (1, True)
    for kind in ("sequences", "sequence_rules"):
        rows = [records(getattr(each, kind).order("sequence_id")) for each in (whole, chunked)]
        assert rows[0] == rows[1] != []


def test_finished_levels_move_to_the_database(con):
    """All of them together would pass the limit."""
    options = {"db": con, "min_count": 1, **COUNTS_ONLY}
    result = sqlmine.sequences(["abcdefghijklmno"], memory_limit="3MB", **options)
    assert result.sequences.distinct().count("*").fetchall() == [(2**15 - 1,)]
    result = sqlmine.sequences(["abcdefghij"], memory_limit="30kB", keep="closed", **options)
    assert list(sequences_of(result)) == [tuple(zip("abcdefghij"))]


def test_what_cannot_be_split_is_refused(con):
    events = [{(time, "a") for time in range(100)}, parse("a@1")]
    with pytest.raises(sqlmine.WarehouseError, match=r"One object has \d+ events.*`memory_limit`"):
        mine(events, db=con, min_count=2, **SMALL)
    with pytest.raises(sqlmine.TooManyPatterns, match=r"do not fit in memory.*`memory_limit`"):
        sqlmine.sequences(["abcdefghijklmnopq"], db=con, min_count=1, **SMALL)
    assert not objects(con)
