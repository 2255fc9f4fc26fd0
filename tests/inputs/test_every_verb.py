"""One reader serves every verb: an export as people save it gives the clean table's result."""

import duckdb
import pyarrow as pa
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import sqlmine
from tests import shared
from tests.inputs.reading import notes, read, saved

HEADER = ["order", "day", "shop", "status", "product", "quantity"]
BOUGHT = ["Bread Milk", "Bread Milk Jam", "Tea Jam", "Tea", "Bread Milk", "Tea Jam", "Milk Bread"]
ORDERS = [
    [
        [
            f"A{n}",
            f"2025-03-0{n % 2 + 1}",
            "NS"[n // 4],
            "void" if n == 4 else "paid",
            item,
            str(2 + n),
        ]
        for item in items.split()
    ]
    for n, items in enumerate(BOUGHT)
]
CLEAN = [line for order in ORDERS for line in order]
BASKETS = {"basket": "order", "item": "product"}


def total(label, lines):
    return [label, "", "", "", "", sum(int(line[-1]) for line in lines)]


def blanked(columns):
    return [
        ["" if place and at in columns else cell for at, cell in enumerate(line)]
        for order in ORDERS
        for place, line in enumerate(order)
    ]


def recommend(source, db, **options):
    sqlmine.rules([items.split() for items in BOUGHT], db=db, into="known", min_count=1)
    return sqlmine.recommend("known", source, db=db, **BASKETS, **options)


def verb(function, **fixed):
    return lambda source, **options: function(source, **fixed, **options)


VERBS = {  # Each with the table to compare.
    "itemsets": (verb(sqlmine.itemsets, min_count=1, by="shop", **BASKETS), "itemsets"),
    "rules": (
        verb(sqlmine.rules, min_count=1, customer="shop", value="quantity", **BASKETS),
        "rules",
    ),
    "negative": (verb(sqlmine.negative, min_count=1, **BASKETS), "negative_itemsets"),
    "recommend": (recommend, "recommendations"),
    "sequences": (
        verb(sqlmine.sequences, min_count=1, object="order", time="day", item="product", by="shop"),
        "sequences",
    ),
    "stream": (verb(sqlmine.stream, min_count=1, batch="day", into="kept", **BASKETS), "rules"),
    "profile": (verb(sqlmine.profile), "profile"),
}
KEYED = [name for name in VERBS if name != "profile"]
SUBTOTALS = [row for order in ORDERS for row in (*order, total(f"{order[0][0]} Total", order))]
RETURN = [*CLEAN[-1][:4], "Tea", "-1"]
ANY_TABLE = {
    "header, empty rows and totals": (
        [*SUBTOTALS[:3], HEADER, [""] * 6, [], *SUBTOTALS[3:], total("Σ", CLEAN)],
        {},
    ),
}
ORDER_LINES = {
    "order fields, case and returns": (
        [
            [*CLEAN[0][:4], "BREAD", "2"],
            *blanked({1, 2, 3})[1:],
            [RETURN[0], "", "", "", *RETURN[4:]],
        ],
        {"ignore_case": True, "quantity": "quantity"},
    ),
    "merged cells": (blanked({0, 1, 2, 3}), {"blank_keys": "fill"}),
}
# Each alone must set off its own step. The reader is one, so two verbs suffice to show that.
ALONE = {
    "repeated header": ([*CLEAN[:4], HEADER, *CLEAN[4:]], {}),
    "empty rows": ([*CLEAN[:4], [""] * 6, [], *CLEAN[4:]], {}),
    "subtotals": ([*SUBTOTALS, total("Σ", CLEAN)], {}),
}


def run(name, source, **options):
    function, table = VERBS[name]
    with duckdb.connect() as db:
        result = function(source, db=db, **options)
        rows = getattr(result, table).select("columns(*)::varchar").order("all").fetchall()
        return result.run.basket_count, rows, result


@pytest.mark.parametrize("name", VERBS)
def test_exports_give_the_clean_result(tmp_path, name):
    where = {"where": "status = 'paid' and day > '2025-01-01'"}
    expected = run(name, saved(tmp_path, [HEADER, *CLEAN]), **where)[:2]
    assert expected[1]
    exports = ANY_TABLE | (ORDER_LINES if name in KEYED else {})
    exports |= ALONE if name in ("itemsets", "profile") else {}
    for kind, (rows, options) in exports.items():
        assert run(name, saved(tmp_path, [HEADER, *rows]), **where, **options)[:2] == expected, kind


@pytest.mark.parametrize("name", KEYED)
def test_skipped_rows_are_counted_and_doubts_are_noted(tmp_path, name):
    odd = [[*CLEAN[0][:4], "BREAD", "-1"], ["", *CLEAN[0][1:]], HEADER]
    *_, result = run(
        name, saved(tmp_path, [HEADER, *CLEAN, *odd, total("Total", [*CLEAN, odd[0]])])
    )
    unit = "object" if name == "sequences" else "basket"
    assert result.run.skipped == {"repeating the header": 1, "of totals": 1, f"with no {unit}": 1}
    assert result.run.rows_read == len(CLEAN) + 4
    assert "give `quantity` quantity" in notes(result)
    assert '"Bread", "BREAD". `ignore_case`' in notes(result)


@pytest.mark.parametrize("name", VERBS)
def test_a_total_in_doubt_is_refused(tmp_path, name):
    file = saved(tmp_path, [HEADER, *CLEAN, ["Total", "", "", "", "", 999]])
    with pytest.raises(sqlmine.InputError, match=f"Line {len(CLEAN) + 2} .*`totals`"):
        run(name, file)


# No number here is a sum or a count of others, which would make a row such as "Total,3" a doubt.
WORDS = st.sampled_from(
    [
        *(
            "Total",
            "SUM",
            "Grand Total",
            "101 Total",
            "Summe",
            "Items",
            "products",
            "order",
            "time",
        ),
        *("NA", "null", "true", "1009", "001009", "1009.0", "70001", "45364", "2024-01-01", "1e9"),
        *("# note", "Sales report", "a,b", "a;b", "a|b", "{a,b}", "['a']", '5"', "green tea"),
    ]
)


@given(rows=st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=8, unique=True))
def test_a_clean_file_reads_as_a_table_whatever_its_words(tmp_path_factory, rows):
    keys = [key for key, _ in rows]
    assume(keys[-1] != "# note" or keys.count("# note") > 1)  # Or it may be a footnote.
    header = ("order", "product", "time")
    rows = [(key, item, f"2025-01-0{at % 3 + 1}") for at, (key, item) in enumerate(rows)]
    file = saved(tmp_path_factory.mktemp("words"), [header, *rows])
    table = pa.table(list(zip(*rows, strict=True)), names=header)
    expected = {key: {item for its, item, _ in rows if its == key} for key, _, _ in rows}
    baskets, items = read(file, **BASKETS)
    assert (baskets.count, baskets.reading.skipped) == (len(expected), {})
    assert sorted(map(sorted, items)) == sorted(map(sorted, expected.values()))
    events = {
        "object": "order",
        "time": "time",
        "item": "product",
        "columns": ["elements", "count"],
    }
    one, other = (shared.sequences(each, min_count=1, **events) for each in (file, table))
    assert (one.run.basket_count, one.run.skipped) == (len(expected), {})
    assert one.sequences.order("all").fetchall() == other.sequences.order("all").fetchall()
