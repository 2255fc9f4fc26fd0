"""Zip files, pipes, ARFF, Parquet and JSON, and files whose name does not tell what they are."""

import gzip
import io
import json
import sys
import zipfile

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sqlmine
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.files import finding
from sqlmine.inputs.source import default_name, open_source
from sqlmine.inputs.table import Hints
from sqlmine.options.source import SourceOptions
from sqlmine.options.warehouse import WarehouseOptions
from tests import oracle
from tests.inputs.reading import READING, itemsets_in, mine, refused
from tests.support import COLUMNS, itemsets_of, lines, store

ORDERS = {"basket": "order_id", "item": "product"}
BASKETS = ["ab", "ab", "c"]
EXPECTED = oracle.itemsets(BASKETS, 1)
TEXT = b"basket,item\n1,a\n1,b\n2,a\n2,b\n3,c\n"


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def saved_as(kind):
    out, table = io.BytesIO(), lines(BASKETS)
    if kind == "parquet":
        pq.write_table(table, out)
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for line in TEXT.decode().split():
            book.active.append(line.split(","))
        book.save(out)
    return {
        "text": TEXT,
        "irregular": TEXT.replace(b"3,c", b"x,c,"),
        "gzip": gzip.compress(TEXT),
        "zip": zipped({"d/": "", "d/a.csv": TEXT, "__MACOSX/d/._a.csv": "\0"}),
        "json": json.dumps(table.to_pylist()).encode(),
    }.get(kind, out.getvalue())


@pytest.mark.parametrize("name", ["08b_orders.csv.zip", "08c_orders.data"])
def test_an_existing_file_is_read_by_its_bare_name(monkeypatch, name):
    monkeypatch.chdir(READING)
    result = mine(name, **ORDERS)
    assert (result.run.basket_count, itemsets_of(result)["Bread", "Milk"]) == (3, 2)
    assert default_name(name) == f"_{name[:3]}_orders"


@pytest.mark.parametrize("kind", ["text", "irregular", "gzip", "zip", "json", "parquet", "xlsx"])
def test_content_tells_the_format_of_a_pipe_or_a_file_with_no_suffix(monkeypatch, tmp_path, kind):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my orders").write_bytes(saved_as(kind))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved_as(kind))))
    for source in ("my orders", "-"):
        assert itemsets_in(source, **COLUMNS) == EXPECTED


