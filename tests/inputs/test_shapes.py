"""Lists, one-hot tables and attributes."""

import json
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

import sqlmine
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.baskets import read_baskets
from sqlmine.inputs.widths import note_overview
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.warehouse import WarehouseOptions
from tests import oracle, shared
from tests.support import itemsets_of, records

BASKETS = [["a", "b", "c"], ["a", "b"], [], ["c"]]
FLAGS = pd.DataFrame([{item: item in basket for item in "abc"} for basket in BASKETS])
TEXTS = pd.DataFrame({"id": range(4), "of": [", ".join(basket) for basket in BASKETS]})
SOURCES = {
    "list": (BASKETS, {}),
    "sets": (tuple(map(frozenset, BASKETS)), {}),
    "gaps": ([[*basket, None, float("nan"), *basket] for basket in BASKETS], {}),
    "pandas series": (pd.Series(BASKETS), {}),
    "polars series": (pl.Series(BASKETS), {}),
    "arrow column": (pa.chunked_array([BASKETS]), {}),
    "list column": (pl.DataFrame({"id": range(4), "of": BASKETS}).lazy(), {"item": "of"}),
    "set column": (pd.DataFrame({"of": list(map(set, BASKETS))}), {}),
    "records": ([{"of": basket} for basket in BASKETS], {}),
    "text": (TEXTS, {"shape": "lists", "item": "of"}),
    "keyed text": (TEXTS, {"shape": "lists", "basket": "id"}),
    "printed lists": (pd.DataFrame({"of": list(map(str, BASKETS))}), {"shape": "lists"}),
    "padded": (pd.DataFrame(map(pd.Series, BASKETS)), {"shape": "lists"}),
    "booleans": (FLAGS, {}),
    "ones": (FLAGS.astype(int), {}),
    "quantities": (FLAGS * 2.5 - 1, {"shape": "onehot"}),
    "nan": (FLAGS.astype(float).replace(0, np.nan), {}),
    "words": (FLAGS.map(lambda flag: "Yes" if flag else "no"), {"shape": "onehot"}),
    "keyed": (FLAGS.assign(k=list("wxyz")), {"basket": "k"}),
    "indexed": (FLAGS.rename_axis("k"), {"basket": "k"}),
    "with an id": (FLAGS.assign(order_id=[5, 7, 8, 9]), {"shape": "onehot"}),
    "sparse": (FLAGS.astype(pd.SparseDtype(bool, False)), {}),
    "part sparse": (FLAGS.astype(int).astype({"b": pd.SparseDtype(int, 0)}), {}),
    "stream": (pa.Table.from_pandas(FLAGS.astype(int)).to_reader(), {}),
}


def mine(source, **options):
    return shared.itemsets(source, min_count=1, **options)


def items(source, **options):
    result = mine(source, shape="attributes", max_size=1, **options)
    return {row["item"]: row["count"] for row in records(result.items)}


def read(con, source, carry=(), **options):
    with Workspace(WarehouseOptions(db=con)) as work:
        baskets = read_baskets(work, source, BasketOptions.parse(options), carry)
        note_overview(work, baskets)
    return baskets, work.notes


@pytest.mark.parametrize(("source", "options"), SOURCES.values(), ids=SOURCES)
def test_every_shape_gives_the_same_baskets(source, options):
    result = mine(source, **options)
    assert (result.run.basket_count, itemsets_of(result)) == (4, oracle.itemsets(BASKETS, 1))
    assert (result.run.rows_read, result.run.skipped) == (4, {"with no item": 1})


def test_a_matrix_names_its_items_by_position():
    for matrix in (FLAGS.to_numpy(), scipy.sparse.csr_matrix(FLAGS.to_numpy())):
        assert itemsets_of(mine(matrix)) == oracle.itemsets(["012", "01", "2"], 1)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_that_differ_in_case_keep_their_names(frame):
    assert ("Tea", "tea") in itemsets_of(mine(frame({"Tea": [True], "tea": [True]})))


def test_lists_keep_one_type_and_mixed_ones_become_text():
    assert (9, 10) in itemsets_of(mine([[10, 9]]))
    assert ("1", "a") in itemsets_of(mine([["a", 1]]))
    assert mine([]).run.basket_count == 0


def test_rows_are_skipped_as_rows():
    frame = pd.DataFrame({"k": [1, 2, 2, None, 3], "of": [[1, 2, 3], [1], [2], [1, 2], [1, 2]]})
    result = mine(frame, basket="k", item="of", where="k is distinct from 3", max_width=2)
    assert itemsets_of(result) == oracle.itemsets([[1, 2]], 1)
    assert (result.run.rows_read, list(result.run.skipped.values())) == (5, [1, 1, 1])


