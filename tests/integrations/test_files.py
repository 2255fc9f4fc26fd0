import csv
import math
import os

import duckdb
import pyarrow.parquet as pq
import pytest

import sqlmine
from tests.support import COLUMNS, command, lines, objects, records

BASKETS = [["a", "b"], ["a", "b"], ["a", "c"], ["d"]]
KINDS = ["items", "itemsets", "rule_items", "rules", "top_rules"]


def mine(db, baskets=BASKETS, into="shop", **options):
    return sqlmine.rules(lines(baskets), db=db, into=into, min_count=1, **COLUMNS, **options)


def read_csv(file):
    with file.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader(text))


def test_parquet_holds_every_table_under_the_name_and_no_other(con, tmp_path):
    result = mine(con)
    mine(con, into="shop_top_sellers")
    con.execute("create table shop_notes as select 1")
    before = objects(con)
    written = sqlmine.export("shop", to=tmp_path / "new" / "out", db=con)
    files = sorted((tmp_path / "new" / "out").iterdir())
    assert [file.name for file in files] == [f"shop_{kind}.parquet" for kind in KINDS]
    assert written == {str(file): pq.read_table(file).num_rows for file in files}
    expected = records(result.rules)
    assert any(row["conviction"] == math.inf for row in expected)
    for row in expected:
        row |= {key: str(row[key]) for key in ("rule_id", "itemset_id")}
        row["conviction"] = None if row["conviction"] == math.inf else row["conviction"]
    assert pq.read_table(files[3]).to_pylist() == expected
    assert objects(con) == before


def test_parquet_keeps_wide_integers_exact(con, tmp_path):
    source = f"select 1 as basket, {2**100}::hugeint + range as item from range(2)"
    sqlmine.itemsets(source, db=con, into="wide", min_count=1, **COLUMNS)
    sqlmine.export("wide", to=tmp_path, db=con)
    items = pq.read_table(tmp_path / "wide_itemsets.parquet")["items"].to_pylist()
    assert [str(2**100), str(2**100 + 1)] in items


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_a_reader_of_the_old_file_keeps_it_whole(con, tmp_path, format):
    mine(con)
    sqlmine.export("shop", to=tmp_path, db=con, format=format)
    file = tmp_path / f"shop_rules.{format}"
    old = file.read_bytes()
    with file.open("rb") as reader:
        mine(con, [["x", "y"]], measures="p_value")
        sqlmine.export("shop", to=tmp_path, db=con, format=format)
        assert reader.read() == old != file.read_bytes()


def test_a_failure_leaves_every_old_file(con, tmp_path):
    mine(con)
    sqlmine.export("shop", to=tmp_path, db=con)
    old = {file: file.read_bytes() for file in tmp_path.iterdir()}
    mine(con, [["x", "y"]])
    [(mark,)] = con.sql("select comment from duckdb_views() where not internal").fetchall()
    con.execute("create or replace view shop_rule_items as select error('broken')::int as rule_id")
    con.execute(f"comment on view shop_rule_items is '{mark}'")
    with pytest.raises(sqlmine.SqlmineError, match="broken"):
        sqlmine.export("shop", to=tmp_path, db=con)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == old


def test_csv_runs_no_formula_in_a_cell_or_a_heading(con, tmp_path):
    mine(con, [["=1+1", "crème\n@x"], ["=1+1", "crème\n@x", "-2"], ["z"]])
    con.execute("drop view shop_rule_items")
    con.execute('alter table shop_items rename label to "=label"')
    sqlmine.export("shop", to=tmp_path, db=con, format="csv")
    items = read_csv(tmp_path / "shop_items.csv")
    assert {row["'=label"] for row in items} == {"'=1+1", "crème\n@x", "'-2", "z"}
    rules = read_csv(tmp_path / "shop_rules.csv")
    assert '["=1+1"]' in {row["antecedent"] for row in rules}
    assert {row["conviction"] for row in rules if row["f10"] == "0"} == {""}
    assert read_csv(tmp_path / "shop_top_rules.csv") == []
    assert (tmp_path / "shop_items.csv").read_bytes().startswith(b"\xef\xbb\xbfitem,")


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_a_users_file_is_never_replaced(con, tmp_path, format):
    mine(con, into="order")
    mine_file = tmp_path / f"order_items.{format}"
    con.execute(f"copy (select 1 as order_id, 'a' as item) to '{mine_file}'")
    before = mine_file.read_bytes()
    with pytest.raises(sqlmine.InputError, match=r"order_items.* is in the way"):
        sqlmine.export("order", to=tmp_path, db=con, format=format)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_csv_is_replaced_whatever_columns_the_last_export_had(con, tmp_path):
    for column in ("lift", "cosine"):
        mine(con, columns=column)
        sqlmine.export("shop", to=tmp_path, db=con, format="csv")
        assert list(read_csv(tmp_path / "shop_rules.csv")[0]) == [column]


def test_the_command_works_beside_another_reader(tmp_path):
    with mine(tmp_path / "warehouse.duckdb"):
        assert sqlmine.export("shop", to=tmp_path / "held", db=tmp_path / "warehouse.duckdb")
    with duckdb.connect(tmp_path / "warehouse.duckdb", read_only=True):
        ran = command("export", "shop", "--to", "out", "--format", "csv", cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr
    assert "shop_items.csv (4 rows)" in ran.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "shap"}, "Did you mean shop?"),
        ({"name": ""}, "The name must be"),
        ({"name": "a/b"}, "holds a slash"),
        ({"db": "absent.duckdb"}, "There is no database"),
        ({"format": "xlsx"}, "one of parquet, csv"),
        ({"to": "file"}, "is a file"),
        ({"to": ""}, "must be a folder"),
        ({"to": "oracle://me:hush@127.0.0.1/shop"}, "must be a folder"),
        ({"to": "user=me password=hush"}, "must be a folder"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(con, tmp_path, monkeypatch, change, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    mine(con, into='"a/b"' if change.get("name") == "a/b" else "shop")
    with pytest.raises(sqlmine.InputError, match=message) as raised:
        sqlmine.export(**{"name": "shop", "to": "out", "db": con} | change)
    assert "hush" not in str(raised.value)
    assert [file.name for file in tmp_path.iterdir()] == ["file"]


def test_the_command_names_the_process_that_is_writing(tmp_path):
    with mine(tmp_path / "warehouse.duckdb"):
        ran = command("export", "shop", "--to", "out", "--wait", "0", cwd=tmp_path)
    assert ran.returncode == 1
    assert f"(PID {os.getpid()}); waited 0 s" in ran.stderr
