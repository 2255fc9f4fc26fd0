import pytest

import sqlmine
from sqlmine.frequent import apriori, fpgrowth
from tests import oracle
from tests.support import COLUMNS, itemsets_of, lines, random_baskets

BASKETS = random_baskets(1, 500, 14, 9)


def mine(**options):
    result = sqlmine.itemsets(lines(BASKETS), **COLUMNS, **options)
    assert itemsets_of(result) == oracle.itemsets(BASKETS, result.run.min_count)
    return result.run


def test_loaded_code_is_used():
    mine(algorithm="fpgrowth")
    assert mine().algorithm == "fpgrowth"


@pytest.mark.parametrize("algorithm", ["auto", "fpgrowth"])
@pytest.mark.parametrize("threshold", [{"min_count": 2}, {"min_count": 300}, {"top": 50}], ids=str)
def test_chunks_are_used_when_the_tree_would_not_fit(con, algorithm, threshold):
    baskets = BASKETS * 30
    options = {"db": con, "memory_limit": "10KB", "algorithm": algorithm, **threshold}
    result = sqlmine.itemsets(lines(baskets), **COLUMNS, **options)
    assert itemsets_of(result) == oracle.itemsets(baskets, result.run.min_count)
    assert result.run.algorithm == "son"
    assert "4 chunks" in result.run.algorithm_reason


@pytest.mark.parametrize("threshold", [{"min_count": 3}, {"top": 100}], ids=str)
def test_a_fresh_process_hands_over_between_levels(monkeypatch, threshold):
    monkeypatch.setattr(fpgrowth, "is_loaded", lambda: False)
    monkeypatch.setattr(fpgrowth, "estimated_seconds", lambda baskets: 1000)
    in_sql = mine(**threshold)
    monkeypatch.setattr(
        apriori.Search, "levels_like_this_one", lambda self: 1e9 * (len(self.levels) == 3)
    )
    handed_over = mine(**threshold)
    assert (in_sql.algorithm, handed_over.algorithm) == ("apriori", "fpgrowth")
    assert "handed over before level 4" in handed_over.algorithm_reason
    assert handed_over.min_count == in_sql.min_count
