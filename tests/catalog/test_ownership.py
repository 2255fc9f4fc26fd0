"""Which tables are sqlmine's to replace."""

import duckdb
import pytest

import sqlmine
from sqlmine.catalog.schema import result_tables
from sqlmine.verbs import VERBS
from tests.support import COLUMNS, lines, objects, store

BASKETS = ["ab", "ab", "c"]


def mine(con, source=None, **options):
    options = {"min_count": 1, "into": "x", "db": con, **COLUMNS} | options
    return sqlmine.rules(lines(BASKETS) if source is None else source, **options)


def restored(con, folder, format="parquet"):
    """A new database, from a backup of this one."""
    con.execute(f"export database '{folder}/backup' (format {format})")
    return duckdb.connect(folder / "restored.duckdb").execute(f"import database '{folder}/backup'")


@pytest.mark.parametrize(
    ("format", "schema", "name"), [("csv", "main", "x"), ("parquet", "deep", "L'été\\\n.")]
)
def test_results_and_macros_outlive_a_backup(con, tmp_path, format, schema, name):
    def place(suffix=""):
        return f'{schema}."{name}{suffix}"'

    store(con, BASKETS)
    first = mine(con, "lines", into=place(), changes=True)
    con = restored(con, tmp_path, format)
    assert con.sql(f"select item from {place('_recommend')}(['a'])").fetchall() == [("b",), ("c",)]
    behind = f"from {place('_rules')}, {place('_baskets')}(rule_id)"
    assert len(con.sql(behind).fetchall()) == 4
    assert len(sqlmine.recommend(place(), [["a"]], db=con).recommendations.fetchall()) == 2
    sqlmine.report(place(), db=con, output=tmp_path / "report.html")
    changes = mine(con, "lines", into=place()).changes
    found = changes.select("status, old_run_id::varchar").fetchall()
    assert found == [("kept", first.run.run_id)] * 2
    assert len(con.table(f"{schema}.sqlmine_runs").fetchall()) == 2


def test_a_restored_result_replaces_its_exports(con, tmp_path):
    mine(con)
    first = sqlmine.export("x", db=con, to=tmp_path / "out")
    con = restored(con, tmp_path)
    assert [sqlmine.export("x", db=con, to=tmp_path / "out") for _ in range(2)] == [first] * 2


def test_a_stream_goes_on_after_a_backup(con, tmp_path):
    def take(con, day):
        source = f"select {day} as day, 1 as basket, unnest(['a', 'b']) as item"
        return sqlmine.stream(source, db=con, into="x", batch="day", min_count=1, **COLUMNS)

    take(con, 1)
    take(con, 2)
    assert take(restored(con, tmp_path), 3).rules.select("count").fetchall() == [(3,), (3,)]


@pytest.mark.parametrize(
    "theirs",
    [
        "table x_rules as from x_rules",
        "table sqlmine_runs as from sqlmine_runs",
        "view x_rule_items as select rule_id from x_rules",
        "macro x_recommend(items) as table from x_rules",
    ],
)
def test_what_a_user_made_in_its_place_is_theirs(con, tmp_path, theirs):
    mine(con)
    con.execute(f"create or replace {theirs}")
    for db in (con, restored(con, tmp_path)):
        with pytest.raises(sqlmine.InputError, match="in the way"):
            mine(db)


def test_a_comment_of_the_users_own_changes_nothing(con):
    mine(con)
    con.execute("comment on table x_rules is 'For the buyers.'; comment on table x_items is null")
    assert mine(con, lines(["xyz"])).run.row_counts["items"] == 3


@pytest.mark.parametrize("theirs", ["table order_items", "view ORDER_RULES"])
def test_a_users_temporary_table_is_neither_replaced_nor_dropped(con, theirs):
    con.execute(f"create temporary {theirs} as select 42")
    with pytest.raises(sqlmine.InputError, match="in the way"):
        mine(con, into="temp.order")
    assert con.table(theirs.split()[1]).fetchall() == [(42,)]


