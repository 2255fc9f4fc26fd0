"""Segments, narrow questions and their errors."""

import hashlib
import uuid

import pandas as pd
import pytest

import sqlmine
from tests import shared
from tests.support import COLUMNS, MINERS, lines, random_baskets, records, rules_of


def mine(baskets, verb=shared.rules, **options):
    return verb(lines(baskets), **COLUMNS, **options)


@pytest.mark.parametrize(
    "options", [{"top": 150}, {"min_support": 0.01, "significance": 0.05}], ids=str
)
def test_each_segment_is_a_data_set_of_its_own(options):
    stores = {
        "a": random_baskets(1, 1200, 20, 3, bundles=8),
        "b": random_baskets(2, 300, 12, 4, bundles=3),
    }
    frame = pd.concat(lines(b).to_pandas().assign(segment=store) for store, b in stores.items())
    frame = frame.astype({"item": "Int64"})
    alone = {store: mine(baskets, **options) for store, baskets in stores.items()}
    assert all(each.run.row_counts["top_rules"] for each in alone.values())

    def plain(rows):
        return [
            {k: v for k, v in row.items() if k not in ("segment", "rule_id", "itemset_id")}
            for row in rows
        ]

    for miner in MINERS.values():
        result = shared.rules(frame, **COLUMNS, by="segment", **options, **miner)
        assert all(getattr(result, kind).columns[0] == "segment" for kind in result.tables)
        for store, own in alone.items():
            assert (store, len(stores[store]), own.run.min_count) in result.segments.fetchall()
            for kind, order in [("top_rules", "rank"), ("rules", "antecedent, consequent")]:
                theirs = getattr(result, kind).filter(f"segment = '{store}'").order(order)
                assert plain(records(theirs)) == plain(records(getattr(own, kind).order(order)))


def test_a_segments_ids_are_pinned():
    result = sqlmine.itemsets(
        "select 1 basket, 'tea' item, 7 a, null::text b", **COLUMNS, by=["a", "b"], min_count=1
    )
    expected = uuid.UUID(hashlib.md5(b'["7",null]tea').hexdigest())
    assert result.itemsets.select("itemset_id").fetchall() == [(expected,)]


@pytest.mark.parametrize("algorithm", ["apriori", "fpgrowth"])
@pytest.mark.parametrize("question", ["include", "consequent_in", "antecedent_in"])
def test_a_narrow_question_never_lists_the_other_patterns(algorithm, question):
    baskets = [range(60), [0, 99], [0, 99], [99]]
    rules = rules_of(mine(baskets, min_count=1, algorithm=algorithm, **{question: 99}))
    cells = {sides: (rule["f11"], rule["f10"], rule["f01"]) for sides, rule in rules.items()}
    assert cells == dict.fromkeys(
        {
            "include": [((0,), (99,)), ((99,), (0,))],
            "consequent_in": [((0,), (99,))],
            "antecedent_in": [((99,), (0,))],
        }[question],
        (2, 1, 1),
    )


def test_a_named_item_that_the_data_lacks_is_reported():
    result = mine([["whole milk", "bread"]], min_count=1, include="Whole mlik")
    assert result.run.row_counts["rules"] == 0
    assert (
        '`include` names "Whole mlik", which is not in the data. Did you mean whole milk?'
        in result.run.notes
    )


def test_min_lift_is_exact_and_inclusive():
    baskets = ["ab"] * 11 + ["a"] * 9 + ["b"] * 39 + [""] * 41  # 100 * 11 / (20 * 50) is 1.1.
    assert len(rules_of(mine(baskets, min_count=1, min_lift=1.1))) == 2
    assert len(rules_of(mine(baskets, min_count=1, min_lift=1.100000001))) == 0


def test_having_filters_itemsets_by_columns_that_are_not_written():
    options = {
        "having": "size = 2 and list_contains(items, 'a')",
        "columns": "label",
        "max_patterns": 2,
    }
    result = mine(["abc"], sqlmine.itemsets, min_count=1, **options)
    assert sorted(result.itemsets.fetchall()) == [("a, b",), ("a, c",)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"having": "lfit > 2"}, 'names "lfit".*Did you mean lift'),
        ({"having": "lift > (select 1)"}, "plain condition"),
        ({"having": "max(lift) > 2"}, "plain condition"),
        ({"having": "rank() over () < 3"}, "plain condition"),
        ({"having": "lift > 2; drop table t"}, "one SQL condition"),
        ({"having": "antecedent_label > 2"}, "not a condition on the result"),
        ({"having": "antecedent = 'Gin'"}, "list_contains"),
        ({"having": "value > 2"}, "`value` adds it"),
        ({"include": "a", "exclude": ["a"]}, "both `include` and `exclude`"),
        ({"include": "a", "antecedent_in": "b", "consequent_in": "c"}, "No item of `include`"),
        ({"min_support": 0.5, "max_item_support": 0.4}, "`max_item_support`"),
        ({"keep": "closed"}, "one of all, productive"),
        ({"by": "count"}, "name of a result column"),
        ({"by": "store"}, 'no column "store"'),
        ({"taxonomy": "select 1"}, "one column"),
    ],
    ids=str,
)
def test_a_bad_question_is_refused_before_mining(options, message):
    with pytest.raises(sqlmine.InputError, match=message):
        mine([range(40)] * 20, **options)  # Mining these would end in another error.


@pytest.mark.parametrize("kind", [list, set, pd.Series, pd.Index, dict.fromkeys])
def test_items_may_come_in_any_collection(kind):
    result = mine(["abc"], shared.itemsets, min_count=1, exclude=kind(["a", "b"]))
    assert result.itemsets.select("label").fetchall() == [("c",)]


@pytest.mark.parametrize("verb", [sqlmine.itemsets, sqlmine.rules], ids=["itemsets", "rules"])
def test_a_having_that_fails_on_a_row_is_bad_input(verb):
    label = "label" if verb is shared.itemsets else "antecedent_label"
    with pytest.raises(sqlmine.InputError, match="`having`"):
        mine(["ab"], verb, min_count=1, having=f"{label}::int > 1")


def test_a_value_needs_lines():
    with pytest.raises(sqlmine.InputError, match="`value` needs an amount on each line"):
        sqlmine.rules("select ['a', 'b'] as items, 9.5 as total", item="items", value="total")
