"""The baskets that match stored rules and itemsets, against plain set arithmetic."""

import json
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests.support import (
    COLUMNS,
    command,
    lines,
    random_baskets,
    records,
    reported,
    small_baskets,
    store,
)

BASKETS = random_baskets(1, 300, 8, 3, bundles=2)


def expected(patterns, baskets, consequent="present"):
    """Each match as basket, id and has_consequent."""
    found = []
    for row in records(patterns):
        left, right = set(row.get("antecedent") or row["items"]), set(row.get("consequent", ()))
        for key, basket in enumerate(baskets):
            has_consequent = right <= set(basket)
            unwanted = "absent" if has_consequent else "present"
            if left <= set(basket) and consequent != unwanted:
                found.append((key, row.get("rule_id") or row["itemset_id"], has_consequent))
    return sorted(found)


def found(result):
    rows = records(result.matches)
    return sorted(
        (row["basket"], row.get("rule_id") or row["itemset_id"], row.get("has_consequent", True))
        for row in rows
    )


def assert_counts(patterns, result, id_column):
    counts = dict(patterns.select(f"{id_column}, count").fetchall())
    assert counts
    assert Counter(each for (each,) in result.matches.select(id_column).fetchall()) == counts


@settings(max_examples=8)
@given(small_baskets("abcdef"), small_baskets("abcdeg"), st.sampled_from(["absent", "either"]))
def test_rules_in_other_baskets(mined, others, consequent):
    columns = ["rule_id", "antecedent", "consequent"]
    result = sqlmine.rules(lines(mined), **COLUMNS, min_count=1, columns=columns)
    matched = sqlmine.matches(result, lines(others), consequent=consequent)
    assert found(matched) == expected(result.rules, others, consequent)


def test_the_shortlist_is_the_default_and_other_tables_can_be_chosen(con):
    store(con, BASKETS)
    result = sqlmine.rules("lines", **COLUMNS, min_count=2, min_confidence=0, db=con, into="x")
    assert len(result.top_rules) < 250 < len(result.rules)  # So the rules take several batches.
    shortlist = sqlmine.matches("x", "lines", db=con)
    assert shortlist.matches.columns == [
        "basket", "rule_id", "antecedent_label", "consequent_label", "has_consequent",
    ]  # fmt: skip
    assert found(shortlist) == expected(result.top_rules, BASKETS) != []
    every = sqlmine.matches("x", "lines", db=con, patterns="rules")
    assert found(every) == expected(result.rules, BASKETS)
    sets = sqlmine.matches("x", "lines", db=con, patterns="itemsets", having="size <> 2")
    assert found(sets) == expected(result.itemsets.filter("size <> 2"), BASKETS)
    labelled = sets.matches.join(result.itemsets, "itemset_id, label")
    assert len(labelled) == len(sets.matches)


def test_the_mined_source_gives_each_pattern_its_count(con):
    frame = lines(BASKETS).to_pandas().astype({"item": "Int64"})
    frame = pd.concat([frame.assign(shop="north"), frame[::2].assign(shop=None)])
    con.execute("create table aisles as select range as item, range % 3 as aisle from range(8)")
    options = {"by": "shop", "taxonomy": "aisles", "exclude": [0], "max_width": 4}
    options |= {"where": "basket % 7 > 0", "max_item_support": 0.45, "min_count": 4}
    result = sqlmine.itemsets(frame, **COLUMNS, **options, db=con)
    matched = sqlmine.matches(result, frame)
    assert matched.matches.columns == ["basket", "shop", "itemset_id", "label"]
    assert_counts(result.itemsets, matched, "itemset_id")
    assert len(matched.matches.filter("label like '%aisle=0%' and shop is null"))
    assert "`where` basket % 7 > 0; `max_width` 4" in " ".join(matched.run.notes)
    for source, more in [(frame[1:], {}), (frame, {"where": "true"})]:
        assert len(sqlmine.matches(result, source, **more).matches.filter("basket % 7 = 0"))


def test_attributes_are_cut_as_they_were_when_mined():
    people = pd.DataFrame({"age": sorted([*range(20, 60, 2)] * 2), "plan": ["a"] * 20 + ["b"] * 20})
    result = sqlmine.itemsets(people, shape="attributes", bins=2, min_count=1, min_size=2)
    others = pd.DataFrame({"age": [21, 22, 23, 58], "plan": ["a", "b", "a", "b"]})
    rows = sqlmine.matches(result, others).matches.order("row_number").fetchall()
    assert [(row[0], row[-1][-6:]) for row in rows] == [(1, "plan=a"), (3, "plan=a"), (4, "plan=b")]


