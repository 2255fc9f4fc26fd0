"""Public files in other shapes than lines, as they come."""

import pandas as pd
import pytest

import sqlmine
from tests.support import COLUMNS, public, records, rules_of

pytestmark = pytest.mark.parallel


def test_groceries_gives_the_same_rules_in_every_shape():
    lines, ragged = public("shops/groceries_long.csv"), public("shops/groceries_baskets.csv")
    frame = pd.read_csv(lines)
    frame["item"] = frame["item"].str.strip()
    one_hot = pd.crosstab(frame["basket"], frame["item"]) > 0
    options = {"min_count": 10, "min_confidence": 0.5}
    options["columns"] = ["rule_id", "antecedent", "consequent", "count", "lift"]
    expected = rules_of(sqlmine.rules(lines, **COLUMNS, **options))
    assert len(expected) == 5_829
    lists = frame.groupby("basket").agg(list)
    for source in (ragged, lists, one_hot, one_hot.astype(pd.SparseDtype(bool, False))):
        assert rules_of(sqlmine.rules(source, **options)) == expected


def test_ragged_rows_with_stray_spaces():
    file = public("shops/Market_Basket_Optimisation.csv")
    run = sqlmine.rules(file, min_count=23, min_confidence=0.2).run
    assert (run.basket_count, run.row_counts["itemsets"], run.row_counts["rules"]) == (
        7_501,
        1_443,
        1_364,
    )


def test_space_separated_baskets():
    run = sqlmine.itemsets(public("baskets/retail.dat"), min_count=45, columns="count").run
    assert (run.basket_count, run.item_count) == (88_162, 16_470)
    assert run.row_counts["itemsets"] == 19_242


def test_titanic():
    options = {"shape": "attributes", "min_support": 0.005, "min_confidence": 0.8}
    rules = sqlmine.rules(public("tables/titanic.csv"), **options).rules
    assert len(rules.filter("consequent_label in ('Survived=Yes', 'Survived=No')")) == 12


def test_the_raw_census_gives_the_itemsets_of_the_binned_one():
    file = public("tables/AdultUCI.csv.gz")
    raw = pd.read_csv(file)
    # arules closes its ranges at the top, and cuts gains and losses at their median above zero.
    bins = {"age": [26, 46, 66], "hours-per-week": [26, 41, 61]}
    for column in ("capital-gain", "capital-loss"):
        bins[column] = [0, 0, raw[column][raw[column] > 0].median() + 0.5]
    kinds = {"fnlwgt": "ignore", "education-num": "ignore"}
    result = sqlmine.itemsets(file, kinds=kinds, bins=bins, min_support=0.05, max_size=10)
    assert (result.run.basket_count, result.run.row_counts["itemsets"]) == (48_842, 8_496)
    by_default = sqlmine.itemsets(file, shape="attributes", max_size=1, min_count=1)
    counts = {row["item"]: row["count"] for row in records(by_default.items)}
    assert counts["capital-gain=0"] == (raw["capital-gain"] == 0).sum()
