"""`Baskets`: what every reader gives, and every miner takes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from sqlmine.engine.executor import LOCAL, Executor
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.files import is_file
from sqlmine.inputs.labels import find_labels
from sqlmine.inputs.lines import Columns, Lines, read_lines
from sqlmine.inputs.roles import Carry
from sqlmine.inputs.spelling import settle_spellings
from sqlmine.options.inputs import BasketOptions


@dataclass(frozen=True)
class Reading:
    """How a source's rows became baskets: for the run log, and to lead back to the source."""

    shape: str
    resolved: dict[str, Any]  # The `kinds` and `bins` that make the same items of other rows.
    rows_read: int
    skipped: dict[str, int]  # Rows, by reason.
    keys: Sql  # basket, key_1, key_2 and so on: a query with a row for each of the N baskets.
    key_columns: Columns  # `basket`, then `by`.
    carried_columns: Columns
    returns: dict[str, int] = field(default_factory=dict)  # See `Lines`.
    wide_count: int = 0  # The baskets that `max_width` left out.


@dataclass(frozen=True)
class Baskets:
    """Baskets and items as small whole numbers."""

    lines: Table  # basket (from 0, with gaps), rank. A line may repeat.
    items: Table  # rank (from 1, most lines first), item, line_count.
    labels: Name | None  # rank, label. Without it, an item is its own label.
    item_type: str
    count: int  # N.
    carried: Table | None  # basket, rank (NULL if no item), carried_1 and so on: a row per line.
    reading: Reading
    common_counts: Table | None = None  # rank, held: at least the five commonest items' baskets.
    scale: Fraction | None = None  # If these are a sample: the baskets that each stands for.
    known_widths: dict[Table, list[tuple[int, ...]]] = field(default_factory=dict)  # By `lines`.
    executor: Executor = LOCAL  # Where `lines` and `carried` are.


def read_baskets(
    work: Workspace,
    source: object,
    options: BasketOptions,
    carry: Sequence[Carry] = (),
    held: range = range(0),
) -> Baskets:
    """`carry` names columns to keep beside each line. Those of the option "by" join the key.

    A number of lines within `held` may be kept in memory, for compiled code to read.
    """
    work.observer.stage("Reading the source")
    if is_file(source) and not work.in_transaction:
        notes = len(work.notes)
        with suppress(InputError):  # The careful reading mends the fault, or explains it.
            return _read(work, source, options, carry, held, hasty=True)
        del work.notes[notes:]
    return _read(work, source, options, carry, held, hasty=False)


def _read(
    work: Workspace,
    source: object,
    options: BasketOptions,
    carry: Sequence[Carry],
    held: range,
    *,
    hasty: bool,
) -> Baskets:
    with work.transaction():  # One snapshot of a table, however many times it is scanned.
        lines = (
            source
            if isinstance(source, Lines)
            else read_lines(work, source, options, carry, hasty=hasty)
        )
        numbered, span, count_baskets, keys_of = _number_baskets(work, lines)
        skipped, line_count, is_twin = lines.skipped, lines.count, lines.item_is_twin
        encoded: Table | None = None
        if (
            line_count in held
            and _are_close(lines.item_range, line_count)
            and not options.max_width
        ):
            from sqlmine.inputs.held import hold

            count, items, encoded = hold(work, numbered, span, lines)
        else:
            count = count_baskets()
            items = work.table("inputs/items", lines=numbered, is_twin=is_twin)
        if lines.item_type == "VARCHAR" and not is_twin:
            merged = settle_spellings(work, numbered, items, merge=bool(options.ignore_case))
            if merged:
                numbered, items = merged, work.table("inputs/items", lines=merged, is_twin=False)
            if count == line_count and lines.shape == "lines" and not options.shape:
                note_lists(work, items)
        wide_count = 0
        if options.max_width:
            values = {"max_width": options.max_width, "has_rows": lines.shape != "lines"}
            wide = work.table("inputs/wide_baskets", lines=numbered, **values)
            if wide_count := wide.row_count:
                reason = too_wide(wide_count, options)
                wide_lines, skipped[reason] = work.row("inputs/line_total", baskets=wide)
                count, line_count = count - wide.row_count, line_count - wide_lines
                numbered = subquery("inputs/without_baskets", lines=numbered, baskets=wide)
                items = work.table("inputs/items", lines=numbered, is_twin=is_twin)
        joined = {"lines": numbered, "items": items, "is_twin": is_twin}
        encoded = encoded or work.table("inputs/encode", **joined)
        labels = find_labels(work, numbered, items, lines.item_type, options)
        carried = work.table("inputs/carry", count=len(carry), **joined) if carry else None
    if without_item := line_count - encoded.row_count:
        skipped["with no item"] = without_item
    else:
        work.release(*lines.scratch)
    reading = Reading(
        shape=lines.shape,
        resolved=lines.resolved,
        rows_read=lines.rows_read,
        skipped=skipped,
        keys=keys_of(lines=numbered if without_item else encoded),
        key_columns=lines.key_columns,
        carried_columns=lines.carried_columns,
        returns=lines.returns,
        wide_count=wide_count,
    )
    return Baskets(encoded, items, labels, lines.item_type, count, carried, reading)


def too_wide(basket_count: int, options: BasketOptions) -> str:
    """The reason that `max_width` gives for skipping rows."""
    return f"in {counted(basket_count, 'basket')} wider than {options.max_width or 0:,}"


def note_lists(work: Workspace, items: Table) -> None:
    if listlike := work.value("inputs/listlike_item", items=items):
        work.notes.append(
            f'Every basket has one line, and "{listlike:.60}" is read as one item. '
            "If it is a list of items, give `shape` lists."
        )


def _are_close(bounds: list[int] | None, rows: int) -> bool:
    """Whether whole numbers in this range can index an array that the rows pay for."""
    return bounds is not None and bounds[1] - bounds[0] < min(4 * rows + 1000, 10**9)


def _number_baskets(
    work: Workspace, lines: Lines
) -> tuple[Sql, int, Callable[[], int], Callable[..., Sql]]:
    """The lines with a `basket` number, a bound on it, the way to N, and the way back to keys."""
    if lines.key_range and _are_close(lines.key_range, lines.rows_read):
        low, high = lines.key_range
        return (
            subquery("inputs/shift_keys", lines=lines.relation, low=low),
            high - low + 1,
            lambda: work.value("inputs/count_keys", lines=lines.relation, low=low, high=high) or 0,
            partial(subquery, "inputs/shifted_keys", low=low, type=lines.key_columns[0][1]),
        )
    values = {"lines": lines.relation, "key_count": len(lines.key_columns)}
    keys = work.table("inputs/keys", **values)
    return (
        subquery("inputs/number_keys", keys=keys, **values),
        keys.row_count,
        lambda: keys.row_count,
        partial(subquery, "inputs/used_keys", keys=keys, columns=lines.key_columns),
    )
