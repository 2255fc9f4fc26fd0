"""Text files that can be read two ways: the error names the line, and its options settle it."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests import oracle
from tests.inputs.reading import READING, mine, read, refused, singles
from tests.support import COLUMNS, records

BASKETS = [["milk", "tea"], ["milk"], ["tea", "jam", "milk"]]
RAGGED = "milk,tea\nmilk\ntea,jam,milk\n"


@pytest.fixture
def save(tmp_path):
    def write(text, file="a.csv"):
        (tmp_path / file).write_bytes(text.encode())
        return tmp_path / file

    return write


def holds(reading, expected):
    baskets, items = reading
    found = baskets.count, oracle.itemsets(items, 1)
    return found == (len(expected), oracle.itemsets(expected, 1))


def test_names_are_not_split_on_their_spaces(save):
    file = READING / "03a_mostly_single.txt"
    with refused('Line 6 .*`separator` space or `separator` ","'):
        mine(file)
    assert singles(file, separator=",") == (10, {"green tea": 5, "oat milk": 5, "rye bread": 2})
    words = save("green tea\nblack tea\n", "a.txt")
    with refused("Line 1 .*`separator` space"):
        mine(words)
    assert singles(words, separator="space") == (2, {"green": 1, "black": 1, "tea": 2})


def test_names_are_not_split_on_a_second_mark(save):
    file = READING / "03b_bar_in_names.csv"
    with refused(r'Line 1 .*`separator` "\|" or `separator` ","'):
        mine(file)
    assert singles(file, separator=",") == (5, {"Tee | Blue": 3, "Cap | Red": 3, "Mug": 2})
    with refused("Line 1 .*`separator`"):
        mine(save("Tee | Blue\nMug\nCap | Red\n"))
    with refused('Line 2 .*`separator` ";"'):
        mine(save("tea;jam\nmilk 1,5l;tea\njam\n"))


@pytest.mark.parametrize(
    ("name", "rows", "kept"),
    [("12a_report_cover", 1, "Report cover"), ("12c_empty_second_basket", 2, "Candle")],
)
def test_a_first_basket_is_not_dropped_as_a_title(name, rows, kept):
    file = READING / f"{name}.csv"
    with refused(f"Line 1 .*`skip_rows` {rows} .*`skip_rows` 0"):
        mine(file)
    (every, items), (fewer, others) = singles(file, skip_rows=0), singles(file, skip_rows=rows)
    assert (every, fewer, items[kept], kept in others) == (6 - rows, 5 - rows, 1, False)


def test_a_first_row_that_is_met_again_is_data(save):
    result = sqlmine.sequences(READING / "12b_products_page.csv", shape="lists", min_count=4)
    assert (result.run.basket_count, result.sequences.select("count").fetchall()) == (4, [(4,)])
    late = save("data cable\n" + "milk,tea\n" * 20_000 + "tea,data cable\n")
    assert singles(late, shape="lists")[1]["data cable"] == 2
    assert singles(save("caviar\nmilk,tea\nmilk\n"))[1]["caviar"] == 1


@pytest.mark.parametrize(
    "title",
    [
        "Sales March 2024\n",
        "Corner shop\n\n",
        "Till report,,\nPrinted 13/03/2024\n",
        "Shop: North\nItems\n",
        "# By Ann\n# By Ann\n",
        "Item 1,Item 2,Item 3\n",
        "first,second,third\n",
    ],
)
def test_the_rows_to_skip_are_worked_out(save, title):
    file, rows = save(title + RAGGED), title.count("\n")
    with refused(f"Line 1 .*Give `skip_rows` {rows} "):
        mine(file, shape="lists")
    result = read(file, skip_rows=rows)
    assert holds(result, BASKETS)
    assert result[0].reading.skipped == {"above the data": rows}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Corner shop\n" + RAGGED * 10),
        ("a.csv", "Corner shop, 2024\n5 7\n5\n7 9 5\n"),
        ("a.dat", "shop 5\n5 7\n5\n7 9 5\n"),
        ("a.csv", "0,1,2\n5,7,\n1,,\n7,9,5\n"),
        ("a.csv", 'no,bought\n1,"milk, tea"\n2,milk\n3,"tea, jam"\n'),
        ("a.csv", 'id,items\n7,"milk, tea"\n3,milk\n'),
    ],
)
def test_other_titles_and_headers(save, name, text):
    with refused("Line 1 .*`skip_rows` 1 "):
        mine(save(text, name), shape="lists")


@pytest.mark.parametrize("numbers", ["123", "213"], ids=["of rows", "of items"])
def test_a_first_column_of_numbers_is_not_dropped_on_a_guess(save, numbers):
    baskets = [[number, *basket] for number, basket in zip(numbers, BASKETS, strict=True)]
    file = save("".join(",".join(basket) + "\n" for basket in baskets))
    with refused("Line 1 .*`skip_columns` 1 .*`skip_columns` 0"):
        mine(file)
    assert holds(read(file, skip_columns=1), BASKETS)
    assert holds(read(file, skip_columns=0), baskets)


def test_a_table_with_no_header(save):
    file = READING / "09_no_header_attributes.csv"
    with refused("Line 1 .*`header_rows` 0") as error:
        mine(file, shape="attributes")
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)
    count, items = singles(file, shape="attributes", header_rows=0)
    assert (count, items["column_1=red"], items["column_3=no"]) == (6, 4, 2)
    with refused("Line 3 .*`skip_rows` 2, and .*`header_rows` 0"):
        sqlmine.profile(save("Census\n\n39, a, 77\n50, b, 83\n"))
    with refused("Line 1 .*`header_rows` 0"):
        mine(save("1,0\n1,1\n"))
    assert holds(read(save("101,102\n1,0\n1,1\n")), [["101"], ["101", "102"]])


def test_columns_with_no_header_are_named_by_number(save):
    named = {"header_rows": 0, "basket": "column_1"}
    assert holds(read(save("1;a\n1;b\n2;a\n"), item="column_2", **named), ["ab", "a"])
    assert holds(read(save("x,a\ny,a\nx,b,c\n"), shape="lists", **named), ["abc", "a"])
    events = {"object": "column_1", "time": "column_2", "item": "column_3"}
    result = sqlmine.sequences(save("u,1,a\nv,1,a\n"), header_rows=0, min_count=2, **events)
    assert result.sequences.select("count").fetchall() == [(2,)]


def test_a_value_that_an_option_names_is_no_header(save):
    with refused("Line 2 .*`header_rows`"):
        mine(save("side,size\nnorth,s\nnorth,l\nsouth,s\n"), shape="attributes", by="north")


def test_a_header_of_two_rows():
    file = READING / "13_two_header_rows.csv"
    for named in ({}, {"basket": "Respondent ID"}):
        with refused("Line 2 .*`header_rows` 2"):
            mine(file, shape="attributes", **named)
    count, items = singles(file, shape="attributes", header_rows=2, basket="Respondent ID")
    assert (count, items["Which do you use? Train=Train"]) == (4, 2)
    assert items["Which do you own? Bike=Bike"] == items["Which do you use? Bike=Bike"] == 2


@pytest.mark.parametrize("units", ["-,,kg,", "no.,name,kg,EUR", ",,(kg),(EUR)"])
def test_a_row_of_units(save, units):
    file = save(f"basket,item,weight,price\n{units}\n1,a,2,3\n1,b,2,3\n2,a,1,1\n")
    with refused("Line 2 .*`header_rows` 2"):
        mine(file, **COLUMNS)
    assert holds(read(file, header_rows=2, **COLUMNS), ["ab", "a"])


@pytest.mark.parametrize(
    "title", ["Sales\n\n", "# Source: till 2\n", "Shop,North\nBy,Ann\n", 'Sales,"of\nMarch"\n']
)
def test_a_title_above_the_named_header_is_no_doubt(save, title):
    assert holds(read(save(f"{title}basket,item\n1,a\n1,b\n2,a\n"), **COLUMNS), ["ab", "a"])


@pytest.mark.parametrize("text", ["5,a\n6,b\nbasket,item\n", "a,x\nb,y\nbasket,item\nc,y\n"])
def test_rows_of_data_above_the_header_are_no_title(save, text):
    with refused("Line 2 .*move the header to the top.*`skip_rows` 2"):
        mine(save(text), **COLUMNS)
    assert mine(save(text), skip_rows=2, **COLUMNS).run.skipped == {"above the data": 2}


def test_the_options_are_checked_against_the_source(save):
    file = save("n,a\n7,x\n8,x\n8,y\n")
    assert singles(file, shape="attributes", skip_columns=1) == (3, {"a=x": 2, "a=y": 1})
    for option in ("skip_rows", "skip_columns"):
        with refused(f"`{option}`"):
            mine(file, shape="attributes", **{option: 4})
        with refused(f"`{option}` is for a text file"):
            mine(BASKETS, **{option: 1})


def test_a_look_up_keeps_to_its_own_header(save):
    file, labels = save("Till 2\n1,5\n5\n"), save("code,name\n1,Item\n5,Tea\n", "labels.csv")
    result = mine(file, skip_rows=1, labels=labels)
    assert {row["label"] for row in records(result.items)} == {"Item", "Tea"}
    with refused(r"Line 1 of .*labels\.csv.* A look-up starts with"):
        mine(file, skip_rows=1, labels=save("2,Jam\n5,Tea\n", "labels.csv"))


@pytest.mark.parametrize("items", [("007", "NA"), (7, 8)])
def test_a_look_up_that_starts_with_an_item_has_no_header(save, items):
    look_up = save("{},Bond\n{},Salt\n".format(*items))
    assert {row["label"] for row in records(mine([items], labels=look_up).items)} == {
        "Bond",
        "Salt",
    }
    found = {row["item"] for row in records(mine([items], taxonomy=look_up).items)}
    assert {"column_2=Bond", "column_2=Salt"} < found


def test_a_first_column_of_ids_is_refused(save):
    baskets = [[key, *basket] for key, basket in zip(["T1", "T20", "T5"], BASKETS, strict=True)]
    file = save("".join(",".join(basket) + "\n" for basket in baskets))
    with refused("Line 1 .*`skip_columns` 1"):
        mine(file)
    assert holds(read(file, skip_columns=1), BASKETS)
    assert singles(save("I1,I2\nI2\nI3,I1,I2\n"))[1] == {"I1": 2, "I2": 3, "I3": 1}


@pytest.mark.parametrize("name", ["a.txt", "a.dat"])
def test_a_separator_alone_settles_a_file_of_names(save, name):
    file = save("green tea\noat milk\ngreen tea\n", name)
    with refused('Line 1 .*`separator` ","'):
        mine(file)
    assert singles(file, separator=",") == (3, {"green tea": 2, "oat milk": 1})


def test_commas_in_names_do_not_outvote_another_mark(save):
    file = save("Cheese, mature;bread\nCheese, mature\nHam, smoked\nbread\n")
    with refused('Line 1 .*`separator` ";"'):
        mine(file)
    assert singles(file, separator=";")[1] == {"Cheese, mature": 2, "Ham, smoked": 1, "bread": 2}


def test_a_separator_between_brackets_is_refused(save):
    file = save("Cola\nPizza (ham, cheese),Cola\n")
    with refused('Line 2 .*in quotes.*`separator` ","'):
        mine(file)
    assert len(singles(file, separator=",")[1]) == 3
    quoted = save('Cola\n"Pizza (ham, cheese)",Cola\n')
    assert singles(quoted)[1] == {"Cola": 2, "Pizza (ham, cheese)": 1}


def test_recommend_skips_rows_only_of_the_file_that_was_mined(con, save):
    def offers(source):
        result = sqlmine.recommend("r", source, db=con)
        return result.run.basket_count, result.recommendations.select("item").fetchall()

    file = save("Sales\na,b\na,b\na\n")
    sqlmine.rules(file, db=con, into="r", skip_rows=1, min_count=2)
    assert offers(file) == offers(save("a\na,b\nb,a\n", "b.csv")) == (3, [("b",)])
    columns = {"header_rows": 0, "basket": "column_1", "item": "column_2"}
    sqlmine.rules(save("1,a\n1,b\n2,a\n2,b\n"), db=con, into="r", min_count=2, **columns)
    assert offers(save("7,a\n", "b.csv")) == (1, [("b",)])


WORDS = st.sampled_from(["Items", "Item 1", "Report", "# 2: big", "1", "2", "a b", "x|y", "p;q"])


@settings(max_examples=40, deadline=None)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=3, unique=True), min_size=1, max_size=4))
def test_no_word_costs_a_ragged_file_an_item(tmp_path_factory, baskets):
    file = tmp_path_factory.mktemp("words") / "a.csv"
    file.write_text("".join(",".join(f'"{item}"' for item in each) + "\n" for each in baskets))
    try:
        result = read(file, shape="lists")
    except sqlmine.InputError as error:
        assert "`skip_" in str(error) or "`totals`" in str(error)
        result = read(file, shape="lists", skip_rows=0, skip_columns=0, totals="keep")
    assert holds(result, baskets)
