"""What the options add to any table of patterns: segments, money, customers and `having`."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import pick_columns
from sqlmine.engine.parsing import columns_in, parse_condition
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import declarations, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.frequent.population import Population
from sqlmine.frequent.segments import segment_columns
from sqlmine.frequent.totals import reads_totals
from sqlmine.options.mining import MiningOptions

# The columns that grow with the number of baskets, and whether each is a whole number.
_SCALED = dict.fromkeys(("count", "f11", "f10", "f01", "f00"), True)
_SCALED |= dict.fromkeys(("expected_count", "baseline_count"), False)
_SCALED |= dict.fromkeys(("value", "basket_value", "excess_value"), False)


def chosen_columns(
    options: MiningOptions, kind: str, every: dict[str, str], usual: Collection[str]
) -> dict[str, str]:
    """The main table's columns, with `columns`, `by` and `having` checked against `every`."""
    leading = segment_columns(options.by, {*every, "rank", "item", "label", "side"})
    for column in having_columns(options).difference(every, leading):
        adders = [
            name for name, added in declarations("frequent/totals").items() if column in added
        ]
        adders += ["value"] * (column == "excess_value" and kind == "rules")
        hint = f" `{adders[0]}` adds it." if adders else did_you_mean(column, every)
        raise InputError(
            f'`having` names "{column}", which the {kind} table lacks.'
            f"{hint} Its columns: {listing(every, 70)}."
        )
    if not options.columns:
        return {column: comment for column, comment in every.items() if column in usual}
    own = [column for column in options.columns if column.strip().lower() not in leading]
    return pick_columns(own or ["count"], every, kind)


def having_columns(options: MiningOptions) -> set[str]:
    return columns_in(options.having, "`having`") if options.having else set()


def blame_having(work: Workspace, options: MiningOptions) -> AbstractContextManager[None]:
    """For a statement that evaluates `having`, if there is one."""
    cause = (
        f"`having` is not a condition on the result: {options.having}\n"
        "Test a list of items with list_contains(antecedent, 'tea'), or compare its label.\n"
    )
    return work.blame(cause) if options.having else nullcontext()


def try_having(
    work: Workspace, population: Population, options: MiningOptions, every: Collection[str]
) -> None:
    """Let DuckDB check `having` against a blank row, before any mining."""
    if options.having:
        with blame_having(work, options):
            work.run(
                "frequent/try_having",
                columns=every,
                item_type=population.baskets.item_type,
                segments=population.segments,
                having=parse_condition(options.having, "`having`"),
            )


@dataclass(frozen=True)
class Finish:
    population: Population
    options: MiningOptions
    totals: Table | None = None

    def count(self, work: Workspace, output: Output) -> int:
        """The rows of a finished output. A `having` that fails on some row fails here."""
        with blame_having(work, self.options):
            return int(work.count(output.query))

    def __call__(self, output: Output, *, having: bool = False) -> Output:
        """The output, led by the segment's columns. Its query must give `segment`."""
        segments, options = self.population.segments, self.options
        condition = having and options.having and parse_condition(options.having, "`having`")
        read = {*output.columns, *(having_columns(options) if having else ())}
        added = reads_totals(options, read)
        scale = self.population.baskets.scale
        query = subquery(
            "frequent/finish",
            rows=output.query,
            columns=output.columns,
            segments=segments,
            totals=self.totals if added else None,
            having=condition,
            scale=scale and float(scale),
            scaled={column: kind for column, kind in _SCALED.items() if column in read},
        )
        leading: Mapping[str, str] = dict.fromkeys(
            segments.columns if segments else (), "The segment."
        )
        marked = {"is_estimate": "The row is estimated from a sample."} if scale else {}
        needed = segments or condition or added or scale
        return (
            replace(output, query=query, columns={**leading, **output.columns, **marked})
            if needed
            else output
        )
