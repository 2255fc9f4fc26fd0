"""Delta and Iceberg tables, written by their own libraries, in a folder and on S3."""

import json
import re
import shutil
import struct
import sys
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import sqlmine
from tests import oracle
from tests.support import COLUMNS, itemsets_of, lines, random_baskets

BASKETS = [basket or [0] for basket in random_baskets(1, 60, 6, 4)]
FEW = {**COLUMNS, "min_count": 3, "columns": ["items", "count"]}
ROWS = lines(BASKETS)
ROWS = ROWS.append_column("Sales Day", pc.divide(ROWS["basket"], 30))
ROWS = ROWS.append_column("note", [[f"{hash((n, 0.5)):x}" * 200 for n in range(len(ROWS))]])
CURRENT = [basket for key, basket in enumerate(BASKETS) if key != 7]


def write_delta(root):
    from deltalake import DeltaTable, write_deltalake

    place, options = f"{root}/shop/sales", {"AWS_ALLOW_HTTP": "true"}
    for rows in (ROWS.slice(9), ROWS):
        write_deltalake(
            place, rows, mode="overwrite", partition_by="Sales Day", storage_options=options
        )
    DeltaTable(place, storage_options=options).delete("basket = 7")
    return place


def write_iceberg(root):
    from tests.lakes.server import iceberg_catalog

    table = iceberg_catalog(root).create_table("shop.sales", ROWS.schema)
    with table.update_spec() as spec:
        spec.add_identity("Sales Day")
    table.append(ROWS.slice(9))
    table.overwrite(ROWS)
    table.delete("basket = 7")
    return table.location()


def mined(source, **options):
    return itemsets_of(sqlmine.itemsets(source, **FEW, **options))


@pytest.mark.parametrize("is_on_s3", [False, True], ids=["here", "s3"])
@pytest.mark.parametrize("write", [write_delta, write_iceberg])
def test_only_the_current_rows_count(write, is_on_s3, to_s3, server):
    root = to_s3() if is_on_s3 else Path.cwd()
    table = write(root)
    assert mined(f"{table}/") == oracle.itemsets(CURRENT, 3)
    assert mined(table, where='"sales day" = 1') == oracle.itemsets(BASKETS[30:], 3)
    for heap in (f"{table}/**/*.parquet", f"{root}/shop"):
        with pytest.raises(sqlmine.InputError, match=f'"{table}" are those of a table in the'):
            mined(heap)
    if is_on_s3:
        for request, code, message in [
            (r"GET .*\.json", "SignatureDoesNotMatch", "Access is denied"),
            (r"GET .*\.parquet", "drop", "the connection dropped"),
        ]:
            with server.failing(request, code), pytest.raises(sqlmine.SqlmineError) as error:
                mined(table)
            assert message in str(error.value)
            assert not re.search("hunter2|AKIA", str(error.value))


@pytest.fixture(scope="module")
def delta(tmp_path_factory):
    return Path(write_delta(tmp_path_factory.mktemp("delta")))


@pytest.mark.parametrize("verb", sqlmine.VERBS)
def test_every_verb_gives_what_it_does_for_the_same_rows(verb, delta, con):
    con.register("staged", ROWS)
    con.execute("create table same as from staged where basket <> 7")
    mining = {**COLUMNS, "min_count": 3}
    options = {
        "profile": {},
        "explain": {"target": "basket", "kinds": {"note": "ignore"}},
        "sequences": {"object": "Sales Day", "time": "basket", "item": "item", "max_size": 2},
        "stream": {**mining, "batch": "Sales Day"},
        "related": COLUMNS,
        **{each: {"rules": "x"} for each in ("recommend", "validate", "matches")},
    }.get(verb, mining)
    if "rules" in options:
        sqlmine.rules("same", db=con, into="x", **mining)
    ours, theirs = (
        getattr(sqlmine, verb)(source=source, db=con, into=into, **options)
        for source, into in [(delta, "ours"), ("same", "theirs")]
    )
    assert ours.run.row_counts == theirs.run.row_counts
    assert ours.run.rows_read == theirs.run.rows_read == len(con.table("same"))


def test_a_table_by_its_bare_name_and_as_a_look_up(to_s3):
    from deltalake import write_deltalake

    write_deltalake("sales", ROWS)
    write_deltalake("names", pa.table({"item": [0], "name": ["Old"]}))
    write_deltalake("names", pa.table({"item": [0], "name": ["Tea"]}), mode="overwrite")
    result = sqlmine.itemsets("sales", **COLUMNS, labels="names", min_count=3)
    assert result.items.filter("item = 0").select("label").fetchall() == [("Tea",)]
    assert "Read version 0 of the Delta table sales." in result.run.notes
    write_deltalake("sales", ROWS.slice(0, 0), mode="overwrite")
    assert mined("sales") == {}


def commit(table, version, *actions):
    text = "\n".join(map(json.dumps, actions))
    Path(f"{table}/_delta_log/{version:020}.json").write_text(text)


