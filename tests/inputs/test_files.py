"""Files as people save them."""

import gzip
import json
from datetime import datetime

import openpyxl
import pytest

import sqlmine
from tests import oracle, shared
from tests.inputs.reading import itemsets_in, mine, read
from tests.support import COLUMNS, itemsets_of

BASKETS = [["007", "a b", "é"], ["007", "NA"], ["a b", "é"]]
EXPECTED = oracle.itemsets(BASKETS, 1)
LINES = "basket,item\n1,007\n1,a b\n1,é\n2,007\n2,NA\n3,a b\n3,é\n"
RAGGED = "007,a b,é\n007,NA\na b,é\n"
RESAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2),
    "no last line end": str.rstrip,
    "bom": lambda text: "\ufeff" + text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "sep line": lambda text: "\ufeffsep=|\n" + text.replace(",", "|"),
    "spaces": lambda text: text.replace(",", " , "),
    "quotes": lambda text: text.replace("a b", '"a b"'),
    "spaced quotes": lambda text: text.replace(",a b", ',  "a b" '),
    "decomposed": lambda text: text.replace("é", "e\u0301", 1),
    "empty rows": lambda text: text.replace("\n", "\n\n,\n  \n", 2),
    "last separators": lambda text: text.replace("\n", ",\n"),
}


@pytest.fixture
def save(tmp_path):
    def write(text, file="a.csv"):
        data = text.encode()
        (tmp_path / file).write_bytes(gzip.compress(data) if file.endswith("gz") else data)
        return tmp_path / file

    return write


@pytest.mark.parametrize("change", RESAVED.values(), ids=RESAVED)
def test_resaved_files_read_alike(save, change):
    for text, options in ((LINES, COLUMNS), (RAGGED, {"shape": "lists"})):
        baskets, items = read(save(change(text)), **options)
        assert (baskets.count, oracle.itemsets(items, 1)) == (3, EXPECTED)


def test_an_irregular_file_leaves_the_callers_transaction_whole(con, save):
    con.begin()
    result = mine(save(RESAVED["mixed line ends"](LINES)), db=con, into="x", **COLUMNS)
    con.commit()
    assert itemsets_of(result) == EXPECTED


def test_every_skipped_row_is_counted(save):
    run = mine(
        save(f"Sales,\n,\n{LINES},\nbasket,item\n4,\nTotal,\n"), totals="skip", **COLUMNS
    ).run
    assert run.skipped == {
        "above the data": 2,
        "with no basket": 1,
        "repeating the header": 1,
        "of totals": 1,
        "with no item": 1,
    }
    assert (run.basket_count, run.rows_read, run.rows_skipped) == (4, 13, 6)
    table = sqlmine.profile(save("a,b\nx,1\n,\na,b\ny,2\nTOTAL,3\n"), totals="skip")
    assert table.profile.filter("attribute = 'b'").select("max").fetchall() == [(2,)]
    assert table.run.rows_skipped == len(table.run.skipped) == 3


def test_a_header_alone_gives_empty_tables(save):
    options = {"where": "day > '2024-01-01' and qty > 1", "quantity": "qty"}
    assert itemsets_in(save("basket,item,qty,day"), **COLUMNS, **options) == {}
    assert itemsets_in(save("a,b\n"), shape="attributes") == {}


@pytest.mark.parametrize("row", ["4,a,b", "4", '4,"a', '4,"a"b'])
def test_a_malformed_row_is_named_by_its_line(save, row):
    with pytest.raises(sqlmine.InputError, match="Line 12 of"):
        mine(save(f'{LINES}\n3,"two\nlines"\n{row}\n5,c\n'), **COLUMNS)


def test_late_bytes_of_another_encoding_name_the_option(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"basket,item\n" + b"1,a\n" * 50_000 + b"2,\xe9\n")
    with pytest.raises(sqlmine.InputError, match="`encoding`"):
        mine(tmp_path / "a.csv", **COLUMNS)


@pytest.mark.parametrize("late", ["01", "1.0", "+1", "1e0", "99999999999"])
def test_whole_numbers_stay_text(save, late):
    early = "basket,item\n" + "1,10\n1,9\n" * 200
    assert itemsets_in(save(early), **COLUMNS) == oracle.itemsets([["10", "9"]], 1)
    result = mine(save(f"{early}{late},1\n{late},{late}\n"), **COLUMNS)
    assert itemsets_of(result) == oracle.itemsets([["10", "9"], ["1", late]], 1)


