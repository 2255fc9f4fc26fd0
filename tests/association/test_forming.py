"""Every way of forming rules gives the same rows."""

import random
import subprocess
import sys
from fractions import Fraction

import pytest

import sqlmine
from tests import shared
from tests.oracle_baseline import Shop
from tests.support import COLUMNS, close, lines, random_baskets, rules_of

BASKETS = random_baskets(3, 80, 7, 5, bundles=2)
EXPECTED = Shop(BASKETS).rules(3, min_confidence=Fraction(1, 3))
both_ways = pytest.mark.parametrize("algorithm", ["apriori", "fpgrowth"])


def assert_agrees(algorithm, expected=EXPECTED, **options):
    options |= {"min_count": 3, "min_confidence": "1/3", "measures": "p_value"}
    found = rules_of(shared.rules(lines(BASKETS), **COLUMNS, algorithm=algorithm, **options))
    assert found == {sides: close(rule) for sides, rule in expected.items()}


@pytest.mark.parallel
def test_compiled_code_shares_many_itemsets_among_threads(con):
    source = lines([range(15), *random_baskets(0, 40, 15, 12)])
    options = {"min_count": 1, "min_confidence": 0.9, "max_consequent": 1, **COLUMNS}
    columns = ["rule_id", "count", "improvement", "is_redundant"]

    def digest(algorithm):
        result = sqlmine.rules(source, db=con, algorithm=algorithm, columns=columns, **options)
        return result.rules.aggregate(f"count(*), sum(hash({', '.join(columns)}))").fetchall()

    assert digest("fpgrowth") == digest("apriori") > [(2**15, 0)]


def test_keys_that_clash_are_drawn_again(monkeypatch):
    draw, clashing = random.Random.randbytes, iter([bytes])
    monkeypatch.setattr(
        random.Random, "randbytes", lambda self, n: next(clashing, lambda n: draw(self, n))(n)
    )
    assert_agrees("fpgrowth")
    assert next(clashing, None) is None


@pytest.mark.parametrize("memory_limit", ["40kB", "100kB"])
def test_rules_that_outgrow_memory_are_formed_in_sql_and_in_parts(con, memory_limit):
    assert_agrees("fpgrowth", db=con, memory_limit=memory_limit, threads=1)


def test_apriori_runs_whole_jobs_without_compiled_code():
    program = """
import sys, sqlmine
baskets = [list("abcde"), ["a", "b"], ["a"], ["f"], ["f", "c"]] * 30
options = {"min_count": 20, "algorithm": "apriori"}
result = sqlmine.rules(baskets, **options)
assert result.rules.filter("adjusted_lift <> lift").fetchall() and result.top_rules.fetchall()
assert all(sqlmine.negative(baskets, **options).run.row_counts.values())
assert "llvmlite" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@both_ways
def test_a_callers_transaction_and_settings(con, algorithm):
    con.execute("set preserve_insertion_order = false; set arrow_large_buffer_size = true; begin")
    assert_agrees(algorithm, db=con)


@both_ways
@pytest.mark.parametrize(("nudge", "rules"), [(-1, 2), (0, 2), (1, 1)])
def test_a_threshold_of_many_digits_is_exact(con, algorithm, nudge, rules):
    options = {"min_confidence": Fraction(2, 3) + Fraction(nudge, 10**15), "columns": "count"}
    source = lines(["ab", "ab", "a"])
    result = sqlmine.rules(source, db=con, **COLUMNS, min_count=1, algorithm=algorithm, **options)
    assert result.run.row_counts["rules"] == rules
