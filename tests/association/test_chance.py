"""Where there is nothing to find, nothing is found; and what is planted is found alone."""

import numpy as np
import pyarrow as pa
import pytest

import sqlmine
from tests import shared
from tests.shops import planted, shuffled, table, unequal_shop
from tests.support import COLUMNS, itemsets_of, public, records, rules_of


def shortlisted(result):
    return [frozenset(left + right) for left, right in rules_of(result, "top_rules")]


def findings(con, source, **options):
    """The numbers of significant rules, shortlisted rules and significant negative pairs."""
    options |= {"db": con, "significance": 0.05, "top": 1500, **COLUMNS}
    rules = sqlmine.rules(source, **options).run.row_counts
    pairs = sqlmine.negative(source, **options).run.row_counts
    return rules["rules"], rules["top_rules"], pairs["negative_pairs"]


def test_large_baskets_are_no_association(con):
    shops = [table(unequal_shop(seed)) for seed in range(10)]
    assert sum(any(findings(con, shop)) for shop in shops) <= 1
    plain = sqlmine.rules(shops[0], **COLUMNS, top=1500, measures="p_value").rules
    fooled, middle = plain.aggregate("count_if(p_value < 1e-9), median(adjusted_lift)").fetchall()[
        0
    ]
    assert fooled > 100
    assert middle == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("file", "key", "item"),
    [
        ("groceries_long.csv", "basket", "item"),
        ("BreadBasket_DMS.csv", "Transaction", "Item"),
        ("Groceries_dataset.csv", "(Member_number, Date)", "itemDescription"),
    ],
)
@pytest.mark.parallel
@pytest.mark.slow
def test_a_shuffled_real_shop_has_no_findings(con, file, key, item):
    numbers = [f"dense_rank() over (order by {column})" for column in (key, item)]
    read = con.read_csv(str(public(f"shops/{file}"))).select(", ".join(numbers))
    lines = tuple(read.fetchnumpy().values())
    assert findings(con, table(shuffled(lines, 0))) == (0, 0, 0)


@pytest.mark.parametrize("seed", range(3))
def test_the_shortlist_holds_what_was_planted_and_nothing_padded(seed):
    pairs, triple = [(20, 21), (22, 30), (5, 33)], (25, 26, 27)
    lines = planted(unequal_shop(seed, 6000), [*pairs, triple], seed, share=0.05)
    inside = [triple[:2], triple[1:], triple[::2], triple]
    found = shortlisted(shared.rules(table(lines), **COLUMNS, top=3000))
    assert set(found) == set(map(frozenset, pairs + inside))


def test_a_coin_tossed_for_each_customer_is_no_finding(con):
    def significant(seed, **options):
        random = np.random.default_rng(seed)
        customer = random.integers(0, 60, 3000)
        taste = random.lognormal(-2.5, 1.2, (60, 20))
        basket, item = np.nonzero(random.random((3000, 20)) < taste[customer])
        heads = np.flatnonzero((random.random(60) < 0.5)[customer])
        lines = np.concatenate([basket, heads]), np.concatenate([item, np.full(len(heads), 99)])
        options |= {"consequent_in": 99, "max_size": 2, "significance": 0.05}
        result = sqlmine.rules(table(lines, who=customer), db=con, **COLUMNS, **options)
        return result.run.row_counts["rules"]

    assert significant(0) > 2
    assert sum(significant(seed, customer="who") > 0 for seed in range(10)) == 0


def test_two_households_habit_is_no_finding_but_many_customers_is():
    basket, item = planted(unequal_shop(0), [(50, 51), (52, 53)], 0, share=0.05)
    customer = np.arange(3000) + 2
    habit = basket[item == 50]
    customer[habit] = habit % 2
    source = table((basket, item), who=customer)
    assert set(shortlisted(sqlmine.rules(source, **COLUMNS, top=1500))) == {
        frozenset({50, 51}),
        frozenset({52, 53}),
    }
    assert shortlisted(sqlmine.rules(source, **COLUMNS, top=1500, customer="who")) == [{52, 53}]


def test_within_removes_what_the_store_explains():
    basket, item = unequal_shop(1, 6000)
    store = np.arange(6000) % 4
    stocked = (store[basket] == 0) | ~np.isin(item, [1, 2])
    source = table((basket[stocked], item[stocked]), store=store)
    assert {1, 2} in shortlisted(shared.rules(source, **COLUMNS, top=1500))
    for within in ("store", "store = 0"):
        assert shortlisted(shared.rules(source, **COLUMNS, top=1500, within=within)) == []