def protocol(feature):
    versions = {"minReaderVersion": 3, "minWriterVersion": 7}
    return {"protocol": {**versions, "readerFeatures": [feature], "writerFeatures": [feature]}}


def test_a_deletion_vector_counts_and_an_unknown_feature_is_named(to_s3):
    from deltalake import write_deltalake
    from pyroaring import BitMap

    write_deltalake("./t", ROWS)
    log = Path(f"t/_delta_log/{0:020}.json").read_text().splitlines()
    (add,) = (action["add"] for action in map(json.loads, log) if "add" in action)
    gone = [row for row, key in enumerate(ROWS["basket"].to_pylist()) if key == 7]
    bits = struct.pack("<iqi", 1681511377, 1, 0) + BitMap(gone).serialize()
    file = Path("t/vector.bin").absolute()
    file.write_bytes(struct.pack(f">bi{len(bits)}sI", 1, len(bits), bits, zlib.crc32(bits)))
    vector = {"storageType": "p", "pathOrInlineDv": file.as_uri(), "offset": 1}
    vector |= {"sizeInBytes": len(bits), "cardinality": len(gone)}
    remove = {"remove": {"path": add["path"], "dataChange": True, "deletionTimestamp": 1}}
    commit("t", 1, protocol("deletionVectors"), remove, {"add": add | {"deletionVector": vector}})
    assert mined("./t") == oracle.itemsets(CURRENT, 3)
    commit("t", 2, protocol("timeMachine"))
    with pytest.raises(sqlmine.InputError, match=r"Cannot read the Delta table \./t.*timeMachine"):
        mined("./t")


def test_icebergs_delete_files_and_metadata_files(to_s3):
    from pyiceberg.manifest import DataFile, DataFileContent, FileFormat
    from pyiceberg.typedef import Record

    from tests.lakes.server import iceberg_catalog

    table = iceberg_catalog(Path.cwd()).create_table("shop.sales", ROWS.schema)
    table.append(ROWS)
    whole, folder = table.metadata_location, table.location()
    (task,) = table.scan().plan_files()

    def add_deletes(content, rows):
        file = Path(f"{content.name}.parquet").absolute()
        pq.write_table(rows, file)
        sizes = {"record_count": len(rows), "file_size_in_bytes": file.stat().st_size}
        where = {"file_path": str(file), "file_format": FileFormat.PARQUET, "partition": Record()}
        with table.transaction() as change, change.update_snapshot().fast_append() as append:
            append.append_data_file(DataFile.from_args(content=content, **where, **sizes))

    gone = [row for row, key in enumerate(ROWS["basket"].to_pylist()) if key == 7]
    positions = pa.table({"file_path": [task.file.file_path] * len(gone), "pos": gone})
    add_deletes(DataFileContent.POSITION_DELETES, positions)
    assert mined(folder) == oracle.itemsets(CURRENT, 3)
    add_deletes(DataFileContent.EQUALITY_DELETES, pa.table({"basket": [8]}))
    with pytest.raises(sqlmine.InputError, match="equality deletes"):
        mined(folder)
    shutil.copy(whole, f"{folder}/metadata/v3.metadata.json")
    with pytest.raises(sqlmine.InputError, match=r"Only its catalog knows.*v3\.metadata\.json"):
        mined(folder)
    Path(folder, "metadata/version-hint.text").write_text("3\n")
    assert mined(folder) == mined(whole) == oracle.itemsets(BASKETS, 3)


def test_a_missing_driver_and_hudi_are_named(delta, to_s3, monkeypatch):
    monkeypatch.setitem(sys.modules, "deltalake", None)
    monkeypatch.delitem(sys.modules, "sqlmine.inputs.lakes.delta", raising=False)
    with pytest.raises(sqlmine.InputError, match=r"needs deltalake.*'sqlmine\[delta\]'"):
        mined(delta)
    Path("t/.hoodie").mkdir(parents=True)
    Path("t/.hoodie/hoodie.properties").touch()
    with pytest.raises(sqlmine.InputError, match="is a Hudi table"):
        mined("./t")


def test_icebergs_columns_follow_their_numbers_through_changes(to_s3):
    from pyiceberg.types import LongType, StringType

    from tests.lakes.server import iceberg_catalog

    old = pa.table({"item": ["x"], "bought": pa.array([[1, 2]], pa.list_(pa.int32()))})
    table = iceberg_catalog(Path.cwd()).create_table("shop.sales", old.schema)
    table.append(old)
    with table.update_schema() as change:
        change.delete_column("item").update_column("bought.element", LongType())
    with table.update_schema() as change:
        change.rename_column("bought", "item").add_column("store", StringType())
    table.append(pa.table({"item": [[1, 2**40]], "store": ["north"]}))
    options = {"item": "item", "min_count": 1, "max_size": 1}
    for where, counts in [
        (None, {(1,): 2, (2,): 1, (2**40,): 1}),
        ("store is null", {(1,): 1, (2,): 1}),
    ]:
        assert itemsets_of(sqlmine.itemsets(table.location(), **options, where=where)) == counts
