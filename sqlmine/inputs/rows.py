"""The rows that count, in a source where each row stands alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from sqlmine.engine.quoting import Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.table import Source, is_textual
from sqlmine.inputs.typed import condition

ROW_NUMBER = name("sqlmine row")
# A row's fate is 0 if it counts, else the position of its reason here.
_REASONS = (
    "with no basket",
    "not meeting where",
    "with a quantity of zero or less",
    "repeating the header",
    "with every cell empty",
    "of totals",
)


@dataclass(frozen=True)
class Rows:
    source: Source  # Cheap to scan many times.
    count: int
    skipped: dict[str, int]
    scratch: tuple[Table, ...]


@dataclass(frozen=True)
class Items:
    """The items of one row."""

    sql: Sql  # A list without NULLs.
    type: str = "VARCHAR"
    resolved: dict[str, Any] = field(default_factory=dict)


def by_reason(counts: Iterable[int]) -> dict[str, int]:
    return {reason: count for reason, count in zip(_REASONS, counts, strict=True) if count}


def counted_rows(
    work: Workspace,
    source: Source,
    where: str | None,
    missing: tuple[str, ...] | None,
    *,
    numbered: bool,
) -> Rows:
    """If `numbered`, each row has its place in the source as the column ROW_NUMBER."""
    rows = subquery(
        "inputs/shapes/whole_rows",
        source=source,
        columns=list(map(name, source.types)),
        texts=[name(column) for column, kind in source.types.items() if is_textual(kind)],
        where=where and condition(work, source, where),
        missing=missing,
        row_number=numbered and ROW_NUMBER,
    )
    scratch: tuple[Table, ...] = ()
    with work.blame(f"Cannot read {source.title}."):
        if where or numbered or not source.is_table:
            scratch = (work.table("engine/select", relation=rows),)
        stored = scratch[0] if scratch else rows
        count, *skips = work.row("inputs/shapes/fates", rows=stored)
    kept = subquery("inputs/shapes/counted", rows=stored, any_skipped=any(skips))
    skipped = source.skipped | by_reason(skips)
    return Rows(replace(source, relation=kept, is_table=True), count, skipped, scratch)
