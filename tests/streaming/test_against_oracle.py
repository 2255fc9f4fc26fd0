import math
import random
from collections import Counter
from fractions import Fraction

import pytest

from sqlmine import InputError
from tests import oracle
from tests.streaming.support import check, stream, together
from tests.support import random_baskets

THRESHOLDS = [
    {"min_count": 12},
    {"min_support": 0.05},
    {"top": 25},
    {"min_count": 20, "max_size": 2},
]


def threshold(options, baskets):
    if "top" in options:
        return oracle.top_count(baskets, options["top"])
    share = Fraction(str(options.get("min_support", 0)))
    return options.get("min_count") or max(1, math.ceil(share * len(baskets)))


def random_batch(draw):
    """Now and then a fad: items that are new, or were seldom together."""
    baskets = random_baskets(draw.random(), draw.randint(5, 20), 8, 4)
    if draw.random() < 0.4:
        baskets += [draw.sample(range(4, 12), 3)] * draw.randint(2, 14)
    return baskets


@pytest.mark.parametrize("seed", range(4))
def test_equals_a_fresh_run_after_any_order_of_added_changed_and_expired_batches(con, seed):
    draw = random.Random(seed)
    source = {2 * day: random_batch(draw) for day in range(18)}
    taken, options, last = {}, THRESHOLDS[seed % 4], 16 if seed % 2 else None
    ways = Counter()
    for _ in range(9):
        taken |= source
        baskets = together(taken, sorted(taken)[-(last or len(taken)) :])
        shuffled = dict(draw.sample(list(source.items()), len(source)))
        result = stream(con, shuffled, last=last, delivery="whole", **options)
        if way := result.run.algorithm:
            check(result, baskets, threshold(options, baskets), options.get("max_size"), rules=True)
            published = baskets, options
        assert published == (baskets, options)
        ways[way] += 1

        day = draw.choice(list(source))
        match draw.choice(["add", "add", "add", "backfill", "late", "correct", "shrink", "ask"]):
            case "add":
                source[max(taken) + 2] = random_batch(draw)
            case "backfill":
                source[day - 1] = random_batch(draw)
            case "late":
                source[day] = source[day] + random_batch(draw)
            case "correct":
                source[day] = random_batch(draw)
            case "shrink":
                source[day] = source[day][:1]
            case "ask":
                options = draw.choice(THRESHOLDS)
        if draw.random() < 0.4:
            del source[min(source)]
    assert ways["incremental"] >= 3


def test_a_set_just_under_the_kept_counts_is_found_when_later_batches_lift_it(con):
    # Counts are kept from 9, so 8 is the most that goes unlisted.
    batches = {0: [["a", "b"]] * 8 + [["a"], ["b"], ["c", "d"]] * 40}
    stream(con, batches, min_count=12)
    for day in (1, 2):
        batches[day] = [["a", "b"]] * 2
        result = stream(con, {day: batches[day]}, min_count=12)
        assert result.run.algorithm == "incremental"
        check(result, together(batches), 12)
    assert result.itemsets.filter("items = ['a', 'b']").select("count").fetchall() == [(12,)]


def test_a_threshold_under_the_kept_counts_mines_again(con):
    batches = {0: [["a", "b"]] * 8 + [["c", "d"]] * 40}
    stream(con, batches, min_count=12)
    assert stream(con, batches, min_count=9).run.algorithm == "incremental"
    check(stream(con, batches, min_count=8), batches[0], 8)


def test_ties_under_top_and_an_empty_result_are_explained_as_in_a_fresh_run(con):
    notes = stream(con, {0: [["a", "b", "c"]] * 20}, min_count=21).run.notes
    assert any(note.startswith("The tables are empty") for note in notes)
    with pytest.raises(InputError, match="tie at the highest count, 21,"):
        stream(con, {1: [["a", "b", "c"]]}, top=3)
