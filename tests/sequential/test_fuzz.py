"""Random durations, SPMF files, times and Python objects: the right rows or a clear error."""

import io
import random
import re
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import sqlmine
from sqlmine.options.sequences import SequenceOptions, seconds
from sqlmine.sequential.spmf import numbered_lines
from tests.sequential import oracle
from tests.sequential.support import COLUMNS, random_objects, sequences_of

PLAIN = {"min_count": 1, "max_size": 3}
UNITS = {"w": 604_800, "days": 86_400, "H": 3_600, "min": 60, "s": 1, "ns": Fraction(1, 10**9)}
NOISE = ["-", "+", "e", "e999", ".", ",", "%", "/0", "\0", "\n", "nan", "é", "9" * 200, "month"]


def found(con, source, **options):
    columns = ["elements", "count"]
    return sequences_of(sqlmine.sequences(source, db=con, columns=columns, **PLAIN, **options))


def expected(objects, **options):
    return oracle.sequences(objects, **PLAIN, **options)[0]


def test_durations():
    draw, refused = random.Random(1), 0
    for _ in range(1000):
        numbers = draw.choices(["0", "3", "1.5", ".25", "007"], k=draw.randint(1, 3))
        terms = [(number, draw.choice(list(UNITS))) for number in numbers]
        text = "".join(draw.choice(["{} {} ", "{}{}"]).format(*term) for term in terms)
        length = sum(Fraction(number) * UNITS[unit] for number, unit in terms)
        assert seconds(SequenceOptions.parse({"max_gap": text}).max_gap) == length
        place = draw.randint(0, len(text))
        damaged = text[:place] + draw.choice(NOISE) + text[place:]
        try:
            SequenceOptions.parse({"max_gap": damaged})
        except sqlmine.InputError as error:
            assert "`max_gap` must be" in str(error)
            refused += 1
        else:
            assert re.fullmatch(r"(\d*\.?\d*\s*(w|days|H|min|s|ns)\s*)+", damaged.strip())
    assert refused > 800


def spmf_events(words):
    """One line's events, or None if it is no sequence."""
    if words[-2:] != ["-1", "-2"] and words != ["-2"]:
        return None
    elements, element = [], []
    for word in words[:-1]:
        elements, element = (
            ([*elements, element], []) if word == "-1" else (elements, [*element, word])
        )
    stamped = [bool(each) and each[0] in ("<0>", "<3>", "<7>") for each in elements]
    events = {
        (int(each[0][1:-1]) if all(stamped) else position, item)
        for position, each in enumerate(elements)
        for item in each[all(stamped) :]
    }
    return None if any(item[0] in "<-" for _, item in events) else events


@pytest.mark.parametrize("seed", range(40))
def test_spmf_files(con, tmp_path, seed):
    draw, lines = random.Random(seed), []
    for _ in range(3):
        stamps, words = draw.choice([[], ["<0>", "<3>", "<7>"]]), []
        for place in draw.sample(range(3), draw.randint(0, 3)):
            words += [*stamps[place : place + 1], *draw.sample("12é", draw.randint(0, 2)), "-1"]
        words.append("-2")
        if draw.random() < 0.3:
            words[draw.randrange(len(words))] = draw.choice(["-1", "-2", "-3", "<3>", "<x>", "1"])
        lines.append(words)
    ending = draw.choice(["\n", "\r\n", " \n"])
    text = ending.join(draw.choice([" ", "\t", "  "]).join(words) for words in lines)
    (file := tmp_path / "s.spmf").write_bytes(text.encode())
    objects = list(map(spmf_events, lines))
    if None in objects:
        with pytest.raises(sqlmine.InputError, match=f"Line {objects.index(None) + 1} of"):
            found(con, file)
    else:
        assert found(con, file, max_gap=3) == expected(objects, max_gap=3)


def test_lines_keep_their_numbers_across_batches():
    texts = ["é" * (number % 7) for number in range(30)]
    tables = list(numbered_lines(io.StringIO("\n".join(texts)), characters=20))
    rows = [(row["number"], row["line"]) for table in tables for row in table.to_pylist()]
    assert len(tables) > 3
    assert rows == list(enumerate(texts, 1))


def spelled(nanoseconds, layout):
    whole, part = divmod(nanoseconds, 10**9)
    return (datetime(1970, 1, 1) + timedelta(seconds=whole)).strftime(layout) + f".{part:09}"


