"""What `by` asks of any verb, whether it mines baskets or objects."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted


@dataclass(frozen=True)
class Segments:
    table: Table  # segment (from 1), carried_1 and so on, basket_count, seed.
    columns: list[str]  # The names of those values.
    basket_counts: list[int]


def number_segments(work: Workspace, sizes: Name | Sql, columns: list[tuple[str, str]]) -> Segments:
    """`sizes` has carried_1 and so on, of these names and types, and a basket_count to add up."""
    types = [kind for _, kind in columns]
    table = work.table("frequent/segments.numbered", sizes=sizes, types=types)
    counts = [count for (count,) in work.run("frequent/segments.basket_counts", segments=table)]
    return Segments(table, [column for column, _ in columns], counts)


def segment_columns(by: Sequence[str] | None, taken: Collection[str]) -> list[str]:
    """The names that `by` adds to a result's own, in lower case."""
    leading = [column.strip().lower() for column in by or ()]
    for column in leading:
        if (
            column in taken
            or column in declared("segments")["columns"]
            or leading.count(column) > 1
        ):
            raise InputError(
                f'`by` "{column}" has the name of a result column. Rename it in a SELECT.'
            )
    return leading


def segments_note(thresholds: Sequence[int]) -> str:
    return (
        f"{counted(len(thresholds), 'segment')}, each with its own N and threshold: "
        f"counts from {min(thresholds):,} to {max(thresholds):,}."
    )