def test_a_table_comes_before_a_file_of_its_name(con, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    store(con, ["z"])
    for name in ("lines", "main.lines", "old.lines"):
        (tmp_path / name).write_bytes(TEXT)
    for source in ("lines", "main.lines"):
        assert itemsets_in(source, db=con, **COLUMNS) == {("z",): 1}
    for source in ("./lines", "old.lines"):
        assert itemsets_in(source, db=con, **COLUMNS) == EXPECTED


def test_a_job_finds_a_file_of_any_suffix_beside_it(tmp_path):
    (tmp_path / "orders.zip").write_bytes(saved_as("zip"))
    job = 'kind = "itemsets"\nsource = "orders.zip"\nbasket = "basket"\nitem = "item"\n'
    (tmp_path / "jobs.toml").write_text(f"[jobs.sets]\n{job}")
    assert sqlmine.run(tmp_path / "jobs.toml")["sets"].basket_count == 3


def test_a_zip_file_of_several_is_a_folder(tmp_path):
    members = {"m1.csv": TEXT[:-4], "m2.csv": b"basket,item\n3,c\n", "readme.txt": b"Hello"}
    (file := tmp_path / "a.zip").write_bytes(zipped(members))
    with refused(r"holds m1\.csv, m2\.csv, readme\.txt.*a\.zip/m1\.csv"):
        mine(file, **COLUMNS)
    assert itemsets_in(file / "m2.csv", **COLUMNS) == {("c",): 1}
    assert itemsets_in(file / "*.csv", **COLUMNS) == EXPECTED
    file.write_bytes(zipped(members)[:100])
    with refused("cut short"):
        mine(file, **COLUMNS)


def test_what_web_shops_call_xls(tmp_path):
    with refused("is XML or HTML"):
        mine(READING / "08d_xml_spreadsheet.xls", **ORDERS)
    (file := tmp_path / "a.xls").write_bytes(b"\xef\xbb\xbf\n<HTML><table></table>")
    with refused("is XML or HTML"):
        mine(file, **COLUMNS)
    file.write_bytes(TEXT.replace(b",", b"\t"))
    assert itemsets_in(file, **COLUMNS) == EXPECTED


def test_arff(tmp_path):
    baskets = [["bread", "milk"], ["bread", "milk"], ["milk", "tea"], ["bread"]]
    result = mine(READING / "08a_baskets.arff")
    assert (result.run.basket_count, itemsets_of(result)) == (4, oracle.itemsets(baskets, 1))
    text = (
        "% Weather\n@RELATION w\n@ATTRIBUTE 'the sky' {sunny, 'it\\'s wet, 5%'}\n"
        "@attribute wind{no,yes}\n\n@DATA\nsunny, yes % Monday\n'it\\'s wet, 5%',?\n{1 yes}\n{}\n"
    )
    (file := tmp_path / "weather").write_text(text)
    found = itemsets_of(mine(file, shape="attributes", max_size=1))
    assert found.items() >= {("the sky=sunny",): 3, ("the sky=it's wet, 5%",): 1}.items()
    assert found["wind=yes",] == 2
    file.write_text(text + "sunny\n")
    with refused("Line 11 "):
        mine(file, shape="attributes")


def test_a_nul_is_named_by_its_line(tmp_path):
    with refused("Line 4 .* NUL"):
        mine(READING / "07_nul_byte.csv", basket="receipt", item="product")
    (file := tmp_path / "a.csv").write_bytes(b"basket,item\n" + b"x,a\n" * 50_000 + b"x,a\0\n")
    for options in (COLUMNS, {"shape": "attributes"}, {"shape": "lists", "skip_rows": 1}):
        with refused("Line 50,002 .* NUL"):
            mine(file, **options)


def test_a_row_is_placed_by_its_file_and_line(con, tmp_path):
    (tmp_path / "1.csv").write_text('Title\nk,v\n\na,"x\ny"\nb,z\n')
    (tmp_path / "2.csv").write_text("k;v\n  \nc;z;\n;\nd;z\n")
    (tmp_path / "3.csv").write_text("Title\nk,v\ne,z\n")
    (tmp_path / "lists.txt").write_text("a,b\n\nb\n")
    with Workspace(WarehouseOptions(db=con)) as work:
        source = open_source(work, tmp_path / "*.csv", SourceOptions(), ["k"])
        rows = work.run("engine/tables.select", relation=source.relation)
        assert [key for key, _ in rows] == ["a", "b", "c", None, "d", "e"]
        places = [source.place(row).replace(f"{tmp_path}/", "") for row in (2, 3, 5, 6)]
        assert places == [f"Line {n} of {file}.csv" for n, file in ("61", "32", "52", "33")]
        source = open_source(work, tmp_path / "lists.txt", SourceOptions(), [], Hints(ragged=True))
        assert work.run("engine/tables.select", relation=source.relation)[2] == (["b"],)
        assert source.place(3).startswith("Line 3 of")


@pytest.mark.parametrize("kind", ["parquet", "json"])
def test_a_folder_gives_a_column_but_hides_none(tmp_path, kind):
    for folder in ("Item=old", "shop=north"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"a.{kind}").write_bytes(saved_as(kind))
    assert itemsets_in(tmp_path / "Item=old/*", **COLUMNS) == EXPECTED
    assert itemsets_in(tmp_path / "shop=*/*", where="shop = 'north'", **COLUMNS) == EXPECTED


@pytest.mark.parametrize(
    "values",
    [
        [2**64 + 1, 2**64 + 2],
        [2**53, 2**53 + 1, 0.5],
        ["10:30", "10:30:00"],
        ["AAAAAAAA-0000-0000-0000-000000000000", "aaaaaaaa-0000-0000-0000-000000000000"],
        ["2024-01-01T00:00:00.000000001Z", "2024-01-01T00:00:00.000000002Z"],
    ],
    ids=str,
)
def test_json_values_stay_apart(tmp_path, values):
    texts = [[str(value)] for value in values]
    (file := tmp_path / "a.json").write_text(json.dumps([{"k": v, "i": v} for v in values]))
    result = mine(file, basket="k", item="i")
    assert (result.run.basket_count, itemsets_of(result)) == (
        len(values),
        oracle.itemsets(texts, 1),
    )
    file.write_text(json.dumps([[value] for value in values]))
    assert itemsets_in(file) == oracle.itemsets(texts, 1)


def test_parquet_keys_a_nanosecond_apart(tmp_path):
    keys = pa.array([1, 2], pa.timestamp("ns", "Asia/Tokyo"))
    pq.write_table(pa.table({"basket": keys, "item": ["a", "b"]}), file := tmp_path / "a.parquet")
    if duckdb.__version__ < "2":
        with refused("needs DuckDB 2"):
            mine(file, **COLUMNS)
    else:
        assert itemsets_in(file, **COLUMNS) == {("a",): 1, ("b",): 1}


def test_a_folder_of_far_too_many_files_is_refused_before_any_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "_MOST_IN_A_FOLDER", 2)
    for number in range(3):
        (tmp_path / f"{number}.csv").write_text("basket,item\n1,tea\n")
    options = {"basket": "basket", "item": "item"}
    with pytest.raises(sqlmine.InputError, match="has over 2 files and folders"):
        sqlmine.itemsets(tmp_path, **options)
    assert sqlmine.itemsets(tmp_path / "*.csv", **options).run.rows_read == 3


def test_a_folder_named_without_a_slash_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exports").mkdir()
    with pytest.raises(sqlmine.InputError, match="For that folder, write exports/"):
        sqlmine.itemsets("exports", basket="basket", item="item")
