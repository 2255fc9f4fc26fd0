"""What becomes of a stored batch that the source has too, with other rows.

The source's version replaces it only if that is asked for or plainly loses nothing: it has every
stored basket, or the source reaches back past the batch and so must have had rows deleted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.fit import Misfit
from sqlmine.streaming.incoming import NAMED, Incoming
from sqlmine.streaming.order import sort_keys
from sqlmine.streaming.state import RESTART


@dataclass(frozen=True)
class Overlap:
    """The stored batches, by name, that need more than replacing with the source's version."""

    emptied: list[str] = field(default_factory=list)  # The source has it, but no line of it counts.
    kept: list[str] = field(default_factory=list)  # The source has only some of its stored lines.
    merged: list[str] = field(default_factory=list)  # The source's new lines join the stored ones.
    doubtful: list[str] = field(default_factory=list)  # The run is refused, unless they expire.


class _Known(NamedTuple):
    is_held: bool
    is_seen: bool  # The source has a line of it that counts.
    is_same: bool


class _Change(NamedTuple):
    """How the source's version of a batch differs from the stored one."""

    lacks_rows: bool
    has_keys: bool
    new: int = 0  # Lines.
    shared: int = 0


def find_overlap(
    incoming: Incoming,
    stored: Name | Sql,
    seen: Name,
    forgotten: list[str],
    misfit: Misfit | None,
    options: StreamOptions,
) -> Overlap:
    work, delivery = incoming.names.work, options.delivery
    rows = work.run("streaming/overlap.standing", known=incoming.known, seen=seen)
    known = {batch: _Known(*rest) for batch, *rest in rows if batch not in forgotten}
    held = [batch for batch, each in known.items() if each.is_held]
    may_differ = [
        batch
        for batch in held
        if misfit
        or (not known[batch].is_same if known[batch].is_seen else incoming.read.reading.skipped)
    ]
    changes = _compare(work, incoming, stored, may_differ, misfit, options) if may_differ else {}
    if misfit:
        _check_can_read_again(held, changes, misfit, delivery)
        return Overlap()
    if any(each.lacks_rows or not each.has_keys or delivery == "late" for each in changes.values()):
        changes = _count_shared(work, incoming, stored, changes)
    overlap, covered = Overlap(), _covered(incoming, known, changes, delivery)
    # Without keys, a new row can pass for a stored one, so the batch must have been over by then.
    can_keep = delivery == "rolling" and sum(known[batch].is_seen for batch in held) > 1
    for batch, change in changes.items():
        is_whole = not change.lacks_rows or (batch in covered and change.shared > 0)
        if delivery == "whole" or (is_whole and not (delivery == "late" and change.has_keys)):
            if not known[batch].is_seen:
                overlap.emptied.append(batch)
        elif delivery and not change.new and (change.has_keys or can_keep):
            overlap.kept.append(batch)
        elif delivery and change.has_keys:
            overlap.merged.append(batch)
        else:
            overlap.doubtful.append(batch)
    return overlap


def refusal(batches: Sequence[str], options: StreamOptions) -> InputError:
    cause = (
        f"The source lacks rows that the stream holds of these batches: {listing(batches, NAMED)}."
    )
    if options.delivery:
        return InputError(
            f"{cause} They were stored without their baskets' keys, so the two cannot be merged. "
            "Bring those batches whole, or leave their rows out of the source."
        )
    return InputError(
        f"{cause} Nothing was changed. Say what the source holds with `delivery`: late, to add its "
        "rows to the stored ones; rolling, if it drops its oldest rows, to keep those; or whole, "
        "to delete the rows that it lacks."
    )


def _compare(
    work: Workspace,
    incoming: Incoming,
    stored: Name | Sql,
    batches: list[str],
    misfit: Misfit | None,
    options: StreamOptions,
) -> dict[str, _Change]:
    """How each of these batches that the source has differs from the stored one.

    A row that is still there but no longer counts, as under `where`, is not a lacking row.
    """
    is_lines = incoming.read.reading.shape == "lines"
    sources = [(incoming.lines, incoming.basket_keys)] if is_lines else []
    with work.blame(f"Cannot read {incoming.read.source.title}."):
        if incoming.read.reading.skipped or not is_lines:
            sources.append(incoming.every_row(options))
        rows = work.run(
            "streaming/overlap.compared",
            known=incoming.known,
            names=batches,
            sources=sources,
            batch_type=incoming.batch_type,
            stored=stored,
            is_lines=is_lines,
            same_keys=not misfit or "basket" not in misfit.options,
        )
    return {batch: _Change(*rest) for batch, *rest in rows}


def _count_shared(
    work: Workspace, incoming: Incoming, stored: Name | Sql, changes: dict[str, _Change]
) -> dict[str, _Change]:
    counted = dict(changes)
    for has_keys in {each.has_keys for each in changes.values()}:
        names = [batch for batch, each in changes.items() if each.has_keys == has_keys]
        rows = work.run(
            "streaming/overlap.shared",
            incoming=incoming,
            stored=stored,
            names=names,
            has_keys=has_keys,
        )
        for batch, old, new, shared in rows:
            lacks_rows = changes[batch].lacks_rows if has_keys else old > 0
            counted[batch] = _Change(lacks_rows, has_keys, new, shared)
    return counted


def _covered(
    incoming: Incoming, known: dict[str, _Known], changes: dict[str, _Change], delivery: str | None
) -> list[str]:
    """The batches that the source reaches back past, so that it cannot have dropped their start."""
    cut = {batch for batch, each in changes.items() if each.lacks_rows}
    if not cut or not incoming.known or delivery in ("late", "whole"):
        return []
    try:
        order = [batch for batch in sort_keys(incoming.names, incoming.known)[0] if batch in known]
    except InputError:  # In no known order, any batch may be the earliest.
        return []
    first, *later = present = [each for each in order if known[each].is_seen or each in changes]
    needed = order[order.index(first) :] if delivery else order
    has_gap = any(known[batch].is_held for batch in set(needed).difference(present))
    return [] if has_gap or (first in cut and not delivery) else later


def _check_can_read_again(
    held: list[str], changes: dict[str, _Change], misfit: Misfit, delivery: str | None
) -> None:
    """Lines that do not fit the options go only if the source has them all."""
    whole = {batch for batch, each in changes.items() if delivery == "whole" or not each.lacks_rows}
    if gone := [batch for batch in held if batch not in whole]:
        raise InputError(
            f"The stream's stored lines no longer fit, since {misfit.cause}, and the source lacks "
            f"some or all of these batches to read them again: {listing(gone, NAMED)}. Go back to "
            f"what sqlmine_runs shows for the last run, or bring those batches back, or {RESTART}."
        )
