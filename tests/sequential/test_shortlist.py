"""The shortlist holds what really comes next, and nothing else."""

import random
from collections import Counter
from pathlib import Path

import duckdb
import pytest

import sqlmine
from tests.sequential.support import mine, mine_by_shop, parse
from tests.support import command, records, reported

ITEMS = "abcdefghijklmn"


def shop(seed, customers=400):
    """Each customer's baskets by time. Customers differ in visits, appetite and taste."""
    draw = random.Random(seed)
    found = []
    for _ in range(customers):
        taste = [draw.lognormvariate(0, 0.8) / (place + 1) for place in range(len(ITEMS))]
        days = draw.sample(range(100), min(1 + int(draw.lognormvariate(1.3, 0.8)), 60))
        sizes = {day: 1 + int(draw.lognormvariate(0, 0.8)) for day in sorted(days)}
        found.append({day: set(draw.choices(ITEMS, taste, k=size)) for day, size in sizes.items()})
    return found


def plant(customers, antecedent, consequent, share=0.12):
    """Put the antecedent in some baskets, and the consequent in most of the next ones."""
    draw = random.Random(antecedent + consequent)
    for baskets in customers:
        days = list(baskets)
        for day, next_day in zip(days, [*days[1:], None], strict=True):
            if draw.random() < share:
                baskets[day] |= set(antecedent)
                if next_day is not None and draw.random() < 0.8:
                    baskets[next_day] |= set(consequent)
    return customers


def events(customers):
    return [{(day, item) for day in baskets for item in baskets[day]} for baskets in customers]


def listed(result):
    rows = records(result.top_sequence_rules.order("rank"))
    return [f"{''.join(row['antecedent'][0])} {''.join(row['consequent'])}" for row in rows]


@pytest.mark.parametrize("limits", [{}, {"max_gap": 20}], ids=str)
def test_nothing_is_shortlisted_where_order_is_chance(con, limits):
    shops = {str(seed): events(shop(seed)) for seed in range(10)}
    result = mine_by_shop(shops, db=con, top=300, **limits)
    assert len({row["shop"] for row in records(result.top_sequence_rules)}) <= 1
    rules = dict(result.sequence_rules.aggregate("shop, count(*)").fetchall())
    assert all(rules[name] > 100 for name in shops)


@pytest.mark.parametrize("limits", [{}, {"max_gap": 20}, {"contiguous": True}], ids=str)
def test_planted_rules_and_nothing_padded_from_them(con, limits):
    customers = plant(plant(shop(1, 800), "P", "Q"), "R", "S")
    result = mine(events(customers), db=con, min_count=10, max_size=3, **limits)
    assert sorted(listed(result)) == ["P Q", "R S"]
    padded = "antecedent = [['P', 'a']] and consequent = ['Q'] and baseline_p_value < 1e-7"
    assert records(result.sequence_rules.filter(padded))


def test_two_items_that_only_together_lead_to_a_third(con):
    customers = plant(plant(plant(shop(2, 800), "PQ", "R"), "P", "", 0.3), "Q", "", 0.3)
    assert listed(mine(events(customers), db=con, min_count=10, max_size=3))[0] == "PQ R"


def test_a_repeat_is_listed_only_if_it_beats_the_history(con):
    customers = events(plant(shop(3, 1500), "P", "P", 0.06))
    assert listed(mine(customers, db=con, top=100, contiguous=True)) == ["P P"]
    assert listed(mine(customers, db=con, top=100)) == []  # Any two of them are in some order.


@pytest.mark.parametrize("is_new", [True, False], ids=["new", "dropped"])
def test_an_item_that_is_sold_for_part_of_the_year_is_tied_to_no_other(con, is_new):
    customers = plant(shop(4, 1200), "P", "", 0.3)
    for baskets in customers:
        for day, basket in baskets.items():
            basket -= {"P"} if (day < 70 if is_new else day > 30) else set()
    result = mine(events(customers), db=con, min_count=10, max_size=2)
    assert records(result.sequence_rules.filter("baseline_p_value < 1e-9"))
    assert listed(result) == []
    assert "shortlist is empty" in " ".join(result.run.notes)


def test_what_nearly_always_follows_needs_more_than_a_run_without_misses(con):
    """Chance gives no miss in these 40 objects one time in eight."""
    objects = [{(key % 19, "a")} | {(time, "b") for time in range(20)} for key in range(40)]
    result = mine(objects, db=con, max_size=2)
    [rule] = records(result.sequence_rules.filter("antecedent = [['a']]"))
    assert rule["baseline_p_value"] > 0.05
    assert listed(result) == []


def test_a_few_objects_prove_nothing_however_long(con):
    assert listed(sqlmine.sequences(["ab..." * 200] * 4, db=con, max_gap=1, max_size=2)) == []


