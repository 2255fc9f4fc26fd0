"""What `by` asks of any verb, whether it mines baskets or objects."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlmine.catalog.display import SPLIT
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted, listing
from sqlmine.inputs.lines import Reading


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


def distinct_keys(work: Workspace, reading: Reading, by_count: int) -> int:
    """The baskets or objects, each once however many segments it is in. 0 without `by` or a key."""
    key_count = len(reading.key_columns[:-by_count])
    if not key_count or not reading.keys:
        return 0
    return int(work.value("frequent/whole.key_count", keys=reading.keys, key_count=key_count))


def note_split_keys(
    work: Workspace, reading: Reading, count: int, by_count: int, distinct: int | None = None
) -> None:
    """If a key of these `count` baskets or objects is in several segments, say how many differ."""
    distinct = distinct_keys(work, reading, by_count) if distinct is None else distinct
    if 0 < distinct < count:
        names = [column for column, _ in reading.key_columns[:-by_count]]
        work.notes.append(f"There are {distinct:,} of {listing(names)}, and each {SPLIT}.")


def segments_note(thresholds: Sequence[int]) -> str:
    low, high = min(thresholds), max(thresholds)
    counts = f"counts from {low:,} to {high:,}" if low < high else f"a count of {low:,}"
    return f"{counted(len(thresholds), 'segment')}, each with its own N and threshold: {counts}."


def threshold_baskets(thresholds: Sequence[int]) -> str:
    """What a pattern needs, given each segment's threshold: "20 baskets of one segment"."""
    low, high = min(thresholds, default=1), max(thresholds, default=1)
    if low < high:
        return f"enough baskets of one segment ({low:,} to {high:,}, by its own threshold)"
    return counted(low, "basket") + " of one segment" * (len(thresholds) > 1)
