"""Published results, and those of other miners, on real data."""

import pytest

import sqlmine
from tests.support import COLUMNS, public

both_miners = pytest.mark.parametrize("algorithm", ["apriori", "fpgrowth"])
GROCERIES, ADULT = "shops/groceries_long.csv", "tables/adult_arules_long.csv.gz"


@both_miners
@pytest.mark.parametrize(
    ("file", "options", "rules"),
    [
        (GROCERIES, {"min_support": 0.001, "min_confidence": 0.5}, 5_668),
        (ADULT, {"min_support": 0.01, "min_confidence": 0.6, "max_size": 10}, 276_437),
    ],
)
def test_the_rules_that_arules_publishes(algorithm, file, options, rules):
    result = sqlmine.rules(
        public(file), **COLUMNS, max_consequent=1, algorithm=algorithm, **options
    )
    assert result.rules.count("*").fetchall() == [(rules,)]


@both_miners
def test_the_itemsets_that_arules_publishes(algorithm):
    options = {"min_support": 0.05, "max_size": 10, "algorithm": algorithm}
    assert sqlmine.itemsets(public(ADULT), **COLUMNS, **options).run.row_counts["itemsets"] == 8_496


@both_miners
@pytest.mark.parametrize(
    ("file", "basket", "item", "min_count", "min_confidence", "figures"),
    [
        ("groceries_long.csv", "basket", "item", 10, 0.5, (9_835, 13_492, 5_829)),
        (
            "Groceries_dataset.csv",
            ["Member_number", "Date"],
            "itemDescription",
            15,
            0.1,
            (14_963, 750, 131),
        ),
        ("BreadBasket_DMS.csv", "Transaction", "Item", 96, 0.5, (9_531, 63, 12)),
        ("online_retail.csv.gz", "InvoiceNo", "StockCode", 259, 0.5, (25_900, 1_087, 375)),
    ],
)
def test_shops(algorithm, file, basket, item, min_count, min_confidence, figures):
    options = {"min_count": min_count, "min_confidence": min_confidence, "algorithm": algorithm}
    run = sqlmine.rules(public(f"shops/{file}"), basket=basket, item=item, **options).run
    assert (run.basket_count, run.row_counts["itemsets"], run.row_counts["rules"]) == figures
