"""From the source and the state to the window: the batches that count, and their lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import listing
from sqlmine.inputs.lines import Lines, read_lines
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.fit import misfit_of, reading_of
from sqlmine.streaming.incoming import NAMED, forgotten_of, incoming_of
from sqlmine.streaming.order import Order, batch_order
from sqlmine.streaming.overlap import Overlap, find_overlap, refusal
from sqlmine.streaming.state import LINES, State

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


@dataclass(frozen=True)
class Size:
    batches: Sequence[str] = ()
    baskets: int = 0
    lines: int = 0


@dataclass(frozen=True)
class Window:
    """The batches that count in this run, and how they differ from the last run's."""

    plan: Table  # A row per batch, with a flag for each thing that happens to it: see plan.sql.
    sizes: dict[str, Size]  # Of the batches with each flag.
    stored: Name | Sql | None  # The lines of earlier runs, unless there are none that fit.
    taken: Table  # The lines of the batches that are new or changed.
    types: dict[str, str]  # Of those lines' columns.
    read: Lines  # The source's lines.
    reading: dict[str, str]  # A digest of each option that the lines depend on.

    def lines(self, flag: str) -> Sql:
        """The lines of the batches with this flag, with their baskets numbered from 0."""
        return subquery(
            "streaming/window.lines",
            flag=name(flag),
            is_old=flag == "leaves",
            plan=self.plan,
            stored=self.stored,
            taken=self.taken,
        )

    @property
    def has_moved(self) -> bool:
        flags = ("enters", "leaves", "is_new", "is_dropped", "is_removed")
        return any(self.sizes[flag].batches for flag in flags)


def take_in(work: Workspace, source: object, options: StreamOptions, state: State) -> Window:
    """Compare the source with the state, and decide each batch's part. Nothing is stored yet."""
    work.observer.stage("Looking for new and changed batches")
    with work.transaction():  # One snapshot, so that the lines match their fingerprints.
        carry = [*options.carried(), ("batch", str(options.batch), False)]
        read = read_lines(work, source, options, carry)
        incoming, reading = incoming_of(work, read, state, options), reading_of(options, read)
        types = incoming.values | {"batch": incoming.batch_type}
        seen = work.table("streaming/intake.seen", incoming=incoming)
        forgotten = forgotten_of(incoming, seen, options.forget)
        misfit = misfit_of(work, state, reading, types)
        stored, old, overlap = None, None, Overlap()
        if state.settings:
            overlap = find_overlap(incoming, state.rows(LINES), seen, forgotten, misfit, options)
            if misfit:
                work.notes.append(f"Every batch was read again, since {misfit.cause}.")
            else:
                stored, old = state.rows(LINES), incoming.known
        batches = subquery(
            "streaming/plan.batches", seen=seen, old=old, forgotten=forgotten, overlap=overlap
        )
        order = batch_order(incoming.names, batches, options.last) if options.last else None
        plan = work.table("streaming/plan.judge", batches=batches, order=order, last=options.last)
        taken = work.table("streaming/intake.taken", plan=plan, incoming=incoming)
    work.release(*read.scratch)
    if overlap.merged:
        segments = [f"carried_{place + 1}" for place in range(len(options.by or ()))]
        taken = work.table(
            "streaming/intake.merged",
            plan=plan,
            segments=segments,
            stored=stored,
            taken=taken,
            incoming=incoming,
        )
    plan = work.table("streaming/window.sized", plan=plan, taken=taken)
    flagged = work.run("streaming/window.sizes", plan=plan)
    sizes = defaultdict(Size, {flag: Size(*size) for flag, *size in flagged})
    if at_risk := sizes["is_refused"].batches:
        raise refusal(at_risk, options)
    _remark(work, sizes, order)
    if without_batch := read.count - work.value("inputs/baskets.line_count", items=seen):
        read.reading.skipped["with no batch"] = without_batch
    return Window(plan, sizes, stored, taken, types, read, reading)


def _remark(work: Workspace, sizes: dict[str, Size], order: Order | None) -> None:
    moves = listing(f"{len(sizes[flag].batches):,} {word}" for flag, word in _TALLIED.items())
    work.notes.append(f"Batches: {len(sizes['is_counted'].batches):,} in the result; {moves}.")
    for flag, warning in _WARNINGS.items():
        if batches := sizes[flag].batches:
            work.notes.append(f"{warning}: {listing(batches, NAMED)}.")
    if order and order.ahead:
        ahead, before = order.latest_first[: order.ahead], order.latest_first[order.ahead]
        work.notes.append(
            f"These batches come long after {before}, and take places among the `last`: "
            f"{listing(ahead, NAMED)}. If one is a mistake, correct the source and `forget` it. "
            "The batches that they push out stay stored meanwhile."
        )
