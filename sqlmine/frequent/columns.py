"""Checking the columns that `columns`, `by` and `having` name, before any mining."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import pick_columns
from sqlmine.engine.parsing import columns_in, parse_condition
from sqlmine.engine.templates import declarations
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.frequent.population import Population
from sqlmine.frequent.segments import segment_columns
from sqlmine.options.mining import MiningOptions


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


def count_meeting(work: Workspace, options: MiningOptions, output: Output) -> int:
    """The rows of a finished output. A `having` that fails on some row fails here."""
    with blame_having(work, options):
        return work.count(output.query)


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
