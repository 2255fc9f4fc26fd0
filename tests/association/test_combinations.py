"""Every option that shapes a question, alone and together, against brute force."""

from fractions import Fraction

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests import oracle, oracle_options, shared
from tests.support import COLUMNS, close, records, small_baskets, unique

TAXONOMY = {"a": ("kind=x", "aisle=1"), "b": ("kind=x", "aisle=1"), "c": ("kind=y", "aisle=1")}
TAXONOMY_TABLE = pa.table({"item": list("abc"), "kind": list("xxy"), "aisle": [1, 1, 1]})
algorithms = st.sampled_from(["fpgrowth", "apriori"])
some_items = st.lists(st.sampled_from("abcd"), min_size=1, max_size=3, unique=True)
of_both = {
    "include": some_items,
    "exclude": st.just(["e"]),
    "max_item_support": st.just(Fraction(4, 5)),
    "min_support_ratio": st.sampled_from([Fraction(1, 2), Fraction(3, 4)]),
    "taxonomy": st.just(TAXONOMY),
    "max_size": st.integers(2, 4),
    "by": st.just("store"),
    "value": st.just("value"),
    "customer": st.just("customer"),
}
thresholds = st.sampled_from([{"min_count": 1}, {"min_count": 3}, {"min_support": Fraction(1, 4)}])


def rows_of(baskets):
    """Lines with a store, which may be NULL, a value and a customer."""
    return [
        (
            key,
            item,
            key % 5 + place / 4,
            key % 4 or None,
            [None, "north", "south"][key * key % 7 % 3],
        )
        for key, basket in enumerate(baskets)
        for place, item in enumerate(basket or [None])
    ]


def run(verb, baskets, options, **more):
    names = ["basket", "item", "value", "customer", "store"]
    types = [pa.int64(), pa.string(), pa.float64(), pa.int64(), pa.string()]
    columns = map(pa.array, zip(*rows_of(baskets), strict=True), types)
    taxonomy = {"taxonomy": TAXONOMY_TABLE} if "taxonomy" in options else {}
    return verb(pa.table(list(columns), names), **COLUMNS, **options | taxonomy, **more)


def segments(baskets, options):
    """Per segment: its value, its lines, and its baskets as the miner should see them."""
    rows = rows_of(baskets)
    for store in {row[4] for row in rows} if "by" in options else ["all"]:
        own = [row[:4] for row in rows if store in ("all", row[4])]
        theirs = [baskets[key] for key in {row[0] for row in own}]
        yield (
            store,
            own,
            oracle_options.prepared(theirs, **pick(options, "taxonomy exclude max_item_support")),
        )


def pick(options, names):
    return {name: options[name] for name in names.split() if name in options}


def threshold_of(baskets, options, limits):
    if "top" in options:
        return oracle_options.top_count(baskets, options["top"], **limits)
    return options.get("min_count") or max(1, -(-options["min_support"] * len(baskets) // 1))


def totals_of(lines, itemset, options):
    totals = oracle_options.totals(lines, itemset, options.get("taxonomy"))
    wanted = "value basket_value " * ("value" in options) + "customer_count" * (
        "customer" in options
    )
    return pick(totals, wanted)


def assert_rows(found, expected):
    assert found.keys() == expected.keys()
    for key, row in expected.items():
        assert {column: found[key][column] for column in row} == close(row), key


@settings(max_examples=12 * settings().max_examples // 5)
@given(
    algorithms,
    small_baskets("abcde"),
    thresholds | st.sampled_from([{"top": 3}, {"top": 12}]),
    st.fixed_dictionaries({}, optional=of_both | {"keep": st.sampled_from(["closed", "maximal"])}),
)
def test_itemsets(algorithm, baskets, threshold, options):
    options = options | threshold
    limits = pick(options, "keep taxonomy max_size include min_support_ratio")
    expected, items, tied = {}, {}, False
    for store, lines, prepared in segments(baskets, options):
        min_count = threshold_of(prepared, options, limits)
        tied |= "top" in options and min_count > 2
        for itemset, count in oracle_options.itemsets(prepared, min_count, **limits).items():
            row = {"count": count, "support": Fraction(count, len(prepared))}
            expected[store, itemset] = row | totals_of(lines, itemset, options)
        for (item,), count in oracle.itemsets(prepared, min_count, max_size=1).items():
            items[store, item] = {"count": count} | totals_of(lines, [item], options)
    if tied and all(len(itemset) < 2 for _, itemset in expected):
        with pytest.raises(sqlmine.InputError, match=r"tie.*`max_size`.*`keep`"):
            run(shared.itemsets, baskets, options, algorithm=algorithm)
        return
    result = run(shared.itemsets, baskets, options, algorithm=algorithm)
    rows = records(result.itemsets)
    assert_rows(unique(((r.get("store", "all"), tuple(r["items"])), r) for r in rows), expected)
    assert_rows(
        unique(((r.get("store", "all"), r["item"]), r) for r in records(result.items)), items
    )
    assert len({row["itemset_id"] for row in rows}) == len(rows)


@settings(max_examples=2 * settings().max_examples)
@given(
    algorithms,
    small_baskets("abcde"),
    thresholds,
    st.fixed_dictionaries(
        {},
        optional=of_both
        | {
            "include": some_items.map(lambda items: list({*items, "a"})),
            "antecedent_in": some_items.map(lambda items: list({*items, "a"})),
            "consequent_in": some_items,
            "keep": st.sampled_from(["productive", "nonredundant"]),
            "min_lift": st.sampled_from([1, Fraction(5, 4)]),
            "having": st.just("jaccard >= 0.4 and laplace > 0.5"),
        },
    ),
)
def test_rules(algorithm, baskets, threshold, options):
    options = options | threshold
    limits = pick(options, "taxonomy max_size include min_support_ratio")
    filters = pick(options, "keep min_lift antecedent_in consequent_in")
    expected = {}
    for store, lines, prepared in segments(baskets, options):
        min_count = threshold_of(prepared, options, limits)
        wanted = oracle_options.itemsets(prepared, min_count, **limits)
        for (left, right), rule in oracle.rules(prepared, min_count, only=wanted).items():
            rule |= oracle_options.further(
                rule["f11"], rule["f11"] + rule["f10"], rule["f11"] + rule["f01"], len(prepared)
            )
            meets = "having" not in options or (
                rule["jaccard"] >= Fraction(2, 5) and rule["laplace"] > 0.5
            )
            if meets and oracle_options.passes(rule, left, right, **filters):
                ids = ["rule_id", "itemset_id"] if "by" in options else []
                rule = {column: value for column, value in rule.items() if column not in ids}
                expected[store, left, right] = rule | totals_of(lines, left + right, options)
    further = ["p_value", *oracle_options.further(1, 1, 1, 1)]
    result = run(shared.rules, baskets, options, algorithm=algorithm, measures=further)
    rows = records(result.rules)
    found = unique(
        ((r.get("store", "all"), tuple(r["antecedent"]), tuple(r["consequent"])), r) for r in rows
    )
    assert_rows(found, expected)
    assert len({row["rule_id"] for row in rows}) == len(rows)
    assert result.rule_items.count("*").fetchall() == [(sum(row["size"] for row in rows),)]