def test_carried_columns_are_no_items(con):
    baskets, notes = read(con, FLAGS.assign(shop=[1, 1, 0, 0]), [("by", "shop", False)])
    assert (baskets.items.row_count, baskets.carried.row_count) == (3, 7)
    assert [column for column, _ in baskets.reading.key_columns] == ["row_number", "shop"]
    assert notes == [
        "Baskets hold 0 to 3 items, 1.5 on average: a density of 50%.",
        "Most common: a (50.0%), b (50.0%), c (50.0%).",
    ]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (["milk", "tea"], {}, "must be a list of items"),
        ([[[1], [2]]], {}, "one plain value"),
        (TEXTS, {}, "Give `basket` and `item`.*`shape`"),
        (TEXTS, {"shape": "onehot"}, 'holds "a, b"'),
        (FLAGS, {"quantity": "a"}, "`quantity` does not apply"),
        (TEXTS, {"kinds": "of=ratio"}, "must hold numbers"),
        (TEXTS, {"kinds": "of=ordinal"}, "values in order"),
        (TEXTS, {"kinds": "id=0<1<2"}, 'leaves out its value "3"'),
        (TEXTS, {"kinds": "id=symmetric_binary"}, "4 values"),
        (TEXTS, {"kinds": "off=nominal"}, "no column"),
        (TEXTS, {"kinds": "of=nominl"}, "`kinds` must be"),
        (TEXTS, {"bins": "of=3"}, "which is nominal"),
        (TEXTS, {"bins": "id=3,1"}, "rising edges"),
        (TEXTS, {"bins": {"id": [date(2024, 1, 1)]}}, "must be numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_explained(source, options, message):
    with pytest.raises(sqlmine.InputError, match=message):
        mine(source, **options)


def test_each_kind_makes_its_items():
    table = """select i as id, 'p' || i as name, 7 as same, i % 4 = 0 as member,
        (i < 10)::int as won,
        if(i < 30, 'yes', 'no') as smokes, nullif(i % 3, 2) * 1.5 as kids, i * i as area,
        if(i < 4, 100 + i, 0) as few, date '2024-01-01' + i::int as day from range(40) as t(i)"""
    assert items(table, bins={"area": 2, "day": [date(2024, 1, 11)]}, kinds="few=ignore") == {
        "member=true": 10,
        "won=1": 10,
        "smokes=yes": 30,
        "smokes=no": 10,
        "kids=0": 14,
        "kids=1.5": 13,
        "area=(-inf, 400)": 20,
        "area=[400, inf)": 20,
        "day=(-inf, 2024-01-11)": 10,
        "day=[2024-01-11, inf)": 30,
    }
    notes = " ".join(mine(table, shape="attributes", max_size=1).run.notes)
    assert "identifiers: id, name." in notes and "constant: same." in notes


@pytest.mark.parametrize(
    ("bins", "counts"),
    [
        (None, {"0": 70, "(0, 11)": 10, "[11, 21)": 10, "[21, inf)": 10}),
        ("width:3", {"(-inf, 10)": 79, "[10, 20)": 10, "[20, inf)": 11}),
        ("x=0.5,30", {"(-inf, 0.5)": 70, "[0.5, 30)": 29, "[30, inf)": 1}),
        ({"X": [5, 5]}, {"(-inf, 5)": 74, "5": 1, "(5, inf)": 25}),
    ],
)
def test_ranges(bins, counts):
    table = "select greatest(i - 69, 0) as x from range(100) as t(i)"
    assert items(table, bins=bins) == {f"x={label}": count for label, count in counts.items()}


def test_the_resolved_options_make_the_same_items_of_other_rows(con):
    con.execute("""create table t as select i as id, sqrt(i) as x, i % 3 as k, i % 2 as flag,
        ['S', 'L'][i % 2 + 1]::enum('S', 'L') as size, greatest(i, 40) as floored,
        timestamp '2024-01-01' + to_microseconds(i * 123456789) as at_ from range(60) t(i)""")
    resolved = json.loads(json.dumps(read(con, "t", shape="attributes")[0].reading.resolved))
    known = items("t", db=con)
    assert items("t", db=con, **resolved) == known
    one_row = items("select * exclude (id) from t where id = 59", db=con, **resolved)
    assert len(one_row) == 6 and one_row.keys() < known.keys()


def test_a_text_files_columns_take_the_type_that_they_spell(tmp_path):
    rows = ["zip;price;ok;day;age", "01;1,50;TRUE;13/1/24;3", "01;2,0;false;2/1/24;NA", "2;2;;;4"]
    (file := tmp_path / "a.csv").write_text("\n".join(rows))
    common = {"zip=01": 2, "zip=2": 1, "price=1.5": 1, "price=2": 2, "ok=true": 1}
    common |= {"day=2024-01-13": 1, "day=2024-01-02": 1, "age=3": 1, "age=4": 1}
    assert items(file) == common | {"age=NA": 1}
    assert items(file, missing="NA") == common
    assert "give it as `missing`" in " ".join(mine(file, shape="attributes").run.notes)