NANO = 1_700_006_400 * 10**9  # A midnight.
# For each: a column from whole numbers of its least step, and a limit of that many steps.
TIMES = {
    "bigint": (lambda n: 2**63 - 10 + n, pa.int64(), int),
    "ubigint": (lambda n: 2**64 - 10 + n, pa.uint64(), int),
    "fine decimal": (lambda n: Decimal(n).scaleb(-30), None, lambda n: f"{n}e-30"),
    "wide decimal": (lambda n: Decimal(10**30 + n), None, int),
    "double": (lambda n: (17 * 10**11 + n) / 1000, None, lambda n: n / 1000),
    "float": (lambda n: n / 10, pa.float32(), lambda n: n / 10),
    "zoned": (lambda n: NANO + 1000 * n, pa.timestamp("ns", "Asia/Tokyo"), lambda n: f"{n} us"),
    "nanoseconds": (lambda n: n, pa.timestamp("ns"), pd.Timedelta),
    "whole text": (lambda n: str(NANO + n), None, int),
    "decimal text": (lambda n: str(Decimal(NANO + n).scaleb(-9)), None, lambda n: f"{n}e-9"),
    "date text": (lambda n: spelled(NANO + n, "%Y-%m-%dT%H:%M:%S") + "Z", None, pd.Timedelta),
    "early text": (lambda n: spelled(n, "%Y-%m-%d %H:%M:%S"), None, pd.Timedelta),
    "clock text": (lambda n: spelled(10**10 + n, "%H:%M:%S"), None, pd.Timedelta),
}


@pytest.mark.parametrize("kind", TIMES)
def test_times_a_least_step_apart(con, kind):
    draw, (time, arrow_type, duration) = random.Random(kind), TIMES[kind]
    objects = [events | {(0, "a"), (1, "b")} for events in random_objects(draw)]
    rows = [
        (key, time(n), item) for key, events in enumerate(objects) for n, item in sorted(events)
    ]
    keys, times, items = zip(*rows, strict=True)
    source = pa.table({"object": keys, "time": pa.array(times, arrow_type), "item": items})
    assert found(con, source, **COLUMNS) == expected(objects)
    option, steps = draw.choice(["min_gap", "max_gap", "max_span", "window"]), draw.randint(2, 3)
    limited = found(con, source, **COLUMNS, **{option: duration(steps)})
    assert limited == expected(objects, **{option: steps})


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_floats_of_any_size_have_an_order(con, unit):
    source = pa.table({"object": [1, 1], "time": [2 * unit, unit], "item": ["b", "a"]})
    assert found(con, source, **COLUMNS) == expected([{(1, "a"), (2, "b")}])
    with pytest.raises(sqlmine.InputError, match="Change its unit"):
        found(con, source, **COLUMNS, max_gap=1)


def test_times_of_day_in_several_zones(con):
    rows = "(1, '09:00:00+02'::timetz, 'a'), (1, '08:00:00+00', 'b')"
    source = f"from (values {rows}) t(object, time, item)"
    assert found(con, source, **COLUMNS, max_gap="1h") == expected([{(1, "a"), (2, "b")}])


@pytest.mark.parametrize("seed", range(10))
def test_elements_and_bare_items_in_python(con, seed):
    draw = random.Random(seed)
    rows = [[draw.sample(["ab", "c", "d"], draw.randint(1, 2)) for _ in range(3)] for _ in range(3)]
    objects = [{(n, item) for n, element in enumerate(row) for item in element} for row in rows]
    forms = [list, tuple, set, np.array]
    mixed = [[draw.choice(forms)(e) if len(e) > 1 else e[0] for e in row] for row in rows]
    holders = [list, iter, pd.Series, lambda rows: pd.DataFrame({"path": rows})]
    source = holders[seed % 4]([*mixed, draw.choice([None, float("nan"), pd.NA])])
    assert found(con, source) == expected(objects)
    events = [(key, n, entry) for key, row in enumerate(mixed) for n, entry in enumerate(row)]
    assert found(con, pd.DataFrame(events, columns=list(COLUMNS)), **COLUMNS) == expected(objects)


@pytest.mark.parametrize(
    ("rows", "message"),
    [([{"a", "b"}], "in order"), ([["a"], "b"], "must be a list"), ([["a", [["b"]]]], "Flatten")],
)
def test_python_objects_that_are_no_sequences(con, rows, message):
    for source in (rows, pd.DataFrame({"path": rows})):
        with pytest.raises(sqlmine.InputError, match=message):
            found(con, source)
