"""Files on S3 as sources, and S3 as the target of an export."""

import gzip
import random
import re
import shutil
import zipfile
from pathlib import Path
from unittest.mock import patch

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

import sqlmine
from sqlmine.inputs.lakes import s3
from sqlmine.inputs.source import default_name
from tests import oracle
from tests.reliability.test_full_disk import fails_past
from tests.support import CASES, COLUMNS, command, itemsets_of, lines, random_baskets

BASKETS = random_baskets(1, 60, 6, 4)
FEW = {**COLUMNS, "min_count": 3, "columns": ["items", "count"]}
OLD, NEW = [["milk", "tea"]] * 2, [["jam", "bun"]] * 2


def write(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(rows, path)


def rows_of(result):
    return {kind: getattr(result, kind).order("all").fetchall() for kind in result.tables}


def test_every_way_to_name_files_gives_what_the_local_ones_do(to_s3):
    rows = lines(BASKETS)
    write("one [1].parquet", rows)
    write("sales/day=1/part 0.parquet", rows.slice(0, 70))
    write("sales/day=2/000001_0", rows.slice(70))
    write("sales/_temporary/0.parquet", rows)
    Path("sales/_SUCCESS").write_text("{}")
    Path("sales/day=1/.part 0.parquet.crc").write_text("crc")
    write("shadow/item=old/a.parquet", rows)
    text = rows.to_pandas().astype({"item": "Int64"}).to_csv(index=False)
    Path("lines.csv.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("lines.csv", text)
        archive.writestr("other.csv", "a\n1\n")
    lake, expected = to_s3(), oracle.itemsets(BASKETS, 3)
    for path in ("one [1].parquet", "sales/", "sales/day=?/*", "shadow/**/*.parquet"):
        where = "day + 1 in (2, 3)" if "sales" in path else None
        for source in (path, f"{lake}/{path}"):
            assert itemsets_of(sqlmine.itemsets(source, **FEW, where=where)) == expected, source
    for path in ("lines.csv.gz", "export.zip/lines.csv"):
        found = itemsets_of(sqlmine.itemsets(f"{lake}/{path}", **FEW))
        assert {tuple(map(int, items)): n for items, n in found.items()} == expected


def test_csv_as_people_save_it_and_a_look_up(to_s3):
    shutil.copytree(CASES / "files", "files")
    Path("names.csv").write_text("product,name\nNA,Whole milk\n")
    Path("ragged.csv").write_text("basket,item\n1,tea\n2,tea,milk\n")
    lake, header = to_s3(), Path("files/clean.csv").read_text().split("\n")[0].split(",")
    options = {"basket": header[0], "item": header[1], "min_count": 1}
    for file, encoding in [("title_rows.csv", None), ("windows_1252.csv", "cp1252")]:
        here, there = (
            sqlmine.itemsets(
                f"{root}/files/{file}", **options, encoding=encoding, labels=f"{root}/names.csv"
            )
            for root in (".", lake)
        )
        assert rows_of(there) == rows_of(here)
        assert "Whole milk" in str(rows_of(there))
    with pytest.raises(sqlmine.InputError, match=f"Line 3 of {lake}/ragged.csv has 3 cells"):
        sqlmine.itemsets(f"{lake}/ragged.csv", **COLUMNS)


def wide_file():
    """Its first and last columns are large, and no run below needs them."""
    rows, draw = lines(BASKETS), random.Random(1)
    noise = [[draw.randbytes(4000).hex() for _ in range(len(rows))] for _ in "ab"]
    rows = rows.add_column(0, "note", [noise[0]]).append_column("day", rows["basket"])
    rows = rows.append_column("tags", [[[each] for each in noise[1]]])
    pq.write_table(rows, "wide.parquet", row_group_size=50, write_statistics=["basket", "day"])
    return Path("wide.parquet").stat().st_size


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        ("rules", {**COLUMNS, "min_count": 3, "where": "day <> 7"}),
        ("sequences", {"object": "basket", "time": "day", "item": "item", "min_count": 9}),
    ],
)
def test_only_the_columns_in_use_travel(to_s3, server, verb, options):
    size, lake, mine = wide_file(), to_s3(), getattr(sqlmine, verb)
    before = server.sent
    found = mine(f"{lake}/wide.parquet", **options)
    assert server.sent - before < size / 10
    assert rows_of(found) == rows_of(mine("wide.parquet", **options))
    with pytest.raises(sqlmine.InputError, match="Its columns: note, basket, item, day, tags"):
        mine(f"{lake}/wide.parquet", **options | {"item": "product"})


