"""What the options add to any table of patterns: segments, money, customers and `having`."""

from dataclasses import replace

from sqlmine.catalog.publish import Output
from sqlmine.engine.parsing import parse_condition
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.frequent.columns import having_columns
from sqlmine.frequent.population import Population
from sqlmine.frequent.totals import reads_totals
from sqlmine.options.mining import MiningOptions

# The columns that grow with the number of baskets, and whether each is a whole number.
_SCALED = dict.fromkeys(("count", "f11", "f10", "f01", "f00"), True)
_SCALED |= dict.fromkeys(("expected_count", "baseline_count"), False)
_SCALED |= dict.fromkeys(("value", "basket_value", "excess_value"), False)


def finished(
    output: Output,
    population: Population,
    options: MiningOptions,
    totals: Table | None = None,
    *,
    having: bool = False,
) -> Output:
    """The output, led by the segment's columns. Its query must give `segment`.

    `totals` has each itemset's money and customers. If `having`, that option filters the rows.
    """
    segments, scale = population.segments, population.baskets.scale
    condition = having and options.having and parse_condition(options.having, "`having`")
    used = {*output.columns, *(having_columns(options) if having else ())}
    added = reads_totals(options, used)
    if not (segments or condition or added or scale):
        return output
    query = subquery(
        "frequent/finish",
        rows=output.query,
        columns=output.columns,
        segments=segments,
        totals=totals if added else None,
        having=condition,
        scale=scale and float(scale),
        scaled={column: kind for column, kind in _SCALED.items() if column in used},
    )
    leading = dict.fromkeys(segments.columns if segments else (), "The segment.")
    marked = {"is_estimate": "The row is estimated from a sample."} if scale else {}
    return replace(output, query=query, columns={**leading, **output.columns, **marked})
