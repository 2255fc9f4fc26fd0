from datetime import date, timedelta

import pytest

import sqlmine
from tests import shared
from tests.support import COLUMNS, objects, random_baskets, records, store
from tests.validation import oracle

BASKETS = random_baskets(5, 400, 14, 5, bundles=3)
OPTIONS = {**COLUMNS, "min_count": 12}


def rows(result, table):
    return sorted(getattr(result, table).fetchall(), key=repr)


@pytest.mark.parametrize(
    ("verb", "options", "held"),
    [
        ("rules", {"label": "title", "max_item_support": 0.45}, range(300, 400)),
        (
            "rules",
            {"holdout_by": "day", "by": "store", "customer": "shopper", "value": "1 + item"}
            | {"within": "shopper % 2 = 0", "consequent_in": [0, 1, 2]},
            range(120),  # The 100th latest basket shares its day with 20 more.
        ),
        (
            "related",
            {"holdout_by": "random", "seed": 3, "exclude": [1]},
            sorted(range(400), key=lambda key: oracle.draw(3, key))[300:],
        ),
    ],
)
def test_a_holdout_is_mining_the_rest_and_then_validating(con, verb, options, held):
    store(con, BASKETS)
    con.execute("""
        create table sales as
        select *, 'No. ' || item as title, basket % 2 as store, basket % 90 as shopper,
            date '2024-12-31' - (basket // 30)::integer as day
        from lines
    """)
    mine, is_held = getattr(sqlmine, verb), f"basket in {list(held)}"
    whole = mine("sales", db=con, into="whole", **OPTIONS, **options, holdout=0.25)
    others = {name: options[name] for name in options.keys() - {"holdout_by", "seed"}}
    rest = mine("sales", db=con, **OPTIONS, **others, where=f"not {is_held}")
    checked = sqlmine.validate(rest, "sales", where=is_held, seed=options.get("seed"))
    assert [*whole.tables] == [*rest.tables, *checked.tables]
    for part in (rest, checked):
        for table in part.tables.keys() - {"rule_items"}:
            assert rows(whole, table) == rows(part, table)
    assert min(checked.run.row_counts.values()) >= 5
    assert whole.run.basket_count == 400 - len(held)
    assert whole.run.notes[0].startswith(f"Held out {len(held)} of the 400 baskets")
    assert whole.run.notes[-1] == checked.run.notes[-1]


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ({}, '"order", from INV-8 on'),
        ({"holdout_by": "day"}, '"day", from 2024-02-01 on'),
    ],
)
def test_a_file_s_keys_and_dates_are_not_sorted_as_text(tmp_path, options, start):
    days = (date(2024, 1, 24) + timedelta(n) for n in range(12))
    lines = [f"INV-{n},{day:%d/%m/%Y},{item}" for n, day in enumerate(days) for item in "ab"]
    (tmp_path / "sales.csv").write_text("\n".join(["order,day,item", *lines]))
    result = shared.rules(
        tmp_path / "sales.csv", basket="order", item="item", holdout="33%", **options
    )
    assert f"Held out 4 of the 12 baskets: the latest by {start}." in result.run.notes


def test_lists_are_held_out_from_the_end():
    result = sqlmine.rules([["a", "b"]] * 6 + [["a", "c"]] * 2, min_count=1, holdout=0.25)
    found = {(r["antecedent_label"], r["confidence"]) for r in records(result.validation)}
    assert found == {("a", 0), ("b", None)}


def test_a_table_in_the_way_stops_all_of_them(con):
    store(con, BASKETS)
    con.execute("create table shop_evaluation as select 1")
    with pytest.raises(sqlmine.InputError, match='"shop_evaluation" is in the way'):
        sqlmine.rules("lines", db=con, into="shop", **OPTIONS, holdout=0.2)
    assert "shop_rules" not in objects(con)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holdout": 1}, "leaves no basket to mine"),
        ({"holdout": 0.001}, "leaves none of the 400 baskets to validate on. Raise it"),
        ({"holdout": 0.999}, "leaves none of the 400 baskets to mine. Lower it"),
        ({"holdout_by": "same"}, 'to mine. From "1" on, "same" takes in them all.*`holdout_by`'),
        ({"holdout_by": "never"}, 'to validate on. "never" is empty'),
        ({"holdout_by": "code"}, '"code" of the query must hold dates'),
        ({"holdout_by": "nver"}, "Did you mean `holdout_by` never"),
        ({"basket": "code"}, 'keys such as "C0", which are not numbered in one series'),
        ({"basket": ["basket", "same"]}, "several columns does not say which .* or random"),
        ({"columns": ["count"]}, "`columns` allows only one"),
        ({"spark": "local[1]"}, "does not work on Spark"),
        ({"holdout": None, "holdout_by": "random"}, "Give `holdout`"),
    ],
)
def test_errors_name_the_cause_and_the_fix(con, options, message):
    store(con, BASKETS)
    source = """select *, 1 as same, null::date as never, if(basket % 7 = 0, 'C', '') || basket
        as code from lines"""
    with pytest.raises(sqlmine.InputError, match=message):
        sqlmine.rules(source, db=con, **OPTIONS | {"holdout": 0.2} | options)


def test_a_stream_has_no_holdout():
    with pytest.raises(sqlmine.InputError, match="Leave `holdout` out"):
        sqlmine.stream("lines", into="shop", batch="day", holdout=0.2)