def test_case_keeps_items_apart_unless_ignored(save):
    file = save("basket,item\n1,Tea\n2,tea\n3,tea\n3,TEA\n3,rye\n")
    apart = mine(file, **COLUMNS)
    assert itemsets_of(apart)["tea",] == 2
    assert '"tea", "TEA", "Tea". `ignore_case`' in " ".join(apart.run.notes)
    merged = mine(file, ignore_case=True, max_width=2, **COLUMNS)
    assert itemsets_of(merged) == {("tea",): 3, ("rye",): 1, ("rye", "tea"): 1}


@pytest.mark.parametrize("typed", ["7up.", "7up . ", "\uff17\uff55\uff50", "7\uff35\uff30."])
def test_a_closing_stop_or_wide_letters_are_named_and_can_be_merged(save, typed):
    file = save(f"basket,item\n1,7up\n2,7up\n3,{typed}\n4,1.5l\n5,15l\n")
    apart = mine(file, **COLUMNS)
    assert itemsets_of(apart)["7up",] == 2
    assert f'for 1 item: "7up", "{typed.strip()}".' in " ".join(apart.run.notes)
    merged = mine(file, ignore_case=True, **COLUMNS)
    assert itemsets_of(merged) == {("7up",): 3, ("1.5l",): 1, ("15l",): 1}


def test_where_and_quantity_read_local_spellings(save):
    file = save(
        "basket;item;qty;day\n1;a;0,5;13.01.2024\n2;b;-1,5;14.02.2024\n3;c;1.000;01.03.2024"
    )
    assert itemsets_in(file, quantity="qty", **COLUMNS).keys() == {("a",), ("c",)}
    for where in ("day > '2024-02-01'", "month(day) > 1", "day >= date '2024-02-14'"):
        assert itemsets_in(file, where=where, **COLUMNS).keys() == {("b",), ("c",)}


def test_a_pattern_reads_each_file_by_its_own_header(save, tmp_path):
    save("basket,item\n1,007\n1,a b\n1,é\n", "m1.csv")
    save("Title\nITEM;note;Basket\n007;;2\nNA;;2\n", "m2.csv")
    save("basket,item\n3,a b\n3,é\n", "m3.csv.gz")
    assert itemsets_in(tmp_path / "m*", **COLUMNS) == EXPECTED
    save("basket,product\n4,x\n", "m4.csv")
    with pytest.raises(sqlmine.InputError, match=r'm4\.csv has no column "item"'):
        mine(tmp_path / "m*", **COLUMNS)
    with pytest.raises(sqlmine.InputError, match="matches no file"):
        mine(tmp_path / "z*.csv", **COLUMNS)


def test_a_header_over_lists_or_flags(save):
    keyed = mine(save("id,first,second\n1,a,b\n2,b\n"), shape="lists", basket="id")
    assert itemsets_of(keyed) == oracle.itemsets(["ab", "b"], 1)
    assert itemsets_in(save("a,A\n1,1\n0,1\n")) == oracle.itemsets(["aA", "A"], 1)


def test_json(save):
    lines = [{"basket": key, "item": item} for key, each in enumerate(BASKETS) for item in each]
    records = "\n".join(json.dumps({"id": key, "of": each}) for key, each in enumerate(BASKETS))
    assert itemsets_in(save(json.dumps(lines), "a.json"), **COLUMNS) == EXPECTED
    assert itemsets_in(save(records, "a.jsonl.gz"), item="of") == EXPECTED
    assert itemsets_in(save(json.dumps(BASKETS), "b.json")) == EXPECTED
    for items in ([1, "a"], ["01-02-03", "2024-01-02"], ["2024-01-02"]):
        found = itemsets_in(save(json.dumps([items]), "c.json"))
        assert found == oracle.itemsets([list(map(str, items))], 1)


def test_a_workbook(tmp_path, save):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sales, ragged = book.create_sheet("Sales"), book.create_sheet("Baskets")
    for row in (["Export"], [], ["Basket", "Item", "Day"]):
        sales.append(row)
    for key, basket in enumerate(BASKETS, 1):
        ragged.append(basket)
        for item in basket:
            sales.append([key, item, datetime(2024, key, 1)])
    sales.append([4, 12, datetime(2025, 1, 1)])
    book.save(file := tmp_path / "a.xlsx")
    assert itemsets_in(file, where="day < '2025-01-01'", **COLUMNS) == EXPECTED
    assert itemsets_in(file, where="day = '2025-01-01'", **COLUMNS) == {("12",): 1}
    assert itemsets_in(file, sheet="baskets") == EXPECTED
    with pytest.raises(sqlmine.InputError, match="several sheets: Sales, Baskets"):
        shared.profile(file)
    with pytest.raises(sqlmine.InputError, match="Did you mean `sheet` Sales"):
        mine(file, sheet="sale")
    with pytest.raises(sqlmine.InputError, match="as a workbook"):
        mine(save(LINES, "b.xlsx"), **COLUMNS)


