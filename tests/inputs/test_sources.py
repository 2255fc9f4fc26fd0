import gzip

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import sqlmine
from tests import oracle, shared
from tests.support import CASES, COLUMNS, every_miner, itemsets_of, lines, objects, records, store

BASKETS = ["abc", "ab", "bc", "c"]
HOSTILE = ["it's", '"; drop table t; --', "{{ 7*7 }}", "</script>", "=1+1", "a\\b", "<&>"]


def mine(source, **options):
    return shared.itemsets(source, **COLUMNS | {"min_count": 1} | options)


def test_every_kind_of_source_gives_the_same_itemsets(con, tmp_path):
    table = lines(BASKETS)
    store(con, BASKETS)
    con.execute("create schema s; create view s.v as from lines")
    pq.write_table(table, tmp_path / "a[1].parquet")
    table.to_pandas().to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress((tmp_path / "a.csv").read_bytes()))
    sources = [
        *("lines", "LINES", "s.v", "memory.s.v", '"lines"'),
        *("select * from lines; -- all", "from lines", "with l as (from lines) from l"),
        *(tmp_path / "a[1].parquet", tmp_path / "a.csv", str(tmp_path / "a.csv.gz")),
        *(table, table.to_reader(), table.to_pandas(), pl.from_arrow(table)),
        *(con.table("lines"), duckdb.connect().from_arrow(table)),
    ]
    for source in sources:
        assert itemsets_of(mine(source, db=con)) == oracle.itemsets(BASKETS, 1), source


@every_miner
@pytest.mark.parametrize("columns", [None, ["items", "count"]], ids=["all", "plain"])
@pytest.mark.parametrize(
    "item",
    [
        "(i - 1)::tinyint",
        "i * 4000000000",
        "i::hugeint + 170141183460469231731687303715884105000",
        "(i / 4)::decimal(5, 2)",
        "date '2024-01-01' + i::int",
        "md5(i::varchar)::uuid",
    ],
)
def test_items_keep_their_type_and_order(con, item, columns, miner):
    relation = con.sql(f"select 1 as basket, {item} as item from range(3) as t(i)")
    items = [value for _, value in relation.fetchall()]
    result = mine(relation, columns=columns, **miner)
    assert itemsets_of(result) == oracle.itemsets([items], 1)
    assert str(result.itemsets.select("items").types[0]) == f"{relation.types[1]}[]"


@pytest.mark.parametrize(
    "key", ["i - 5", "i * 4000000000000", "i::varchar", "i / 2", "date '2024-01-01' + i::int"]
)
def test_any_key_tells_baskets_apart(key):
    result = mine(f"select {key} as basket, item from range(7) t(i), (values (1), (2)) v(item)")
    assert (result.run.basket_count, itemsets_of(result)[1, 2]) == (7, 7)


def test_a_compound_key_with_a_null_part_is_skipped():
    frame = pd.DataFrame({"who": [1, 1, 1, 2, None], "day": list("aabaa"), "item": list("xyxxy")})
    result = mine(frame, basket=["who", "day"])
    assert itemsets_of(result) == {("x",): 3, ("y",): 1, ("x", "y"): 1}
    assert (result.run.rows_read, result.run.skipped) == (5, {"with no basket": 1})


def test_where_quantity_and_max_width_come_first(con):
    con.execute("""
        create table t as from (values
            (1, 'a', 1, 'in'), (1, 'b', null, 'in'), (1, 'b', 2, 'in'), (1, 'c', 0, 'in'),
            (2, 'a', -1, 'in'), (3, 'a', 1, 'out'), (3, 'a', 1, null), (5, null, 1, 'in'),
            (4, 'a', 1, 'in'), (4, 'b', 1, 'in'), (4, 'c', 1, 'in')
        ) as v(basket, item, qty, store)""")
    result = mine("t", db=con, where="store = 'in' -- ours", quantity="qty", max_width=2)
    assert itemsets_of(result) == {("a",): 1, ("b",): 1, ("a", "b"): 1}
    assert (result.run.basket_count, result.run.rows_skipped) == (2, 8)
    assert list(result.run.skipped.values()) == [2, 2, 3, 1]
    assert "give `quantity` qty" in mine("t", db=con).run.notes[0]


def test_a_few_very_wide_baskets_are_noted():
    baskets = [[1, 2]] * 300 + [list(range(200))] * 2
    notes = sqlmine.rules(lines(baskets), **COLUMNS).run.notes
    assert any("2 baskets of over 50 items (the widest has 200)" in note for note in notes)


