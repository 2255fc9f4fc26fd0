"""Every mix of limits and counting methods, against brute force."""

import itertools
import json
import random

import pytest

import sqlmine
from tests.sequential import oracle
from tests.sequential.support import (
    COUNTS_ONLY,
    count_compiled,
    mine,
    mine_by_shop,
    nested,
    parse,
    random_objects,
    sequences_of,
    spelled,
)
from tests.support import CASES, close, records, unique

COUNTINGS = ("cobj", "cwin", "cminwin", "cdist_o", "cdist")
LIMITS = {"min_gap": (1, 3), "max_gap": (1, 5), "max_span": (0, 7), "window": (1, 3)}
MIXES = [
    (counting, mix)
    for counting in COUNTINGS
    for number in range(5)
    for mix in itertools.combinations([*LIMITS, "contiguous"], number)
    if not {"window", "contiguous"} <= set(mix) and ("max_span" in mix or "win" not in counting)
]
CASE_LIST = [json.loads(line) for line in (CASES / "sequences.jsonl").read_text().splitlines()]


@pytest.fixture(params=[False, True], ids=["plain", "compiled"])
def either_counter(request, monkeypatch):
    count_compiled(monkeypatch, request.param)
    return request.param


def draw_limits(draw, mix):
    limits = {name: draw.randint(*LIMITS[name]) if name in LIMITS else True for name in mix}
    if "min_gap" in limits and "max_gap" in limits:
        limits["min_gap"] = min(limits["min_gap"], limits["max_gap"])
    return limits


def any_limits(draw):
    return draw_limits(draw, draw.choice([mix for counting, mix in MIXES if counting == "cobj"]))


@pytest.mark.parametrize("case", CASE_LIST, ids=lambda case: case["why"])
def test_cases(con, case):
    result = mine(list(map(parse, case["objects"])), db=con, **COUNTS_ONLY, **case["options"])
    assert spelled(result) == case["sequences"]


@pytest.mark.parametrize(("counting", "mix"), MIXES, ids=lambda value: str(value))
def test_every_mix(con, monkeypatch, counting, mix):
    """Plain Python and numba run the same loops, so each takes every other mix."""
    count_compiled(monkeypatch, MIXES.index((counting, mix)) % 2)
    draw = random.Random(f"{counting} {mix}")
    objects = random_objects(draw, events=12) + random_objects(draw, 1, 18, 12, "ab")
    options = draw_limits(draw, mix) | {"counting": counting, "max_size": 4}
    if "win" in counting:
        options["step"] = draw.randint(1, 3)
    options |= draw.choice([{"min_count": 1}, {"min_count": 2}, {"min_support": 0.12}])
    result = mine(objects, db=con, columns=["elements", "count", "support"], **options)
    expected, threshold = oracle.sequences(objects, **options)
    assert (sequences_of(result), result.run.min_count) == (expected, threshold)
    total = oracle.total(objects, **options)
    assert all(row["support"] == row["count"] / total for row in records(result.sequences))


