"""What `by` asks of any verb, whether it mines baskets or objects."""

from collections.abc import Collection, Sequence

from sqlmine.catalog.schema import declared
from sqlmine.errors import InputError, counted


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
