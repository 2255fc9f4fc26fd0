"""Ids, limits on size, the command, and published results."""

import hashlib
import math
import random
import uuid

import pyarrow as pa
import pytest

import sqlmine
from sqlmine.engine.observer import Observer
from sqlmine.verbs.sequences import VERB
from tests.sequential.support import COLUMNS, COUNTS_ONLY, mine, parse, spelled, table
from tests.support import command, objects, public, records


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def test_ids_follow_the_documented_recipe(con):
    a, b, c = (int(md5(item), 16) for item in "abc")
    elements = f"{uuid.UUID(int=a ^ b)}>{uuid.UUID(int=c)}"
    source = table([parse("ab@1 c@2")])
    source = source.append_column("shop", pa.array(["x"] * len(source)))
    source = source.append_column("till", pa.nulls(len(source), pa.int32()))
    for by, text in ((None, elements), (["shop", "till"], f"{md5('x')}::{elements}")):
        result = sqlmine.sequences(source, db=con, **COLUMNS, min_count=1, min_size=3, by=by)
        for relation in (result.sequences, result.sequence_rules):
            assert [row["sequence_id"] for row in records(relation)] == [uuid.UUID(md5(text))]
    assert md5(elements) == "648d1f34c374546b53f46380c3514bbf"


def test_levels_and_pruning(con):
    """{a, b} {c} occurs twice and its parents are frequent, but {a} {c} occurs once."""
    events = [parse("a@1 b@1 b@2 c@3")]
    result = mine(events * 2, db=con, min_count=2, max_size=2)
    assert [(each.candidates, each.frequent) for each in result.levels] == [(3, 3), (9 + 3, 5)]
    events = [parse("a@1 b@1 b@2 c@3"), parse("a@1"), parse("c@1")]
    result = mine(events, db=con, min_count=2, window=1, counting="cdist_o")
    assert spelled(result) == {"a": 2, "b": 2, "c": 2, "ab": 2, "b c": 2}
    assert result.levels[-1].pruned == 1


@pytest.mark.parametrize("window", [0, 1])
def test_occurrences_are_counted_without_listing_them(con, window):
    options = {"db": con, "counting": "cdist_o", "min_count": 1, "window": window}
    result = sqlmine.sequences(["a" * 1000], max_size=7, **options)
    assert spelled(result) == {" ".join("a" * k): math.comb(1000, k) for k in range(1, 8)}
    with pytest.raises(sqlmine.InputError, match=r"2\^63.*`max_size` 7"):
        sqlmine.sequences(["a" * 1000], **options)


def test_substrings_of_one_long_sequence(con):
    genome = "".join(random.Random(1).choices("acgt", k=30_000))
    options = {"db": con, "contiguous": True, "min_size": 5, "max_size": 5, "min_count": 1}
    every = spelled(sqlmine.sequences([genome], counting="cdist_o", **options))
    apart = spelled(sqlmine.sequences([genome], counting="cdist", **options))
    assert sum(every.values()) == len(genome) - 4
    assert apart == {pattern: genome.count(pattern.replace(" ", "")) for pattern in every}


def test_an_explosion_is_refused_before_it_is_built(con):
    items = random.Random(1).sample(range(40), 40)
    con.execute("create table lists as select ? as items", [items])
    levels, observer = [], Observer()
    observer.level = levels.append
    options = VERB.options.parse({"db": con, "into": "out", "min_count": 1})
    with pytest.raises(sqlmine.TooManyPatterns, match=r"`max_patterns`.*`top`"):
        VERB.execute("lists", options, observer)
    assert [level.size for level in levels] == [1, 2, 3, 4]
    assert objects(con) == {"lists", "sqlmine_runs", "sqlmine_levels"}
    result = sqlmine.sequences("lists", db=con, min_count=1, max_size=5, columns=["count"])
    assert result.run.row_counts == {"sequences": sum(math.comb(40, k) for k in range(1, 6))}


def test_max_patterns_counts_the_rows_that_are_kept(con):
    options = {"db": con, "min_count": 1, **COUNTS_ONLY}
    assert len(spelled(sqlmine.sequences(["abcd"], max_patterns=15, **options))) == 15
    assert len(spelled(sqlmine.sequences(["abcd"], max_patterns=1, keep="closed", **options))) == 1
    for more in ({"max_patterns": 14}, {"max_patterns": 10, "min_size": 2}):
        with pytest.raises(sqlmine.TooManyPatterns):
            sqlmine.sequences(["abcd"], **more, **options)


def test_inside_a_callers_transaction(con):
    con.execute("begin")
    mine([parse("a@1 b@2")] * 2, db=con, into="next", keep="closed")
    assert con.sql("select label from next_sequences").fetchall() == [("{a} -> {b}",)]
    con.execute("rollback")
    assert not objects(con)


def test_zaki(con):
    lines = map(str.split, public("sequences/zaki.txt").read_text().splitlines())
    rows = [{"object": w[0], "time": int(w[1]), "item": w[3:]} for w in lines if w]
    options = {"db": con, "min_confidence": 0.5, **COLUMNS}
    twice = sqlmine.sequences(pa.Table.from_pylist(rows), min_count=2, **options)
    assert twice.run.row_counts == {"sequences": 18, "sequence_rules": 10, "top_sequence_rules": 0}
    once = sqlmine.sequences(pa.Table.from_pylist(rows), min_count=1, **options)
    assert once.run.row_counts["sequences"] == 3917


@pytest.mark.parallel
@pytest.mark.slow
def test_sign(con):
    result = sqlmine.sequences(public("sequences/SIGN.txt"), db=con, min_count=146)
    assert (result.run.basket_count, result.run.row_counts["sequences"]) == (730, 9718)


@pytest.mark.parallel
@pytest.mark.slow
def test_online_retail_with_no_threshold(tmp_path):
    done = command(
        *("sequences", public("shops/online_retail.csv.gz"), "--max-gap", "30 days"),
        *("--object", "CustomerID", "--time", "InvoiceDate"),
        *("--item", "StockCode", "--label", "Description"),
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[2].count("{RABBIT NIGHT LIGHT}") == 2
    assert "N = 4,372 objects" in done.stderr
    assert "Skipped 135,080 rows with no object" in done.stderr