def test_temporary_tables_under_a_name_are_replaced_whole_or_not_at_all(con):
    first = mine(con, into="temp.x", changes=True)
    with pytest.raises(sqlmine.TooManyPatterns):
        mine(con, lines(["abcdef"]), into="temp.x", max_patterns=10)
    second = mine(con, into="temp.x")
    first.close()
    assert second.changes.select("status").fetchall() == [("kept",)] * 2
    con.execute("create or replace temporary table x_items as select 42")
    second.close()
    assert objects(con) == {"x_items"}


@pytest.mark.parametrize(("ours", "other"), [("été", "Été"), ("k", "\N{KELVIN SIGN}")])
def test_names_differ_by_case_outside_ascii(con, ours, other):
    con.execute(f'create table "{other}_rules" as select 42')
    mine(con, into=ours)
    with pytest.raises(sqlmine.InputError, match="in the way"):
        mine(con, into=other)
    assert con.sql(f'from "{other}_rules"').fetchall() == [(42,)]
    con.execute(f'drop table "{other}_rules"')
    mine(con, lines(["xyz"]), into=other)
    for name, offers in {ours: [("b",), ("c",)], other: [("x",), ("y",), ("z",)]}.items():
        assert con.sql(f"""select item from "{name}_recommend"(['a'])""").fetchall() == offers
    mine(con, into=f"{ours}.x")
    mine(con, into=f"{other}.x")
    assert len(con.sql(f'from "{other}".sqlmine_runs').fetchall()) == 1


def test_names_do_not_differ_by_case_in_ascii(con):
    mine(con, into="Été", changes=True)
    assert mine(con, into="ÉTé").changes.select("status").fetchall() == [("kept",)] * 2


SOURCE = (
    "select range as basket, unnest(['a', 'b']) as item, 'n' as s, range % 2 as z from range(6)"
)


def by(con, verb, column):
    given = {"object": "basket", "item": "item", "time": "z"} if verb == "sequences" else COLUMNS
    if verb in ("rules", "negative"):  # No rule has such a lift, which halves the time.
        given = given | {"min_lift": 10**6}
    return getattr(sqlmine, verb)(SOURCE, db=con, into="x", by=column, min_count=1, **given)


@pytest.mark.parametrize(
    ("first", "second", "table"),
    [
        ("rules", "sequences", "x_sequence_segments"),
        ("rules", "negative", "x_negative_segments"),
        ("rules", "itemsets", "x_itemset_segments"),
        ("sequences", "rules", "x_rule_segments"),
    ],
)
def test_each_result_keeps_its_own_segments(con, tmp_path, first, second, table):
    for _ in range(2):
        one, other = by(con, first, "s"), by(con, second, "z")
        assert one.segments.fetchall() == con.table("x_segments").fetchall() == [("n", 6, 1)]
        assert other.segments.fetchall() == con.table(table).fetchall()
        assert sorted(other.segments.fetchall()) == [(0, 3, 1), (1, 3, 1)]
        assert not [note for note in other.run.notes if "segments" in note and "Left" in note]
    assert str(tmp_path / f"{table}.parquet") in sqlmine.export("x", db=con, to=tmp_path)
    sqlmine.report("x", db=con, output=tmp_path / "report.html")


def test_itemsets_leave_rules_their_items(con):
    rules, itemsets = by(con, "rules", "s"), by(con, "itemsets", "z")
    assert rules.items.columns[0] == rules.rule_items.columns[0] == "s"
    assert itemsets.items.columns[0] == con.table("x_itemset_items").columns[0] == "z"


def test_a_result_that_is_replaced_whole_gives_up_its_segments(con):
    by(con, "itemsets", "s")
    assert by(con, "rules", "z").tables["segments"].parts[-1] == "x_segments"


def test_every_verb_with_segments_has_a_stand_in_for_them():
    served = {
        main
        for entry in result_tables().values()
        if entry.get("stands_in_for") == "segments"
        for main in entry["beside"]
    }
    for verb in VERBS.values():
        if "by" in verb.options.declared():
            needed = dict.fromkeys({"batch", "target"} & verb.options.declared().keys(), "day")
            assert verb.kinds(verb.options.parse({"by": "s", "into": "x", **needed}))[0] in served
