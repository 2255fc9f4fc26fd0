import pandas as pd
import pytest
from hypothesis import given, settings

import sqlmine
from sqlmine.verbs import VERBS
from tests.support import COLUMNS, lines, objects, records, small_baskets

MEASURES = ("count", "support", "confidence", "lift")


def mine(db, baskets=("ab", "ab", "c"), **options):
    options = {"min_count": 1, "into": "x", "allow_empty": True} | options
    return sqlmine.rules(lines(baskets), **COLUMNS, db=db, **options)


def statuses(result):
    return sorted(result.changes.select("antecedent_label, consequent_label, status").fetchall())


@settings(max_examples=8)
@given(before=small_baskets("abcd"), after=small_baskets("abcd"))
def test_changes_are_the_difference_of_two_runs(before, after):
    first = mine(None, before, changes=True)
    old = {row["rule_id"]: row for row in records(first.rules)}
    assert [row["status"] for row in records(first.changes)] == ["new"] * len(old)
    second = mine(first.connection, after, min_count=2)
    new = {row["rule_id"]: row for row in records(second.rules)}
    rows = records(second.changes)
    assert sorted(row["rule_id"] for row in rows) == sorted(old | new)
    for row in rows:
        was, now = old.get(row["rule_id"], {}), new.get(row["rule_id"], {})
        assert row["status"] == ("kept" if was and now else "new" if now else "dropped")
        assert row["antecedent_label"] == (now or was)["antecedent_label"]
        for run, rule in {"old": was, "new": now}.items():
            assert not rule or [row[f"{run}_{m}"] for m in MEASURES] == [rule[m] for m in MEASURES]
        assert (row["old_min_count"], row["new_min_count"]) == (1, 2)
        assert str(row["old_run_id"]) == first.run.run_id


def test_a_direct_call_writes_none_and_leaves_a_users_table_alone(con):
    mine(con)
    assert "x_changes" not in objects(con)
    con.execute("create table x_changes as select 42")
    mine(con)
    with pytest.raises(sqlmine.InputError, match="in the way"):
        mine(con, changes=True)
    assert con.sql("from x_changes").fetchall() == [(42,)]


def test_only_verbs_that_write_rules_take_the_option():
    assert "changes" not in VERBS["itemsets"].options.declared()
    assert statuses(mine(None, into=None, changes=True)) == [("a", "b", "new"), ("b", "a", "new")]


def test_the_rules_may_lack_columns_on_either_side(con):
    full = mine(con, changes=True).changes
    schema = (full.columns, full.types)
    narrow = mine(con, columns=["lift", "rule_id"])
    assert statuses(narrow) == [("a", "b", "kept"), ("b", "a", "kept")]
    assert (narrow.changes.columns, narrow.changes.types) == schema
    assert narrow.changes.select("new_lift, new_support").fetchall() == [(1.5, None)] * 2
    assert mine(con, columns="lift").changes.select("status").fetchall() == [("kept",)] * 2
    last = mine(con)
    assert statuses(last) == [("a", "b", "new"), ("b", "a", "new")]
    assert "no rule_id" in last.run.notes[-1]


def test_the_item_type_may_change(con):
    mine(con, [[1, 2]], changes=True)
    found = statuses(mine(con, ["12", "xy"]))
    assert found == [("1", "2", "kept"), ("2", "1", "kept"), ("x", "y", "new"), ("y", "x", "new")]


def by_segment(con, column, baskets, **options):
    """The changes after mining {segment's value: its baskets}."""
    frame = pd.concat(lines(b).to_pandas().assign(**{column: v}) for v, b in baskets.items())
    return sqlmine.rules(
        frame, **COLUMNS, db=con, into="x", by=column, changes=True, **options
    ).changes


def test_segments_lead_whatever_their_name_and_type(con):
    def write(column, value):
        changes = by_segment(con, column, {value: ["ab"]}, min_count=1)
        leading = changes.columns[: changes.columns.index("rule_id")]
        return leading, changes.select(*leading, "status").distinct().order("status").fetchall()

    assert write("store", 7) == (["store"], [(7, "new")])
    assert write("store", "Hill") == (["store"], [("7", "dropped"), ("Hill", "new")])
    assert write("status", "paid") == (
        ["segment_status", "store"],
        [(None, "Hill", "dropped"), ("paid", None, "new")],
    )


def test_each_segment_has_its_own_thresholds(con):
    by_segment(con, "store", {"a": ["xy"] * 2, "b": ["x"] * 3, None: ["xy"] * 4}, min_support=1)
    after = {"a": ["x"] * 5, "b": ["xy"] * 6, None: ["xy"] * 7}
    changes = by_segment(con, "store", after, min_support=1)
    assert set(changes.select("store, status, old_min_count, new_min_count").fetchall()) == {
        ("a", "dropped", 2, 5),
        ("b", "new", 3, 6),
        (None, "kept", 4, 7),
    }