@pytest.mark.parametrize(
    ("file", "text", "baskets"),
    [
        ("a.dat", "1 2 3 \n1\t2\n", [["1", "2", "3"], ["1", "2"]]),
        ("a.txt.gz", "a b\nb  c d\n", ["ab", "bcd"]),
        ("a.csv", "a b\nc d\n", [["a b"], ["c d"]]),
        ("a.csv", "1,2,3\n4,5\n", ["123", "45"]),
        ("a.csv", 'a,"b,\nc"\n12" x,a\n', [["a", "b,\nc"], ['12" x', "a"]]),
        ("a.csv", '"a,b"\n"b,c"\nb\n', ["ab", "bc", "b"]),
        ("a.csv", "a,b; c\nd,a\n", [["a", "b; c"], "da"]),
        ("a.tsv", "a\tb, c\nd\ta\n", [["a", "b, c"], "da"]),
        ("a.dat", "A1 B2\nB2\n", [["A1", "B2"], ["B2"]]),
        ("a.csv", "1,5\n2\n3,5,6\n", ["15", "2", "356"]),
    ],
)
def test_ragged_files(save, file, text, baskets):
    assert itemsets_in(save(text, file), shape="lists") == oracle.itemsets(baskets, 1)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (",a,b\n0,x,1\n1,y,2\n", ["column_1", "a", "b"]),
        ("a;b\n1,5;2,5\n3,5;4,5\n", ["a", "b"]),
        ("Report,\nBy,Ann\n,\na,b\nx,1\ny,2\nz,3\n", ["a", "b"]),
        ("People,,\na,b,c\nx,1,2\n", ["a", "b", "c"]),
        ("# By: Ann, Bob\na,b,c\nx,1,2\n", ["a", "b", "c"]),
        ("0,1\n5,6\n7,8\n", ["0", "1"]),
        ("id,2023,2024\n1,5,6\n2,7,8\n", ["id", "2023", "2024"]),
        ("a,,c\nx,1,2\n", ["a", "column_2", "c"]),
        ("a,b\n\nx,p\ny,q\nz,r\n", ["a", "b"]),
    ],
)
def test_the_header_is_found_with_no_column_named(save, text, columns):
    found = shared.profile(save(text)).profile.order("position").select("attribute").fetchall()
    assert found == [(column,) for column in columns]


def test_hundreds_of_remarks_or_thousands_of_empty_columns(save):
    remarks = "# Note: none\n" * 300
    assert itemsets_in(save(remarks + RAGGED), skip_rows=300) == EXPECTED
    assert itemsets_in(save(remarks + LINES), **COLUMNS) == EXPECTED
    padded = LINES.replace("\n", "," * 16_000 + "\n")
    assert itemsets_in(save(padded), **COLUMNS) == EXPECTED
    assert len(sqlmine.profile(save(padded)).profile) == 2


@pytest.mark.parametrize(("size", "limit"), [(200_000, "131,072"), (3_000_000, "2,000,000")])
def test_a_line_past_a_limit_is_named(save, size, limit):
    with pytest.raises(sqlmine.InputError, match=f"Line 9 .* {limit} characters"):
        mine(save(f"{LINES}4,{'x' * size}\n"), encoding="utf-8", **COLUMNS)


def test_a_wide_one_hot_file_is_cleaned_like_any_other(save):
    header = ",".join(["cell", "cleaned", *(f"c{at}" for at in range(58))])
    result = mine(save(f"{header}\n 1 ,{'0,' * 58}1\n0,1 {',' * 58}\n"), shape="onehot")
    assert itemsets_of(result) == oracle.itemsets([["cell", "c57"], ["cleaned"]], 1)


def test_a_key_in_full_width_digits_is_the_same_number(save):
    file = save("basket,item\n101,a\n\uff11\uff10\uff11,b\n102,a\n")
    assert itemsets_in(file, **COLUMNS) == oracle.itemsets(["ab", "a"], 1)
    events = sqlmine.sequences(file, object="basket", item="item", shape="lines", min_count=1)
    assert events.run.basket_count == 2


def test_a_file_that_is_read_again_is_noted_once(save, tmp_path):
    save("basket,item\n1,a\n", "1.csv")
    save("basket,item\n01,b\n", "2.csv")
    run = mine(tmp_path / "*.csv", **COLUMNS).run
    assert (run.basket_count, " ".join(run.notes).count("Read 2 files")) == (2, 1)