@pytest.mark.parametrize(
    "options",
    [{}, {"min_gap": 3, "max_gap": 30}, {"contiguous": True}, {"include": "Q", "max_size": 2}],
    ids=str,
)
def test_top_draws_on_every_pair_that_reaches_the_floor(con, options):
    customers = events(plant(plant(shop(5), "P", "Q"), "R", "Q"))
    every = mine(customers, db=con, min_count=10, **options | {"max_size": 2})
    expected = records(every.top_sequence_rules.order("rank"))
    assert len(expected) == 2
    for memory in ({}, {"memory_limit": "1MB", "threads": 2}):
        result = mine(customers, db=con, top=1, **options, **memory)
        assert ("chunks" in result.run.algorithm_reason) == bool(memory)
        assert result.run.row_counts["sequence_rules"] <= 1
        assert records(result.top_sequence_rules.order("rank")) == expected


@pytest.mark.parametrize(
    "options", [{"min_size": 3}, {"max_size": 1}, {"include": "a"}, {"min_confidence": 0.95}]
)
def test_the_pairs_meet_the_options_too(con, options):
    assert listed(mine(events(plant(shop(5), "P", "Q")), db=con, top=5, **options)) == []


def test_an_item_is_shown_three_times_unless_it_was_named(con):
    customers = events(plant(shop(6), "P", "QRSTU"))
    assert len(listed(mine(customers, db=con, top=5))) == 3
    assert len(listed(mine(customers, db=con, top=5, max_size=2, include="P"))) == 5


def test_of_two_directions_the_stronger_is_shown(con):
    objects = [parse("a@1 b@2 c@9 c@19")] * 300 + [parse("c@1 c@9 b@18 a@19")] * 200
    result = mine(objects, db=con, max_gap=1)
    assert len(records(result.sequence_rules.filter("baseline_p_value < 1e-9"))) == 2
    assert listed(result) == ["a b"]


def test_each_segment_has_its_own_shortlist(con):
    shops = {"x": plant(shop(7), "P", "Q"), "y": plant(shop(8), "Q", "P"), "z": shop(9)}
    result = mine_by_shop({name: events(each) for name, each in shops.items()}, db=con, top=5)
    assert result.top_sequence_rules.columns == ["shop", "rank", *result.sequence_rules.columns[1:]]
    found = result.top_sequence_rules.select("shop, rank, consequent").fetchall()
    assert sorted(found) == [("x", 1, ["Q"]), ("y", 1, ["P"])]


@pytest.mark.parametrize("limits", [(), ("--max-gap", "30 days")], ids=str)
def test_the_command_prints_the_demos_planted_rules_and_no_other(demo_run, tmp_path, limits):
    ran = command(
        *("sequences", "demo.order_lines", "--attach", demo_run[1] / "demo.duckdb", *limits),
        *("--object", "customer_id", "--time", "ordered_at", "--item", "product"),
        *("--db", "next.duckdb", "--into", "next"),
        cwd=tmp_path,
    )
    assert "6 of the 6 rows of next_top_sequence_rules" in ran.stderr
    with duckdb.connect(tmp_path / "next.duckdb") as con:
        rules = con.sql(
            "select antecedent[1] || consequent from next_top_sequence_rules"
        ).fetchall()
    assert Counter(item for (items,) in rules for item in items) == {
        **dict.fromkeys(["Flour", "Caster sugar", "Baking powder"], 2),
        **dict.fromkeys(["Pancake mix", "Maple syrup"], 3),
    }


def test_the_shortlist_is_exported_reported_and_replaced_even_by_an_empty_one(con, tmp_path):
    mine(events(plant(shop(5), "P", "Q")), db=con, into="next", top=5)
    written = {
        Path(file).name: rows for file, rows in sqlmine.export("next", db=con, to=tmp_path).items()
    }
    assert written["next_top_sequence_rules.parquet"] == 1
    page = sqlmine.report("next", db=con, output=tmp_path / "next.html")
    assert "The place in the shortlist" in reported(page)
    assert listed(mine(events(shop(5)), db=con, into="next", top=5)) == []


def test_measuring_the_pairs_in_rounds_loses_none(con):
    draw = random.Random(1)
    funnels = [
        [step for step in range(90) if draw.random() < 0.3 + step % 7 / 20] for _ in range(400)
    ]
    for steps in (12, 90):  # With 12 the items run out, and with 90 the list is full.
        lists = [[step for step in funnel if step < steps] for funnel in funnels]
        every, top = (
            records(
                sqlmine.sequences(lists, db=con, max_size=2, **how).top_sequence_rules.order("rank")
            )
            for how in ({"min_count": 10}, {"top": 5})
        )
        assert top == every
        assert (len(top) == 100) if steps == 90 else (10 < len(top) <= 18)
