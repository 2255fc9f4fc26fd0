import inspect
import itertools
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import sqlmine
from sqlmine.options.rules import RuleOptions
from tests.support import COLUMNS, lines


@pytest.mark.parametrize(
    "share", [0.07, "0.07", "7%", "7/100", Decimal("0.07"), Fraction(7, 100), np.float64(0.07)]
)
def test_a_fraction_is_exact_however_it_is_written(share):
    assert RuleOptions.parse({"min_support": share}).least_count(100) == 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_len": 2}, "Use `max_size`"),
        ({"metric": "lift"}, "`min_lift`"),
        ({"min_threshold": 0.5}, "`min_confidence`"),
        ({"use_colnames": True}, "Leave it out"),
        ({"min_support": 0}, "`min_support` must be"),
        ({"min_support": 5}, "`min_support` must be"),
        ({"min_support": float("nan")}, "`min_support` must be"),
        ({"min_support": "1e-999999999"}, "`min_support` must be"),
        ({"min_confidence": -0.1}, "`min_confidence` must be"),
        ({"min_count": 1.5}, "`min_count` must be"),
        ({"min_count": True}, "`min_count` must be"),
        ({"top": 0}, "`top` must be"),
        ({"top": 5, "min_count": 2}, "Give only one"),
        ({"min_size": 4, "max_size": 3}, "`min_size` 4 is above"),
        ({"max_size": 1}, "at least two items"),
        ({"algorithm": "magic"}, "one of auto"),
        ({"memory_limit": "lots"}, "`memory_limit` must be"),
        ({"min_suport": 0.1}, "Did you mean `min_support`"),
        ({"columns": ["lfit"]}, 'no column "lfit"'),
        ({"measures": "pvalue"}, "Did you mean `measures` p_value"),
        ({"label": "a", "labels": "b"}, "not both"),
        ({"into": "a.b.c.d"}, "not of the form"),
        ({"db": 3}, "`db` must be"),
    ],
    ids=str,
)
def test_bad_options_are_named(options, message):
    with pytest.raises(sqlmine.InputError, match=message):
        sqlmine.rules(lines(["ab"]), **COLUMNS, **options)


def test_the_function_shows_its_options():
    assert inspect.signature(sqlmine.rules).parameters["min_confidence"].default == 0.1
    assert "max_consequent" in sqlmine.rules.__doc__
    assert "min_confidence" not in inspect.signature(sqlmine.itemsets).parameters


def test_rules_of_a_result_asks_for_the_baskets():
    with (
        sqlmine.itemsets([["a"]], min_count=1) as itemsets,
        pytest.raises(sqlmine.InputError, match="Give rules the data itself"),
    ):
        sqlmine.rules(itemsets)


def test_the_floor_of_top_rises_one_at_a_time_from_2_to_10():
    floors = [RuleOptions.parse({}).least_count(total) for total in range(1000)]
    assert {later - floor for floor, later in itertools.pairwise(floors)} == {0, 1}
    assert (floors[0], floors[40], floors[99], floors[100]) == (2, 2, 5, 5)
    assert set(floors[200:]) == {10}
