"""The objects that match stored sequences, against brute force."""

import random
from collections import Counter

import pytest

import sqlmine
from sqlmine import plan
from tests.sequential import oracle
from tests.sequential.support import count_compiled, mine, parse, table
from tests.support import records

LIMITS = [
    {},
    {"max_gap": 2, "min_gap": 2},
    {"max_span": 3},
    {"window": 1},
    {"window": 2, "max_gap": 3, "max_span": 5},
    {"contiguous": True, "exclude": ["c"]},
]


def some_objects(seed, items="abcd"):
    draw = random.Random(seed)
    return [{(draw.randrange(8), draw.choice(items)) for _ in range(8)} for _ in range(10)]


def holders(objects, pattern, exclude=(), **limits):
    kept = [{event for event in events if event[1] not in exclude} for events in objects]
    return {key for key, own in enumerate(kept) if oracle.occurrences(own, pattern, **limits)}


@pytest.mark.parametrize("seed", range(len(LIMITS)))
def test_sequences_in_other_objects(monkeypatch, seed):
    limits, others = LIMITS[seed], some_objects(seed + 10, "abce")
    count_compiled(monkeypatch, seed == 4)
    columns = ["sequence_id", "elements"]
    result = mine(some_objects(seed), min_count=2, max_size=4, columns=columns, **limits)
    expected = [
        (key, sequence_id)
        for sequence_id, elements in result.sequences.fetchall()
        for key in holders(others, elements, **limits)
    ]
    assert sorted(sqlmine.matches(result, table(others)).matches.fetchall()) == sorted(expected)
    assert expected


def test_a_sequence_rules_objects_may_lack_the_consequent(monkeypatch):
    count_compiled(monkeypatch, False)
    objects, limits = some_objects(1), {"max_gap": 2}
    result = mine(objects, min_count=3, max_size=3, **limits)
    expected = []
    for rule in records(result.sequence_rules):
        whole = holders(objects, [*rule["antecedent"], rule["consequent"]], **limits)
        assert len(whole) == rule["count"]
        begun = holders(objects, rule["antecedent"], **limits)
        expected += [(key, rule["sequence_id"], key in whole) for key in begun]
    monkeypatch.setattr(plan, "events_that_fit", lambda _: 30)  # Several chunks.
    for consequent, flags in [("either", {True, False}), ("absent", {False})]:
        options = {"patterns": "sequence_rules", "consequent": consequent}
        matched = sqlmine.matches(result, table(objects), **options).matches
        rows = matched.select("object, sequence_id, has_consequent").fetchall()
        assert sorted(rows) == sorted(row for row in expected if row[2] in flags)
        assert {row[2] for row in rows} == flags
    with pytest.raises(sqlmine.TooManyPatterns):
        sqlmine.matches(result, table(objects), **options, max_patterns=len(rows) - 1)
    nothing = sqlmine.matches(result, table([parse("z@1")] * 40), patterns="sequences")
    assert not len(nothing.matches)


def test_a_sequence_matches_in_its_own_segment(con):
    con.execute("""
        create table visits as
        select range % 7 as who, ['x', 'y', null][range % 3 + 1] as shop, hash(range) % 3 as page,
            date '2025-01-01' + (hash(range + 999) % 9)::integer as day
        from range(120)
    """)
    options = {"object": "who", "time": "day", "item": "page", "by": "shop", "max_gap": "2 days"}
    result = sqlmine.sequences("visits", **options, min_count=3, db=con)
    as_text = "select * replace (page::varchar as page) from visits where shop is distinct from 'x'"
    matched = sqlmine.matches(result, as_text, patterns="sequences").matches
    counts = result.sequences.filter("shop is distinct from 'x'").select("shop, sequence_id, count")
    assert Counter(matched.select("shop, sequence_id").fetchall()) == {
        (shop, sequence_id): count for shop, sequence_id, count in counts.fetchall()
    }
    assert len(matched)


def test_another_counting_lists_each_object_once():
    result = sqlmine.sequences(["abab", "ba", "aab"], counting="cdist_o", min_count=1)
    matched = sqlmine.matches(result, ["abab", "ba", "aab"], having="label = '{a} -> {b}'")
    assert sorted(matched.matches.select("row_number").fetchall()) == [(1,), (3,)]
    assert "counts were by cdist_o" in " ".join(matched.run.notes)
