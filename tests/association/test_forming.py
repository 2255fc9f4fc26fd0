"""Every way of forming rules gives the same rows."""

import random
from fractions import Fraction

import pytest

import sqlmine
from sqlmine.association import forming, general, lattice, model
from tests.oracle_baseline import Shop
from tests.support import COLUMNS, close, lines, random_baskets, rules_of

BASKETS = random_baskets(3, 80, 7, 5, bundles=2)
EXPECTED = Shop(BASKETS).rules(3, min_confidence=Fraction(1, 3))
both_ways = pytest.mark.parametrize("algorithm", ["apriori", "fpgrowth"])


def assert_agrees(algorithm, expected=EXPECTED, **options):
    options |= {"min_count": 3, "min_confidence": "1/3", "measures": "p_value"}
    found = rules_of(sqlmine.rules(lines(BASKETS), **COLUMNS, algorithm=algorithm, **options))
    assert found == {sides: close(rule) for sides, rule in expected.items()}


def test_compiled_code_shares_sets_among_threads(monkeypatch):
    monkeypatch.setattr(lattice, "_TASK", 5)
    assert_agrees("fpgrowth")


def test_keys_that_clash_are_drawn_again(monkeypatch):
    draw, clashing = random.Random.randbytes, iter([bytes])
    monkeypatch.setattr(
        random.Random, "randbytes", lambda self, n: next(clashing, lambda n: draw(self, n))(n)
    )
    assert_agrees("fpgrowth")
    assert next(clashing, None) is None


def test_rules_that_outgrow_memory_take_turns_in_sql(monkeypatch):
    monkeypatch.setattr(forming, "_BYTES_PER_RULE", 10**8)
    monkeypatch.setattr(general, "_BYTES_PER_RULE", 4 * 10**9 // len(EXPECTED))
    monkeypatch.delattr(lattice.Lattice, "generate")
    assert_agrees("fpgrowth", memory_limit="2GB")


def test_confidences_ranked_as_whole_numbers(monkeypatch):
    monkeypatch.setattr(model, "_DOUBLES_SUFFICE", 0)
    productive = {sides: rule for sides, rule in EXPECTED.items() if rule["is_productive"]}
    assert_agrees("fpgrowth", productive, keep="productive")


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