def test_an_unnamed_column_can_still_tell_an_orders_lines(to_s3):
    rows = pd.DataFrame({"order": sorted([*range(40)] * 2), "item": ["tea", "milk"] * 40})
    rows = rows.assign(basket=rows["order"] // 2, status=["paid", None] * 40)
    rows.to_parquet("orders.parquet")
    sources = "orders.parquet", f"{to_s3()}/orders.parquet"
    here, there = (sqlmine.itemsets(s, **FEW, where="status = 'paid'") for s in sources)
    assert (
        itemsets_of(there)
        == itemsets_of(here)
        == {("milk",): 20, ("tea",): 20, ("milk", "tea"): 20}
    )


def test_bad_input_names_the_cause_and_no_secret(to_s3, server):
    wide_file()
    Path("cut.parquet").write_bytes(Path("wide.parquet").read_bytes()[:500])
    lake = to_s3()
    wide, said = f"{lake}/wide.parquet", []
    with duckdb.connect("shop.duckdb") as con:

        def refused(source, message, kind=sqlmine.InputError):
            with pytest.raises(kind, match=message) as error:
                sqlmine.itemsets(source, **FEW, db=con, into="x")
            said.append(str(error.value))

        sqlmine.itemsets(wide, **FEW, db=con, into="x")
        old = con.sql("from x_itemsets").fetchall()
        refused(f"{lake}/wyde.parquet", "does not exist.*Did you mean wide.parquet")
        refused(f"{lake}/*.csv", "matches no file")
        refused(f"{lake}/cut.parquet", f"Cannot read {lake}/cut.parquet")
        refused("s3://nowhere/wide.parquet", "The bucket does not exist")
        signed = "X-Amz-Credential=hunter2&X-Amz-Signature=hunter2"
        for address in ("s3://key:hunter2/x@lake/a.csv", f"https://127.0.0.1:1/a.csv?{signed}"):
            refused(address, "must be s3://bucket/path")
            assert default_name(address) == "a"
        with patch("moto.settings.INITIAL_NO_AUTH_ACTION_COUNT", 0):  # It has no such key.
            refused(wide, "Access is denied. Check the AWS credentials")
        with server.failing("GET .*parquet", "AccessDenied"):
            refused(wide, "Access is denied")
        with server.failing(r"GET .*parquet bytes=\d{1,6}-", "drop"):
            refused(wide, "the connection dropped", sqlmine.WarehouseError)
        with server.failing("GET", "drop"):
            refused(wide, f"^Cannot read {wide}. S3 does not (?!.*_delta)", sqlmine.WarehouseError)
        assert con.sql("from x_itemsets").fetchall() == old
        log = con.sql("from sqlmine_runs").fetchall()
        assert len(log) == len(said) + 1
        assert not re.search("hunter2|AKIA", str([said, log]))
    with fails_past(5000):
        sqlmine.itemsets(wide, **FEW)
    with server.failing(r"GET /[^/]*/? $", "AccessDenied"):  # One object needs no listing.
        assert itemsets_of(sqlmine.itemsets(wide, **FEW)) == oracle.itemsets(BASKETS, 3)


def test_a_policy_may_allow_listing_just_one_folder(to_s3, server):
    write("sales/a.parquet", lines(BASKETS))
    lake = to_s3()
    with server.failing("HEAD .*/sales $", "AccessDenied"):
        assert itemsets_of(sqlmine.itemsets(f"{lake}/sales", **FEW)) == oracle.itemsets(BASKETS, 3)


def test_an_object_that_is_replaced_meanwhile_is_refused(to_s3, server, monkeypatch):
    wide_file()
    lake = to_s3()

    def replace_it(line):
        if line.startswith("GET") and "bytes=0-" in line:
            with s3.client().open_output_stream(f"{s3.key_of(lake)}/wide.parquet") as stream:
                stream.write(Path("wide.parquet").read_bytes().replace(b"PAR1", b"PAR2", 1))

    monkeypatch.setattr(server, "_fault", replace_it)
    with pytest.raises(sqlmine.WarehouseError, match="was replaced while it was being read"):
        sqlmine.profile(f"{lake}/wide.parquet")


def test_the_default_name_is_that_of_the_data():
    for end in ("", "/", ".csv.gz", "/day=*/*.parquet", "/metadata/00001-a.metadata.json"):
        assert default_name(f"s3://lake/sales/orders{end}") == "orders"


def objects(folder):
    client = s3.client()
    return {
        address.rpartition("/")[2]: client.open_input_file(s3.key_of(address)).read()
        for address in s3.objects_in(folder)
    }


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_an_export_is_the_local_one_and_replaces_only_exports(to_s3, format):
    Path("mine").mkdir()
    Path(f"mine/x_rules.{format}").write_text("my,own\n1,2\n")
    lake = to_s3()
    for baskets in (OLD, NEW):
        result = sqlmine.rules(baskets, into="x", min_count=1)
        written = sqlmine.export(result, to=f"{lake}/out/", format=format)
    assert written[f"{lake}/out/x_rules.{format}"] == 2
    sqlmine.export(result, to="out", format=format)
    assert objects(f"{lake}/out") == {f.name: f.read_bytes() for f in Path("out").iterdir()}
    with pytest.raises(sqlmine.InputError, match=f'"{lake}/mine/x_rules.{format}" is in the way'):
        sqlmine.export(result, to=f"{lake}/mine", format=format)
    assert list(objects(f"{lake}/mine").values()) == [b"my,own\n1,2\n"]


def test_a_failed_export_leaves_the_old_files(to_s3, server):
    out = f"{to_s3()}/out"
    *_, last = sqlmine.export(sqlmine.itemsets(OLD, into="x", min_count=1), to=out)
    last = last.rpartition("/")[2]
    old, new = objects(out), sqlmine.itemsets(NEW, into="x", min_count=1)
    assert len(old) > 1
    for request, code, message in [
        (f"(PUT|POST) .*{last}.new", "drop", "the connection dropped"),
        (f"PUT .*/{last}", "AccessDenied", "Access is denied"),
    ]:
        with server.failing(request, code), pytest.raises(sqlmine.SqlmineError, match=message):
            sqlmine.export(new, to=out)
        assert objects(out) == old
    with fails_past(100):
        sqlmine.export(new, to=out)
    assert objects(out) == old
    with pytest.raises(sqlmine.InputError, match="The bucket does not exist"):
        sqlmine.export(new, to="s3://nowhere/out")
    with pytest.raises(sqlmine.InputError, match="no key or signature"):
        sqlmine.export(new, to="s3://key:hunter2@lake/out")
    with (
        server.failing(f"PUT .*/{last}", "AccessDenied", onwards=True),
        pytest.raises(sqlmine.WarehouseError, match="The old ones are kept"),
    ):
        sqlmine.export(new, to=out)
    assert {kept for name, kept in objects(out).items() if name.endswith(".old")} == {*old.values()}


def test_a_jobs_file_and_the_command(to_s3):
    write("orders/day=1/a.parquet", lines(BASKETS))
    lake = to_s3()
    Path("jobs").mkdir()
    Path("jobs/jobs.toml").write_text("""
        jobs.after_it = { kind = "profile", source = "${lake}/out/x_itemsets.parquet" }

        [jobs.x]
        kind = "itemsets"
        source = "${lake}/orders"
        basket = "basket"
        item = "item"
        min_count = 3
        export = "${lake}/out"
    """)
    runs = sqlmine.run("jobs/jobs.toml", vars={"lake": lake})
    assert runs["after_it"].rows_read == len(oracle.itemsets(BASKETS, 3))
    ran = command("rules", f"{lake}/orders/", "--basket", "basket", "--item", "item", cwd=".")
    assert ran.returncode == 0, ran.stderr
    assert "orders_rules" in ran.stderr