def test_categories_of_independent_products_are_no_finding_even_with_one_misfiled(con):
    items = np.arange(40)
    taxonomy = {"item": items, "aisle": items // 4, "floor": np.where(items == 3, 1, items // 20)}
    source = table(unequal_shop(2))
    assert findings(con, source, taxonomy=pa.table(taxonomy)) == (0, 0, 0)
    found = itemsets_of(sqlmine.itemsets(source, **COLUMNS, taxonomy=pa.table(taxonomy), top=500))
    assert ("aisle=1", "floor=1") in found
    assert not {("aisle=0", "floor=0"), ("aisle=0", "floor=1")} & set(found)


def test_attributes_that_say_the_same_are_not_matched():
    random = np.random.default_rng(0)
    school = random.integers(0, 4, 2000)
    source = pa.table(
        {
            "school": np.array(list("abcd"))[school],
            "years": np.where((school < 2) ^ (random.random(2000) < 0.005), "few", "many"),
            "pay": np.where(random.random(2000) < 0.2 + 0.15 * school, "high", "low"),
        }
    )

    def attributes(items):
        return sorted(item.partition("=")[0] for item in items)

    result = shared.rules(source, shape="attributes")
    shown = [attributes(itemset) for itemset in shortlisted(result)]
    assert ["pay", "years"] in shown
    assert not any({"school", "years"} <= set(each) for each in shown)
    assert (("school=a",), ("years=few",)) in rules_of(result)
    assert "determines the other: school and years." in " ".join(result.run.notes)
    pairs = records(shared.negative(source, shape="attributes").negative_pairs)
    kinds = {tuple(attributes(row["items_a"] + row["items_b"])) for row in pairs}
    assert kinds == {("pay", "school"), ("pay", "years")}


def test_substitutes_come_before_what_is_bought_alone():
    basket, item = unequal_shop(3, 6000)
    second_milk = (item == 6) & np.isin(basket, basket[item == 5])
    petrol = np.arange(6000, 9000)
    lines = np.append(basket[~second_milk], petrol), np.append(item[~second_milk], [99] * 3000)
    result = sqlmine.negative(table(lines), **COLUMNS, top=1500)
    assert "Pairs that stand out from chance: 1 of" in " ".join(result.run.notes)
    pairs = result.negative_pairs
    assert pairs.filter("is_significant").select("items_a || items_b").fetchall() == [([5, 6],)]
    sides = pairs.select("items_a || items_b as items, p_value, max_p_value")
    assert 99 in sides.order("p_value").fetchall()[0][0]
    first, second = sides.order("max_p_value").limit(2).fetchall()
    assert (first[0], first[2] < 1e-10 < 1e-3 < second[2]) == ([5, 6], True)


def test_a_category_s_pairs_are_judged_in_all_the_baskets():
    basket, item = planted(unequal_shop(4), [(30, 31)], 4)
    second_milk = (item == 3) & np.isin(basket, basket[item == 2])
    basket, item = basket[~second_milk], item[~second_milk]
    source = table((basket, item), store=np.arange(3000) % 2).append_column("kind", [item // 2])
    n = len(set(basket))
    result = shared.negative(source, **COLUMNS, by="kind", top=100)
    assert result.negative_pairs.select("kind, items_a || items_b").fetchall() == [(1, [2, 3])]
    assert result.segments.select("basket_count").distinct().fetchall() == [(n,)]
    assert result.run.basket_count == n
    figures, options = "count, lift, adjusted_lift, max_p_value", {"within": "store", **COLUMNS}
    whole = shared.negative(source, top=1500, **options).negative_pairs
    for algorithm in ("apriori", "fpgrowth"):
        split = shared.negative(source, by="kind", top=100, algorithm=algorithm, **options)
        assert (
            split.negative_pairs.select(figures).fetchall()
            == whole.filter("items_a || items_b = [2, 3]").select(figures).fetchall()
        )
    both = shared.negative(source, **COLUMNS, by=["store", "kind"], top=100).segments
    assert dict(both.select("store, basket_count").fetchall()) == {
        store: len({key for key in basket if key % 2 == store}) for store in (0, 1)
    }


def test_stores_that_reuse_order_numbers_keep_their_own_baskets():
    basket, item = unequal_shop(5, 600)
    source = pa.table({"basket": basket % 400, "item": item, "store": basket // 400})
    segments = sqlmine.negative(source, **COLUMNS, by="store", top=50).segments
    assert dict(segments.select("store, basket_count").fetchall()) == {
        store: len({key for key in basket if key // 400 == store}) for store in (0, 1)
    }


def test_the_summary_names_a_line_that_is_in_many_rules_and_few_baskets():
    basket, item = unequal_shop(6)
    dealers = np.arange(3000, 3100)  # Each takes the same eight lines, and pays postage.
    lines = (
        np.append(basket, np.repeat(dealers, 9)),
        np.append(item, np.tile([*range(8), 99], len(dealers))),
    )

    def remarks(lines, **options):
        notes = shared.rules(table(lines), **COLUMNS, top=3000, **options).run.notes
        return [note for note in notes if "of the rules, but only" in note]

    assert [note.split()[0] for note in remarks(lines)] == ["99"]
    assert remarks((basket, item)) == remarks(lines, consequent_in=0) == []


def test_the_summary_says_when_a_tiny_segment_makes_most_of_the_rules():
    large = [("large", items) for items in ["ab", "cd"] * 150]
    stores, baskets = zip(*large, *[("tiny", "abcdefg")] * 2, strict=True)
    source = pa.table({"basket": range(302), "store": stores, "item": list(map(list, baskets))})
    notes = " ".join(shared.rules(source, **COLUMNS, by="store").run.notes)
    assert "100% of the rules come from 1 segment with only 2 baskets" in notes
    notes = " ".join(shared.rules(source, **COLUMNS, by="store", min_count=2).run.notes)
    assert "come from" not in notes


def test_the_summary_says_when_basket_size_is_not_allowed_for():
    def remarks(*segments):
        rows = [(half, list(items)) for half, each in enumerate(segments) for items in each * 20]
        halves, items = zip(*rows, strict=True)
        source = pa.table({"basket": range(len(rows)), "half": halves, "item": items})
        notes = shared.rules(source, **COLUMNS, by="half").run.notes
        return [note.partition(",")[0] for note in notes if "basket size" in note]

    steady, varied, equal = ["ab", "cd", "efg"], ["a", "b", "abcdef"], ["ab", "cd"]
    assert remarks(varied) == remarks(equal) == []
    assert remarks(steady) == ["The baseline does not allow for basket size"]
    assert remarks(steady, varied)[0].endswith("in 1 of the 2 segments")


def test_the_summary_says_what_hides_real_rules():
    lines, keys = unequal_shop(7), np.arange(3000)
    source = table(lines, fair=keys // 5, walk_in=np.where(keys % 3, keys // 5, -1), half=keys % 2)

    def notes(**options):
        return " ".join(shared.rules(source, **COLUMNS, top=50, **options).run.notes)

    assert 'The customer "-1" has 33% of the baskets' in notes(customer="walk_in")
    assert "under 5 comparable ones" in notes(within="fair")
    assert "hides real rules" not in notes(customer="fair", within="half")


def test_a_rule_is_not_said_again_at_each_level_of_a_taxonomy():
    items = np.arange(40)
    aisles = np.where(items == 30, 99, items // 3)  # One aisle is just that product.
    taxonomy = pa.table({"item": items, "aisle": aisles, "floor": items // 24})
    source = table(planted(unequal_shop(8), [(20, 30)], 8, share=0.1))
    assert shortlisted(sqlmine.rules(source, **COLUMNS, taxonomy=taxonomy, top=3000)) == [
        {"20", "30"}
    ]


def test_larger_baskets_make_no_rule_stronger(con):
    random = np.random.default_rng(0)
    for spread in (0.3, 1.2):
        odds = np.outer(random.lognormal(0, spread, 20_000), 1.5 / (np.arange(15) + 4))
        source = table(np.nonzero(random.random(odds.shape) < odds / (1 + odds)))
        result = sqlmine.rules(source, db=con, into="s", **COLUMNS, max_size=2, changes=True)
    assert result.changes.filter("new_confidence > 1.5 * old_confidence").fetchall()
    assert result.changes.filter("change is not null").fetchall() == []