def test_a_one_hot_tables_customer_is_no_item():
    table = pd.DataFrame({"who": ["x", "y", "z"], "tea": [1, 1, 0], "jam": [1, 1, 1]})
    result = sqlmine.itemsets(table, customer="who", min_count=1)
    assert_counts(result.itemsets, sqlmine.matches(result, table), "itemset_id")


def test_drivers_match_only_baskets_with_a_target_in_the_explained_source(con):
    con.execute("""
        create table people as
        select range % 4 as plan, range % 3 = 0 as is_new,
            if(range % 5 > 0, (range % 4 = 1 or range % 7 = 0)::integer, null) as left_us
        from range(400)
    """)
    result = sqlmine.explain("people", target="left_us", db=con)
    assert_counts(result.top_drivers, sqlmine.matches(result, "people"), "itemset_id")
    assert_counts(
        result.drivers, sqlmine.matches(result, "people", patterns="drivers"), "itemset_id"
    )
    unknown = "select * exclude (left_us) from people where left_us is null"
    assert len(sqlmine.matches(result, unknown, having="label = 'plan=1'").matches) == 20


def test_related_items_match_as_rules():
    result = sqlmine.related(lines(BASKETS), **COLUMNS)
    matched = sqlmine.matches(result, lines(BASKETS), having="rank = 1")
    assert_counts(result.related.filter("rank = 1"), matched, "rule_id")


def test_the_limit_is_on_rows(con):
    store(con, BASKETS)
    result = sqlmine.itemsets("lines", **COLUMNS, min_count=20, db=con)
    ((rows,),) = result.itemsets.sum("count").fetchall()
    assert len(sqlmine.matches(result, "lines", max_patterns=rows).matches) == rows
    with pytest.raises(sqlmine.TooManyPatterns, match=r"more than .* matches.*`having`"):
        sqlmine.matches(result, "lines", max_patterns=rows - 1)


def test_bad_input_names_its_cause(con):
    store(con, [["a", "b"], ["a"]])
    sqlmine.rules("lines", **COLUMNS, min_count=1, db=con, into="x")
    sqlmine.itemsets("lines", **COLUMNS, min_count=1, columns="items", db=con, into="bare")
    sqlmine.profile("lines", db=con, into="none")
    as_label = "select basket as label, item from lines"
    for name, source, options, message in [
        ("none", "lines", {}, "no patterns to match"),
        ("bare", "lines", {}, "lacks itemset_id.*without `columns`"),
        ("x", "lines", {"patterns": "sequences"}, "no sequences table.*top_rules, rules, itemsets"),
        ("x", "lines", {"having": "lfit > 1"}, "not a condition on x_top_rules.*lift"),
        ("x", "lines", {"patterns": "itemsets", "consequent": "absent"}, "is for rules"),
        ("x", "lines", {"object": "basket"}, "`object` does not apply"),
        ("x", "lines", {"shape": "spmf"}, "`shape` must be"),
        ("x", "select 1 as cart, 'a' as item", {}, '"basket"'),
        ("x", as_label, {"basket": "label", "item": "item"}, "name of a result column"),
    ]:
        with pytest.raises(sqlmine.InputError, match=message):
            sqlmine.matches(name, source, db=con, **options)
    empty = sqlmine.matches("x", "lines", db=con)
    assert not len(empty.matches)
    assert "x_top_rules is empty. To look beyond" in " ".join(empty.run.notes)


def test_the_command_the_report_and_an_export(shop):
    having = "antecedent_label = 'Nappies' and consequent_label = 'Baby wipes'"
    arguments = ["--db", "demo.duckdb", "--patterns", "rules", "--having", having]
    arguments += ["--consequent", "absent", "--format", "json", "--limit", "0"]
    ran = command("matches", "shop", "order_lines", *arguments, cwd=shop)
    assert ran.returncode == 0, ran.stderr
    rows, db = json.loads(ran.stdout), shop / "demo.duckdb"
    assert (len(rows), {row["has_consequent"] for row in rows}) == (231, {False})
    sqlmine.export("shop", db=db, to=shop / "out", format="csv")
    assert len((shop / "out/shop_matches.csv").read_text().splitlines()) == 232
    sqlmine.report("shop", db=db, output=shop / "shop.html")
    assert "shop_matches" in reported(shop / "shop.html")


def test_keys_that_a_jobs_file_shares_with_sequences_are_left_aside(con):
    source = "select range as basket, unnest(['a', 'b']) as item from range(2)"
    sqlmine.itemsets(source, db=con, basket="basket", item="item", min_size=2, into="x")
    shared = {"basket": "basket", "item": "item", "object": "customer", "time": "day"}
    assert len(sqlmine.matches("x", source, db=con, **shared).matches) == 2
