"""NAME_profile: each attribute's statistics and histogram."""

import json
import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.profiling.attribute import Attribute, spelled

_BARS = 12
_BLOCKS = "▁▂▃▄▅▆▇█"
_SLICES = 4096
_SYMMETRIC = 0.5  # The skewness under which a distribution is called symmetric.

Statistics = dict[str, Any]
Bars = list[tuple[str, int]]


def profile_table(
    work: Workspace,
    batches: Iterable[list[Attribute]],
    columns: list[str],
    row_count: int,
    trim: Fraction,
    *,
    weighted: bool,
) -> Sql:
    """A query with a row for each attribute. `columns` are the source's, which give positions."""
    rows, modes = [], []
    for attributes in batches:
        for each in attributes:
            position = columns.index(each.name) + 1
            rows.append(_describe(work, each, row_count, trim, weighted) | {"position": position})
        names = [each.name for each in attributes]
        modes.append(work.table("profiling/statistics.modes", attribute=attributes[0], names=names))
    table = declared("profile")
    types = {column: kind for kind, columns in table["types"].items() for column in columns}
    structure = json.dumps([{column: types.get(column, "DOUBLE") for column in table["columns"]}])
    return subquery(
        "profiling/statistics.rows", rows=json.dumps(rows), structure=structure, modes=modes
    )


def _describe(
    work: Workspace, attribute: Attribute, row_count: int, trim: Fraction, weighted: bool
) -> Statistics:
    distinct = attribute.distinct
    by_value = not attribute.is_measured or distinct <= 2
    bars = (
        work.run("profiling/statistics.bars", attribute=attribute, most=_BARS) if by_value else []
    )
    row: Statistics = {
        "attribute": attribute.name,
        "kind": attribute.kind,
        "is_discrete": not attribute.is_continuous,
        "is_identifier": attribute.is_identifier,
        "count": attribute.count,
        "missing": row_count - attribute.count,
        "distinct_count": distinct,
    }
    if attribute.low is not None and attribute.high is not None:
        ends = attribute.low, attribute.high
        if attribute.is_measured or attribute.kind == "ordinal":
            row |= _centre(work, attribute, ends, trim, weighted)
        if attribute.is_measured:
            spread, ranges = _spread(work, attribute, ends, row)
            row, bars = row | spread, bars or ranges
    if others := attribute.count - sum(count for _, count in bars):
        bars.append((f"({distinct - len(bars):,} more)", others))
    for statistic in ("min", "mean", "median", "max"):
        if row.get(statistic) is not None:
            row[f"{statistic}_label"] = attribute.label(row[statistic])
    return row | _histogram(bars)


def _centre(
    work: Workspace, attribute: Attribute, ends: tuple[float, float], trim: Fraction, weighted: bool
) -> Statistics:
    low, high = ends
    last, cut = attribute.count - 1, math.floor(trim * attribute.count)
    places = [last * quarter / 4 for quarter in (1, 2, 3)]
    ranks = [end(place) for place in places for end in (math.floor, math.ceil)] + [cut, last - cut]
    values, mean, trimmed_mean, weighted_mean = work.row(
        "profiling/statistics.centre",
        attribute=attribute,
        slice_width=(high / 2 - low / 2) / _SLICES or 1.0,
        ranks=ranks,
        cut=cut,
        weighted=weighted,
    )
    row = {"min": low, "max": high}
    for at, (quartile, place) in enumerate(zip(("q1", "median", "q3"), places, strict=True)):
        below, above = values[2 * at : 2 * at + 2]
        # Nothing lies between two steps of an order, so the lower one stands.
        row[quartile] = below + (above - below) * (place % 1) * attribute.is_measured
    if not attribute.is_measured:
        return row
    return row | {
        "mean": mean,
        "trimmed_mean": trimmed_mean,
        "weighted_mean": weighted_mean,
        "midrange": low / 2 + high / 2,
    }


def _spread(
    work: Workspace, attribute: Attribute, ends: tuple[float, float], row: Statistics
) -> tuple[Statistics, Bars]:
    start, width, bars = _ranges(attribute, *ends)
    reach = 1.5 * (row["q3"] - row["q1"])
    parts = work.run(
        "profiling/statistics.spread",
        attribute=attribute,
        start=start,
        width=width,
        bars=bars,
        mean=row["mean"],
        fences=(row["q1"] - reach, row["q3"] + reach),
    )
    squares, cubes, outliers = (math.fsum(part[at] for part in parts) for at in (2, 3, 4))
    n, varies = attribute.count, ends[0] < ends[1]
    spread: Statistics = {"outliers": int(outliers)}
    if n > 1:
        spread["stddev"] = width * math.sqrt(squares / (n - 1)) * varies
        if attribute.kind == "ratio" and row["mean"]:
            spread["coefficient_of_variation"] = spread["stddev"] / row["mean"]
    if n > 2 and varies and squares**1.5:
        spread["skewness"] = skewness = n * math.sqrt(n - 1) / (n - 2) * cubes / squares**1.5
        leaning = "positive" if skewness > 0 else "negative"
        spread["skew"] = leaning if abs(skewness) >= _SYMMETRIC else "symmetric"
    counts = {part[0]: part[1] for part in parts}
    edges = [
        spelled(attribute.value_at(float(f"{start + at * width:.15g}"))) for at in range(bars + 1)
    ]
    is_single = width == 1 and attribute.is_whole
    labels = [edges[at] if is_single else f"[{edges[at]}, {edges[at + 1]})" for at in range(bars)]
    return spread, [(label, counts.get(at, 0)) for at, label in enumerate(labels)]


def _ranges(attribute: Attribute, low: float, high: float) -> tuple[float, float, int]:
    """Where the histogram starts, the width of its bars, and their number."""
    unit = 1 if attribute.scale == "number" else 3600 if high - low < 86_400 else 86_400
    unit = 86_400 if attribute.scale == "DATE" else unit
    if unit > 1 and (units := math.floor(high / unit) - math.floor(low / unit) + 1) > _BARS:
        # A bar that overhangs the dates looks like a slump, so take the width that fits them best.
        steps = (math.ceil(units / bars) for bars in range(_BARS, _BARS // 2 - 1, -1))
        step = min(steps, key=lambda step: round(-units % step / step, 1))
        return math.floor(low / unit) * unit, step * unit, math.ceil(units / step)
    least = (high / _BARS - low / _BARS) / unit or 1.0
    least = max(least, 1 if attribute.is_whole else 1e-300)
    power = 10.0 ** math.floor(math.log10(least))
    width = unit * power * next(step for step in (1, 2, 5, 10, 20) if step * power >= least)
    start = min(math.floor(low / width + 1e-9) * width, low)
    return start, width, math.floor(high / width - start / width + 1e-9) + 1


def _histogram(bars: Bars) -> Statistics:
    counts = [count for _, count in bars]
    tallest = max(counts, default=1)
    blocks = (_BLOCKS[(len(_BLOCKS) * count - 1) // tallest] if count else " " for count in counts)
    return {
        "histogram": "".join(blocks),
        "histogram_labels": [label for label, _ in bars],
        "histogram_counts": counts,
    }