def test_labels_are_the_most_common_name_and_unique():
    rows = [(1, "Tea"), (1, "TEA?"), (1, "Tea"), (2, "Mug"), (2, "Cup"), (3, "Cup"), (4, None)]
    frame = pd.DataFrame([(0, *row) for row in rows], columns=["basket", "item", "name"])
    expected = {1: "Tea", 2: "Cup (2)", 3: "Cup (3)", 4: "4"}
    look_up = frame[["item", "name"]].astype({"item": str}).rename(columns={"item": "code"})
    for options in ({"label": "name"}, {"labels": look_up}):
        result = mine(frame, **options)
        assert {row["item"]: row["label"] for row in records(result.items)} == expected
        assert ("Tea, Cup (2)",) in result.itemsets.select("label").fetchall()


@pytest.mark.parametrize("text", HOSTILE)
def test_users_text_stays_text(con, tmp_path, text):
    frame = pd.DataFrame({text: [1, 1], f"{text}2": [text, "b"]})
    frame.to_csv(tmp_path / "it's.csv", index=False)
    into = '"' + text.replace('"', '""') + '"'
    for source in (frame, tmp_path / "it's.csv"):
        result = sqlmine.rules(source, db=con, basket=text, item=f"{text}2", min_count=1, into=into)
        assert itemsets_of(result) == oracle.itemsets([[text, "b"]], 1)
        assert f"{text}_rules" in objects(con)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("linez", {}, "no table .*Did you mean lines"),
        ("select * from sql", {}, "sql"),
        ("lines", {"item": "itme"}, "Did you mean `item` item.*Its columns: basket, item"),
        ("lines", {"basket": None}, "Give `basket`"),
        ("lines", {"item": "basket"}, "different columns"),
        ("drop table lines", {}, "not one SELECT"),
        ("select 1; drop table lines", {}, "not one SELECT"),
        ("delete from lines returning *", {}, "not one SELECT"),
        ("select * from lines) union (select 1", {}, "not valid SQL"),
        ("lines", {"where": "true); drop table lines; --"}, "one SQL condition"),
        ("lines", {"where": "true) or (true"}, "one SQL condition"),
        ("lines", {"where": "price > 1"}, "`where` is not a condition"),
        ("lines", {"quantity": "item"}, "must hold numbers"),
        ("nowhere.csv", {}, "does not exist"),
        (42, {}, "Cannot mine"),
    ],
    ids=str,
)
def test_a_bad_source_is_explained(con, source, options, message):
    store(con, BASKETS)
    with pytest.raises(sqlmine.InputError, match=message):
        mine(source, db=con, **options)
    assert objects(con) == {"lines"}


@pytest.mark.parametrize(
    ("file", "encoding"),
    [
        *[(f, None) for f in ("case_and_spaces.csv", "excel_sep_line.csv", "semicolons_bom.csv")],
        ("title_rows.csv", None),
        ("windows_1252.csv", "cp1252"),
        ("excel_unicode.txt", "utf-16"),
    ],
)
def test_files_as_people_save_them(file, encoding):
    clean = itemsets_of(mine(CASES / "files/clean.csv", basket="order"))
    result = mine(CASES / "files" / file, basket="order", encoding=encoding)
    assert (result.run.basket_count, len(clean)) == (4, 23)
    assert itemsets_of(result) == clean
    if encoding:
        with pytest.raises(sqlmine.InputError, match="`encoding`"):
            mine(CASES / "files" / file, basket="order")


def test_late_values_stay_as_typed(tmp_path):
    early = "".join(f"{line},{line % 7}\n" for line in range(30_000))
    (tmp_path / "a.csv").write_text(f'basket,item\n{early}x,00123\nx,1E5\nx,85123A\nx,"a,b"\n')
    assert ("00123", "1E5", "85123A", "a,b") in itemsets_of(mine(tmp_path / "a.csv"))


@pytest.mark.parametrize(
    ("where", "kept"),
    [("price > 9", "bc"), ("price > cost", "b"), ("code = '007'", "a"), ("price * 2 = 18", "a")],
)
def test_where_compares_a_text_files_numbers_as_numbers(tmp_path, where, kept):
    (tmp_path / "a.csv").write_text(
        "basket,item,price,cost,code\n1,a,9,10,007\n2,b,10,9,7\n3,c,9.5,100,7\n"
    )
    assert itemsets_of(mine(tmp_path / "a.csv", where=where)) == {(item,): 1 for item in kept}
