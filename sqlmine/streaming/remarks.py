"""What a run says of its batches."""

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import listing
from sqlmine.streaming.incoming import NAMED, names_in
from sqlmine.streaming.intake import Window

_TALLIED = {"is_new": "new", "is_changed": "changed", "expires": "expired"}
_WARNINGS = {
    "is_smaller": "The source has fewer lines than before of these batches, and its version "
    "replaced the stored one",
    "is_lost": "`last` reaches back to batches that expired earlier and that the source lacks, so "
    "these do not count",
    "is_ignored": "These batches are new or changed, but sort before the `last` ones, so they do "
    "not count",
    "is_forgotten": "These batches are left out, as `forget` asks",
}


def remark(work: Workspace, window: Window) -> None:
    sizes = window.sizes
    moves = [f"{sizes[flag].batches:,} {word}" for flag, word in _TALLIED.items()]
    work.notes.append(f"Batches: {sizes['is_counted'].batches:,} in the result; {listing(moves)}.")
    for flag, warning in _WARNINGS.items():
        if sizes[flag].batches:
            batches = names_in(work, window.flagged(flag))
            work.notes.append(f"{warning}: {listing(batches, NAMED)}.")
    if (order := window.order) and order.ahead:
        ahead, before = order.latest_first[: order.ahead], order.latest_first[order.ahead]
        work.notes.append(
            f"These batches come long after {before}, and take places among the `last`: "
            f"{listing(ahead, NAMED)}. If one is a mistake, correct the source and `forget` it. "
            "The batches that they push out stay stored meanwhile."
        )
