"""Published results, and those of other miners, on real data."""

import csv
import math
import re

import pyarrow as pa
import pyarrow.compute as pc
import pytest

import sqlmine
from tests.support import COLUMNS, public, rules_of

pytestmark = pytest.mark.parallel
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


@pytest.mark.parametrize(
    ("file", "min_count", "algorithm", "counts"),
    [
        ("chess", 1918, "fpgrowth", {"all": 254_944, "closed": 98_392, "maximal": 3_323}),
        ("chess", 640, "fpgrowth", {"maximal": 509_355}),
        ("mushroom", 813, "fpgrowth", {"all": 574_431, "closed": 4_885, "maximal": 547}),
        ("mushroom", 813, "apriori", {"closed": 4_885, "maximal": 547}),
        ("retail", 45, "fpgrowth", {"all": 19_242, "closed": 19_114, "maximal": 8_143}),
        ("retail", 45, "apriori", {"closed": 19_114, "maximal": 8_143}),
        ("T10I4D100K", 100, "fpgrowth", {"all": 27_532, "closed": 26_806, "maximal": 4_054}),
    ],
)
def test_closed_and_maximal_counts(file, min_count, algorithm, counts):
    rows = pa.array(public(f"baskets/{file}.dat").read_text().splitlines())
    baskets = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(rows))
    source = pa.table(
        [pc.list_parent_indices(baskets), baskets.flatten().cast("int64")], [*COLUMNS]
    )
    options = {"min_count": min_count, "algorithm": algorithm, "columns": "count"}
    for keep, count in counts.items():
        assert sqlmine.itemsets(source, **COLUMNS, keep=keep, **options).run.row_counts == {
            "itemsets": count
        }


def snake_case(name):
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


ALIKE = """
    support confidence lift count leverage cosine conviction gini phi kulczynski jaccard kappa
    laplace certainty chiSquared oddsRatio mutualInformation jMeasure addedValue yuleQ yuleY
    lerman relativeRisk hyperConfidence hyperLift implicationIndex varyingLiaison
    confirmedConfidence sebag counterexample ralambondrainy rulePowerFactor
"""
IN_ARULES = {snake_case(name): name for name in ALIKE.split()} | {
    "p_value": "fishersExactTest", "imbalance_ratio": "imbalance", "rule_importance": "importance",
    "max_confidence": "maxconfidence", "antecedent_support": "coverage",
    "consequent_support": "rhsSupport", "confidence_difference": "doc",
    "relative_linkage_disequilibrium": "RLD", "goodman_kruskal_lambda": "lambda",
    "f11": "table.n11", "f10": "table.n10", "f01": "table.n01", "f00": "table.n00",
}  # fmt: skip
INTERVALS_IN_ARULES = {
    f"{ours}_{end}": f"{theirs}_{limit}"
    for ours, theirs in {"confidence": "wilson", "lift": "lift", "odds_ratio": "oddsRatio"}.items()
    for end, limit in {"lower": "LL", "upper": "UL"}.items()
}


@pytest.mark.parametrize(
    ("source", "figures", "thresholds", "theirs", "tolerance"),
    [
        (ADULT, "adult", (0.5, 0.9), IN_ARULES, {"abs_tol": 0.000501}),
        (GROCERIES, "groceries", (0.01, 0.1), IN_ARULES | INTERVALS_IN_ARULES, {"rel_tol": 1e-8}),
    ],
)
def test_measures_match_those_of_arules(source, figures, thresholds, theirs, tolerance):
    def side(text):
        return frozenset(item.strip() for item in re.split("[;,]", text.strip("{}")))

    options = dict(zip(["min_support", "min_confidence"], thresholds, strict=True))
    columns = ["antecedent", "consequent", *theirs]
    found = sqlmine.rules(public(source), **COLUMNS, **options, max_consequent=1, columns=columns)
    found = {tuple(map(frozenset, sides)): rule for sides, rule in rules_of(found).items()}
    with public(f"arules_{figures}_measures.csv").open() as file:
        expected = [row for row in csv.DictReader(file) if row["lhs"].strip("{}")]
    assert len(found) == len(expected)
    for row in expected:
        rule = found[side(row["lhs"]), side(row["rhs"])]
        for measure, column in theirs.items():
            if row[column] == "NA":
                continue  # arules has no mutual information where a cell is 0; 0 ln 0 is 0 here.
            assert math.isclose(rule[measure], float(row[column]), **tolerance), (measure, row)
