"""NAME_profile against numpy and scipy."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats

import sqlmine
from tests import shared
from tests.support import command, records

DRAWS = {
    "normal": lambda random, size: random.normal(0, 3, size),
    "far from zero": lambda random, size: random.normal(1e9, 1, size),
    "long tail": lambda random, size: random.lognormal(0, 3, size),
    "tiny": lambda random, size: -random.exponential(1e-9, size),
    "counts": lambda random, size: random.poisson(5, size) + 2 * (np.arange(size) % 3),
    "mostly zero": lambda random, size: random.integers(2, 900, size) * (np.arange(size) % 9 == 0),
}


def profile(source, **options):
    return {row["attribute"]: row for row in records(shared.profile(source, **options).profile)}


@pytest.mark.parametrize(("size", "trim"), [(3, 0.25), (10, 0.1), (101, 0), (20_000, 0.125)])
def test_the_statistics_match_numpy_and_scipy(size, trim):
    random = np.random.default_rng(size)
    columns = {name: draw(random, size) for name, draw in DRAWS.items()}
    weights = random.random(size)
    frame = pd.concat([pd.DataFrame(columns | {"w": weights}), pd.DataFrame({"w": [5.0]})])
    found = profile(frame, weight="w", trim=trim)
    for name, values in columns.items():
        q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75])
        reach, counts = 1.5 * (q3 - q1), Counter(values.tolist())
        expected = {
            "count": size,
            "missing": 1,
            "distinct_count": len(counts),
            "min": values.min(),
            "q1": q1,
            "median": median,
            "q3": q3,
            "max": values.max(),
            "mean": values.mean(),
            "weighted_mean": np.average(values, weights=weights),
            "trimmed_mean": stats.trim_mean(values, trim),
            "midrange": (values.min() + values.max()) / 2,
            "outliers": ((values < q1 - reach) | (values > q3 + reach)).sum(),
            "stddev": values.std(ddof=1),
        }
        if values.min() >= 0:
            expected["coefficient_of_variation"] = stats.variation(values, ddof=1)
        row = found[name]
        assert {key: row[key] for key in expected} == pytest.approx(expected, rel=1e-9, abs=0), name
        assert row["skewness"] == pytest.approx(stats.skew(values, bias=False), abs=1e-5), name
        most = max(counts.values())
        modes = sorted(value for value, count in counts.items() if count == most > 1)
        assert list(map(float, row["modes"])) == modes
        assert sum(row["histogram_counts"]) == size


def test_kinds_and_the_statistics_that_apply():
    found = profile("""select ['a', 'b', 'c'][i % 3 + 1] as nominal, if(i < 2, 'yes', 'no') as two,
        i < 2 as flag, (i < 2)::int as one,
        ['S', 'S', 'L', 'M'][i % 4 + 1]::enum('S', 'M', 'L') size,
        date '2024-01-01' + i::int as day, time '09:00' + to_minutes(i) as clock, i - 3 as signed,
        i * i / 4 as ratio, null::double as nothing, [i] as list, 'nan'::float as nan, 5 as same,
        timestamptz '2024-01-01 00:00:00+02' + to_hours(i) as moment from range(7) as t(i)""")
    shown = ("kind", "is_discrete", "mean_label", "median_label", "modality", "skew")
    assert {name: tuple(row[key] for key in shown) for name, row in found.items()} == {
        "nominal": ("nominal", True, None, None, "unimodal", None),
        "two": ("symmetric_binary", True, None, None, "unimodal", None),
        "flag": ("asymmetric_binary", True, None, None, "unimodal", None),
        "one": ("asymmetric_binary", True, None, None, "unimodal", None),
        "size": ("ordinal", True, None, "S", "unimodal", None),
        "day": ("interval", True, "2024-01-04", "2024-01-04", None, "symmetric"),
        "clock": ("interval", False, "09:03:00", "09:03:00", None, "symmetric"),
        "signed": ("interval", True, "0", "0", None, "symmetric"),
        "ratio": ("ratio", False, "3.25", "2.25", None, "positive"),
        "nothing": ("ratio", True, None, None, None, None),
        "list": ("nominal", True, None, None, None, None),
        "nan": ("ratio", True, None, None, None, None),
        "same": ("ratio", True, "5", "5", "unimodal", None),
        "moment": ("interval", False, *["2024-01-01 01:00:00"] * 2, None, "symmetric"),
    }
    assert found["size"]["histogram_labels"] == ["S", "M", "L"]
    assert found["size"]["histogram_counts"] == [4, 1, 2]
    assert found["ratio"]["histogram_labels"][:2] == ["[0, 1)", "[1, 2)"]
    assert found["ratio"]["histogram_counts"] == [2, 1, 1, 0, 1, 0, 1, 0, 0, 1]


@pytest.mark.parallel
def test_a_large_key_and_one_that_repeats_once():
    columns = "if(i = 5, null, 2 * i - 9) as key, if(i = 5, 8, 2 * i) as nearly, i % 2 as w"
    found = profile(f"select {columns} from range(300002) as t(i)", weight="w")
    keys = np.delete(2 * np.arange(300_002) - 9, 5)
    shown = ("distinct_count", "modes", "median", "weighted_mean")
    assert [found["key"][each] for each in shown] == [
        *(300_001, [], np.median(keys)),
        pytest.approx(keys[(keys + 9) % 4 == 2].mean()),
    ]
    assert [found["nearly"][each] for each in shown[:2]] == [300_001, ["8"]]


def test_columns_that_are_counted_together_keep_their_own_collations(con):
    con.execute("create table t (loose text collate nocase, strict text, slot text, value text)")
    con.execute("insert into t values ('Tea', 'Tea', 'a', null), ('tea', 'tea', 'a', null)")
    found = profile("t", db=con)
    assert [found[each]["distinct_count"] for each in found] == [1, 2, 1, 0]


def test_both_zeros_are_one_value_among_numbers_that_never_repeat():
    found = profile("select if(i = 7, '-0.0'::double, i / 3) as x from range(300000) as t(i)")
    assert (found["x"]["distinct_count"], found["x"]["mode_count"]) == (299_999, 2)


def test_zoned_nanoseconds_are_in_utc(con):
    con.execute("set timezone = 'Asia/Tokyo'")
    source = pa.table({"at": pa.array([0], pa.timestamp("ns", "UTC"))})
    assert profile(source, db=con)["at"]["min_label"] == "1970-01-01 00:00:00"


def test_kinds_and_where_change_the_profile():
    table = "select i % 4 as code, ['lo', 'hi'][i % 2 + 1] as level from range(10) as t(i)"
    found = profile(table, kinds={"code": "nominal", "level": ["lo", "hi"]}, where="code < 3")
    assert (found["code"]["mean"], found["code"]["modes"]) == (None, ["0", "1"])
    assert (found["code"]["modality"], found["level"]["median_label"]) == ("bimodal", "lo")


def test_numbers_near_the_limits():
    found = profile("select unnest([-1e308, 0, 1e308, 1e308]) as big, unnest([1e-320, 0, 0, 2]) x")
    assert found["big"]["midrange"] == 0
    assert found["x"]["mean"] == 0.5
    assert profile("select 1e-323 * i as x from range(3) t(i)")["x"]["histogram_counts"] == [3]


@pytest.mark.parametrize(
    ("options", "message"), [({"trim": 0.5}, "`trim`"), ({"weight": "w"}, "below zero")]
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(sqlmine.InputError, match=message):
        profile("select -1 as w", **options)


def test_the_bars_of_a_steady_year_are_level():
    days = profile("select date '2025-01-01' + range::integer as day from range(365)")["day"]
    assert days["histogram_counts"] == [61] * 5 + [60]
    assert days["histogram_labels"][0] == "[2025-01-01, 2025-03-03)"


def test_the_command_draws_histograms(tmp_path):
    (tmp_path / "a.csv").write_text("Size;Price\nS;1,5\nS;2,5\nL;2,5\n")
    shown = command("profile", "a.csv", "--kinds", "size=S<L", cwd=tmp_path).stdout
    assert "ordinal" in shown and "█▄" in shown and "2.167" in shown
    rows = json.loads(command("profile", "a.csv", "--format", "json", cwd=tmp_path).stdout)
    assert [row["median"] for row in rows] == [None, 2.5]


def test_the_order_of_the_rows_changes_no_digit(con):
    rows = "select n // 3 as even, n * 7 % 45 as price from range(240) t(n) order by hash(n, {})"
    profiles = (sqlmine.profile(rows.format(seed), db=con).profile for seed in range(8))
    assert len({str(each.select("mean, stddev, skewness").fetchall()) for each in profiles}) == 1