@pytest.mark.parametrize("seed", range(24))
def test_top_keep_and_filters_in_each_segment_as_if_it_were_alone(con, seed):
    draw = random.Random(seed)
    shops = {s: random_objects(draw, 6, 7, 6) + random_objects(draw, 6, 7, 6) for s in "xyz"}
    options = any_limits(draw) | ({"top": draw.randint(3, 25)} if seed % 3 else {"min_count": 2})
    options |= [
        {"keep": "closed"},
        {"keep": "maximal"},
        {},
        {"counting": COUNTINGS[3 + seed // 12]},
    ][seed % 4]
    extras = {"min_size": 3, "max_size": 3, "include": ["b"], "exclude": ["c"]}
    options |= {name: value for name, value in extras.items() if draw.random() < 0.3}
    expected = {shop: oracle.sequences(objects, **options) for shop, objects in shops.items()}
    result = mine_by_shop(shops, db=con, **COUNTS_ONLY, **options)
    for shop, (sequences, _) in expected.items():
        assert sequences_of(result, shop=shop) == sequences
    assert result.run.min_count == min(threshold for _, threshold in expected.values())


def test_top_searches_further_in_the_segment_that_needs_it(con):
    """In x, one closed sequence hides 2^15 others, which are more than a first search holds."""
    long = set(enumerate("abcdefghijklmno"))
    pairs = [parse("p@1 q@2")] * 4 + [parse("q@1 r@2")] * 3 + [parse("r@1 s@2")] * 2
    shops = {"x": [long] * 5 + pairs, "y": pairs}
    options = {"db": con, "top": 2, "keep": "closed", "min_size": 2, **COUNTS_ONLY}
    result = mine_by_shop(shops, **options)
    p, q, r = zip("pqr")
    assert sequences_of(result, shop="x") == {tuple(zip("abcdefghijklmno")): 5, (p, q): 4}
    assert sequences_of(result, shop="y") == {(p, q): 4, (q, r): 3}


def test_top_maximal_sequences_do_not_depend_on_the_number_of_segments(con):
    """In x, a count of 2 leaves one maximal sequence of 2^14, 3 leaves three, and 4 one again."""
    long = set(enumerate("abcdefghijklmn"))
    x = [long] * 2 + [parse("a@1 b@2"), parse("c@1 d@2")] + [parse("e@1 f@2")] * 2
    options = {"db": con, "top": 2, "keep": "maximal", **COUNTS_ONLY}
    alone = sequences_of(mine(x, **options))
    assert alone == {tuple(zip("abcdefghijklmn")): 2}
    others = {str(number): [parse("a@1")] for number in range(1000)}
    assert sequences_of(mine_by_shop({"x": x, **others}, **options), shop="x") == alone


@pytest.mark.parametrize("options", [{}, {"min_size": 3}], ids=str)
def test_a_tie_past_top_is_refused_unless_another_segment_has_sequences(con, options):
    tied, other = [parse("a@1 b@2 c@3 d@4 e@5")] * 3, [parse("a@1 b@2 c@3")] * 2
    options = {"db": con, "top": 4, **COUNTS_ONLY, **options}
    with pytest.raises(
        sqlmine.InputError, match=r"tie at the highest count, 3.*`max_size`.*`keep`"
    ):
        mine(tied, **options)
    result = mine_by_shop({"x": tied, "y": other}, **options)
    assert sequences_of(result, shop="x") == {}
    assert sequences_of(result, shop="y") == sequences_of(mine(other, **options)) != {}


@pytest.mark.parametrize("seed", range(12))
def test_rules(con, seed):
    draw = random.Random(seed)
    objects = random_objects(draw, 8) + random_objects(draw, 8)
    limits = any_limits(draw) if seed % 2 else {"window": seed % 4}
    options = {"min_count": 2, "max_size": 4, "keep": draw.choice(["all", "closed"])}
    options |= {"include": "b"} if seed % 3 == 0 else {}
    confidence = draw.choice([0, 0.5, 0.75])
    result = mine(objects, db=con, min_confidence=confidence, **options, **limits)
    expected = oracle.rules(objects, sequences_of(result), confidence, **limits)
    found = unique(
        ((nested(row["antecedent"]), tuple(row["consequent"])), row)
        for row in records(result.sequence_rules)
    )
    assert found.keys() == expected.keys()
    for rule, columns in expected.items():
        assert {column: found[rule][column] for column in columns} == close(columns)


@pytest.mark.parametrize("seed", range(6))
def test_each_segment_is_a_data_set_of_its_own(con, seed):
    draw = random.Random(seed)
    segments = {
        name: random_objects(draw, most) + [parse("a@1 b@2")] * 8
        for name, most in (("x", 4), ("y", 12), (None, 8))
    }
    options = [{"min_support": 0.15}, {"top": 6}, {"top": 5, "keep": "closed"}][seed % 3]
    if seed % 2 and "keep" not in options:
        options |= {"counting": draw.choice(COUNTINGS), "max_span": 3}
    result = mine_by_shop(segments, db=con, **options)
    rows = records(result.sequences)
    assert all(getattr(result, kind).columns[0] == "shop" for kind in result.tables)
    assert len({row["sequence_id"] for row in rows}) == len(rows)
    thresholds = []
    for name, objects in segments.items():
        expected, threshold = oracle.sequences(objects, **options)
        total = oracle.total(objects, **options)
        found = {
            nested(r["elements"]): (r["count"], r["support"]) for r in rows if r["shop"] == name
        }
        assert found == {pattern: (count, count / total) for pattern, count in expected.items()}
        assert (name, len(objects), threshold) in result.segments.fetchall()
        thresholds.append(threshold)
    assert result.run.min_count == min(thresholds)
    assert result.run.basket_count == sum(map(len, segments.values()))


def test_occurrences_are_counted_alike_in_little_memory(con):
    """There, cdist_o counts one candidate at a time."""
    draw = random.Random(1)
    objects = [{(time, draw.choice("ab")) for time in range(40)}]
    options = {"counting": "cdist_o", "max_span": 20, "max_size": 3, "min_count": 1}
    result = mine(objects, db=con, memory_limit="20kB", **options)
    assert sequences_of(result) == oracle.sequences(objects, **options)[0]


@pytest.mark.parametrize(
    "options",
    [{}, {"max_gap": 90, "min_gap": 2}, {"counting": "cdist_o", "max_span": 150}],
    ids=str,
)
def test_more_items_and_events_than_a_word_has_bits(con, either_counter, options):
    draw = random.Random(2)
    rare = [f"r{number}" for number in range(70)]
    objects = [set() for _ in range(3)]
    for events in objects:
        events.update((draw.randrange(300), item) for item in "aaabbbccc")
    # Each is frequent, and they fill the stretches between the others, but form few patterns.
    for number, events in enumerate(objects):
        times = draw.sample(range(300), 70) if number else [1000] * 70
        events.update(zip(times, rare, strict=True))
    options = {**options, "min_count": 3, "max_size": 3}
    found = sequences_of(mine(objects, db=con, **COUNTS_ONLY, **options))
    limits = {name: options[name] for name in LIMITS if name in options}
    checked = [
        tuple((item,) for item in items)
        for size in (1, 2, 3)
        for items in itertools.product(["a", "b", "r0", "r69"], repeat=size)
    ]
    counts = {
        pattern: sum(
            oracle.count_in(events, pattern, options.get("counting", "cobj"), None, limits)
            for events in objects
        )
        for pattern in checked
    }
    expected = {
        pattern: count
        for pattern, count in counts.items()
        if all(counts[part] >= 3 for part in {pattern, *oracle.within(pattern, contiguous=True)})
    }
    assert any(len(pattern) == 3 for pattern in expected)
    assert {pattern: found[pattern] for pattern in checked if pattern in found} == expected


@pytest.mark.parametrize("max_gap", [None, 70])
def test_elements_of_one_item_far_apart(con, either_counter, max_gap):
    """Here the first end in an object is enough, unless there is a gap limit."""
    draw = random.Random(3)
    objects = [
        {(time, draw.choice("abc") if draw.random() < 0.03 else "x") for time in range(200)}
        for _ in range(5)
    ]
    result = mine(objects, db=con, min_count=2, max_size=4, max_gap=max_gap, **COUNTS_ONLY)
    found = sequences_of(result)
    expected = oracle.frequent(objects, 2, max_size=4, max_gap=max_gap, exclude=["x"])
    assert {pattern: count for pattern, count in found.items() if ("x",) not in pattern} == expected
