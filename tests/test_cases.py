"""Small inputs that miners often get wrong. A letter is an item, and a>bc is a rule."""

import json
import math

import pytest

from tests import shared
from tests.support import CASES, COLUMNS, every_miner, itemsets_of, lines, rules_of

BASKET_CASES = [json.loads(line) for line in (CASES / "baskets.jsonl").read_text().splitlines()]


@every_miner
@pytest.mark.parametrize("case", BASKET_CASES, ids=lambda case: case["why"])
def test_baskets(miner, case):
    baskets = [basket for basket, times in case["baskets"].items() for _ in range(times)]
    verb = shared.rules if "rules" in case else shared.itemsets
    result = verb(lines(baskets), **COLUMNS, **case["options"], **miner)
    assert {"".join(k): count for k, count in itemsets_of(result).items()} == case["itemsets"]
    if "rules" in case:
        found = {">".join(map("".join, sides)): rule for sides, rule in rules_of(result).items()}
        assert found.keys() == case["rules"].keys()
        for rule, columns in case["rules"].items():
            for column, value in columns.items():
                assert found[rule][column] == (math.inf if value == "inf" else value)
