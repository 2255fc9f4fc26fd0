"""A Spark DataFrame as `Baskets` whose lines stay on the executors.

Each task reads its part with the ordinary reader. The driver adds up their figures, and ranks
the items.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import chain
from typing import Any

import pyarrow as pa
from pyspark import TaskContext

from sqlmine.cluster.columns import FrameColumns, choose_columns
from sqlmine.cluster.executor import SparkExecutor, task_workspace
from sqlmine.cluster.parts import Parts, Tables, TaskRow, gather, in_tasks, send
from sqlmine.cluster.session import explained, released
from sqlmine.engine.quoting import Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.frequent.segments import distinct_keys, note_split_keys
from sqlmine.inputs.baskets import Baskets, note_lists, read_baskets, too_wide
from sqlmine.inputs.items import find_labels, rank_items
from sqlmine.inputs.lines import note_returns
from sqlmine.inputs.orders import HEAD_ROWS, order_fields
from sqlmine.inputs.roles import Carry, find_roles
from sqlmine.inputs.source import describe
from sqlmine.inputs.table import Source
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.mining import MiningOptions


@dataclass(frozen=True)
class _Part:
    """What the driver learns of a part."""

    number: int
    baskets: Baskets  # Its figures alone: its tables are gone.
    item_counts: Any  # An Arrow table of item, label and line_count.
    key_count: int  # Its baskets, each once however many segments it is in.


@dataclass(frozen=True)
class _Reader:
    """The task that reads a partition of the frame, on an executor."""

    title: str
    names: list[str]
    options: BasketOptions
    by: list[Carry]
    time_zone: str | None

    def __call__(self, batches: Iterable[Any]) -> Iterator[TaskRow]:
        if filled := [batch for batch in batches if len(batch)]:
            number = TaskContext.get().partitionId()
            yield number, *self.read(pa.Table.from_batches(filled), number)

    def read(self, rows: Any, number: int) -> tuple[Tables, _Part]:
        label, by_count = self.options.label, sum(use == "by" for use, _, _ in self.by)
        carry = [*self.by, ("label", label, False)] if label else self.by
        with task_workspace() as work:
            if self.time_zone:
                work.run(
                    "engine/session.set_for_all", setting=name("TimeZone"), value=self.time_zone
                )
            try:
                baskets = read_baskets(work, rows.rename_columns(self.names), self.options, carry)
            except InputError as error:
                raise InputError(str(error).replace(describe(rows), self.title)) from None
            kept = {"lines": baskets.lines, "items": baskets.items}
            if self.by and baskets.carried:
                kept["carried"] = baskets.carried
            tables = {key: work.arrow("engine/tables.select", relation=kept[key]) for key in kept}
            names = label and Sql(f"carried_{len(carry)}")
            counts = work.arrow("cluster/reading.item_counts", baskets=baskets, label=names)
            key_count = distinct_keys(work, baskets.reading, by_count)
        return tables, _Part(number, baskets, counts, key_count)


def read_frame(work: Workspace, frame: Any, title: str, options: MiningOptions) -> Baskets:
    work.observer.stage("Reading the source on Spark's executors")
    with explained(f"Spark cannot read {title}.", InputError):
        columns = choose_columns(frame, title, options)
        own = {each.name: getattr(columns.options, each.name) for each in fields(BasketOptions)}
        own |= {"labels": None, "ignore_case": None}
        zone = options.where and work.value("cluster/reading.time_zone")
        reader = _Reader(title, columns.names, BasketOptions(**own), options.carried(), zone)
        # Reading no rows checks the options before any work.
        no_tables, no_part = reader.read(columns.frame.limit(0).toArrow(), 0)
        fills = replace(reader.options, order_fields=_order_fields(work, columns, title))
        reader = replace(reader, options=fills)
        partitioned, number = columns.partitioned()
        stored = in_tasks(partitioned, reader).persist()
    work.cleanup.callback(released, stored)
    found: dict[int, Baskets] = {}
    key_counts = []

    def counts_of(part: _Part) -> Any:
        found[part.number] = part.baskets
        key_counts.append(part.key_count)
        return part.item_counts

    counts = work.store(chain([no_part.item_counts], map(counts_of, gather(stored, number))))
    parts = Parts(stored, sorted(found)) if found else send(work, frame.sparkSession, [no_tables])
    executor = SparkExecutor(parts, {key: work.new_name(key) for key in no_tables})
    whole = _added_up(work, no_part.baskets, list(found.values()), options)
    whole = _with_items(work, whole, executor, counts, columns.options)
    note_split_keys(work, whole.reading, whole.count, len(options.by or ()), sum(key_counts))
    return whole


def _order_fields(work: Workspace, columns: FrameColumns, title: str) -> tuple[str, ...]:
    """The columns that belong to whole orders, found once so that every part fills in the same."""
    options = columns.options
    if options.order_fields or not columns.keys or not (options.where or options.carried()):
        return options.order_fields or ("none",)
    some = columns.frame.limit(HEAD_ROWS).toArrow()
    if not any(cell in (None, "") for column in some.columns for cell in column.to_pylist()):
        return ("none",)
    view = work.register(columns.first_baskets(HEAD_ROWS).toArrow().rename_columns(columns.names))
    rows = Source(title, view, work.columns(view))
    roles = find_roles(rows, options, "basket", columns.keys, options.carried())
    found = order_fields(work, rows, rows, roles, options)
    for field, order_key in found.items():
        if order_key != roles.keys:
            raise InputError(
                f'"{field}" is filled in once for each "{order_key[0]}" of {title}, and Spark can '
                "fill it in only for each basket. Fill it in first, or give `order_fields` none."
            )
    return tuple(found) or ("none",)


def _added_up(
    work: Workspace, blank: Baskets, parts: list[Baskets], options: BasketOptions
) -> Baskets:
    """The baskets of no rows, `blank`, with the figures of all the parts added up."""
    skipped = Counter[str]()
    wide_count = sum(part.reading.wide_count for part in parts)
    for part in parts:
        whole = {too_wide(part.reading.wide_count, options): too_wide(wide_count, options)}
        skipped.update(
            {whole.get(reason, reason): rows for reason, rows in part.reading.skipped.items()}
        )
    note_returns(work, sum((Counter(part.reading.returns) for part in parts), Counter()))
    carried_count = sum(part.carried.row_count for part in parts if part.carried)
    return replace(
        blank,
        lines=replace(blank.lines, row_count=sum(part.lines.row_count for part in parts)),
        carried=blank.carried and replace(blank.carried, row_count=carried_count),
        count=sum(part.count for part in parts),
        reading=replace(
            blank.reading,
            rows_read=sum(part.reading.rows_read for part in parts),
            skipped=dict(skipped),
        ),
    )


def _with_items(
    work: Workspace,
    baskets: Baskets,
    executor: SparkExecutor,
    counts: Table,
    options: BasketOptions,
) -> Baskets:
    """Rank and name the items of all the parts, and number the lines by those ranks."""
    item_type, reading, weight = baskets.item_type, baskets.reading, name("line_count")
    spelled = subquery("cluster/reading.spelled", counts=counts)
    lines, items = rank_items(work, spelled, item_type, options, weight)
    line_count = reading.rows_read - sum(reading.skipped.values())
    if item_type == "VARCHAR" and baskets.count == line_count:
        note_lists(work, items, reading.shape, options)
    ranks = work.table("cluster/reading.ranks", counts=lines, items=items)

    def renumbered(key: str, table: Table) -> Table:
        own = {"lines": executor.stored[key], "own_items": executor.stored["items"]}
        defined = executor.define(work, "cluster/reading.renumber", ranks=ranks, **own)
        return Table(defined.parts, table.row_count)

    carried = baskets.carried if "carried" in executor.stored else None
    return replace(
        baskets,
        lines=renumbered("lines", baskets.lines),
        carried=carried and renumbered("carried", carried),
        items=items,
        labels=find_labels(work, lines, items, item_type, options, weight),
        executor=executor,
    )
