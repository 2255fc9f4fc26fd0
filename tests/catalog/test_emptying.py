"""An empty source empties nothing unasked."""

import duckdb
import pytest

import sqlmine
from sqlmine.verbs import VERBS
from tests.support import COLUMNS, command, objects

LINES = "select range as basket, 1 as day, unnest(['a', 'b']) as item from range(4)"
BASKETS = {**COLUMNS, "min_count": 1}
CALLS = {
    "itemsets": BASKETS,
    "rules": BASKETS | {"changes": True},
    "negative": BASKETS,
    "related": COLUMNS,
    "explain": BASKETS | {"target": "day + basket"},
    "recommend": COLUMNS | {"rules": "r"},
    "matches": COLUMNS | {"rules": "r", "patterns": "rules"},
    "validate": COLUMNS | {"rules": "r"},
    "sequences": {"object": "basket", "time": "day", "item": "item", "min_count": 1},
    "stream": BASKETS | {"batch": "day", "restart": True},
    "profile": {},
}
EMPTY = {
    "no rows": {"source": f"{LINES} limit 0"},
    "no row meets where": {"source": LINES, "where": "day > 1"},
    "no keys": {"source": f"select * replace (null::int as basket) from ({LINES})"},
    "no items": {"source": f"select * replace (null::varchar as item) from ({LINES})"},
}


def contents(con):
    return {t: con.table(t).fetchall() for t in objects(con) if t.startswith("x_")}


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_keeps_its_tables_unless_asked(con, verb):
    def run(source, **options):
        return getattr(sqlmine, verb)(source=source, db=con, into="x", **CALLS[verb], **options)

    if VERBS[verb].first_argument:
        more = f"{LINES} union all select 9, 1, unnest(['a', 'c'])"
        sqlmine.rules(more, **BASKETS, db=con, into="r")
    run(f"{LINES} union all select 9, 1, 'c'")
    before = contents(con)
    for case in list(EMPTY)[: 2 if verb == "profile" else None]:
        with pytest.raises(sqlmine.InputError, match=r"stays as it was.*`allow_empty`"):
            run(**EMPTY[case])
        assert contents(con) == before, case
    last = con.sql("select arg_max(status, finished_at) from sqlmine_runs").fetchall()
    assert last == [("failed",)]
    run(**EMPTY["no rows"], allow_empty=True)
    assert contents(con) != before
    run(**EMPTY["no rows"])  # There is nothing left to lose.


def test_the_error_says_why_no_row_counts(con):
    sqlmine.itemsets(LINES, **BASKETS, db=con, into="temp.x")
    with pytest.raises(sqlmine.InputError, match=r"No row of the source counts \(skipped: 8 rows"):
        sqlmine.rules(**EMPTY["no row meets where"], **BASKETS, db=con, into="temp.x")


def test_a_source_with_nothing_frequent_is_not_empty(con):
    sqlmine.rules(LINES, **BASKETS, db=con, into="x")
    assert not sqlmine.rules(LINES, **COLUMNS, min_count=5, db=con, into="x").rules.fetchall()


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_an_export_from_a_new_warehouse_keeps_its_rows_unless_asked(tmp_path, format):
    def export(source, **options):
        with sqlmine.rules(source, **BASKETS, columns="count", into="x", **options) as result:
            sqlmine.export(result, to=tmp_path, format=format)
        return len(duckdb.sql(f"from '{tmp_path}/x_rules.{format}'").fetchall())

    empty = EMPTY["no rows"]["source"]
    assert [export(empty), export(empty), export(LINES)] == [0, 0, 2]
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(sqlmine.InputError, match="`allow_empty`"):
        export(empty)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    assert export(empty, allow_empty=True) == 0


def test_the_command_names_its_flag(tmp_path):
    flags = ["rules", "a.csv", "--basket", "basket", "--item", "item"]
    sqlmine.rules(LINES, **BASKETS, db=tmp_path / "warehouse.duckdb", into="a").close()
    (tmp_path / "a.csv").write_text("basket,item\n")
    refused = command(*flags, cwd=tmp_path)
    assert (refused.returncode, "--allow-empty" in refused.stderr) == (2, True)
    assert command(*flags, "--allow-empty", cwd=tmp_path).returncode == 0
