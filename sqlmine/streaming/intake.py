"""From the source and the state to the window: the batches that count, and their lines."""

from dataclasses import dataclass, replace

from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.lines import Lines, read_lines
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.order import batch_order
from sqlmine.streaming.state import BATCHES, LINES, RESTART, State, digest

# The options that the stored lines depend on. Those that only decode a file may differ by file.
_READING = "batch basket item label where quantity separator missing by value customer"
NAMED = 5


@dataclass(frozen=True)
class Size:
    batches: int
    baskets: int
    lines: int


@dataclass(frozen=True)
class Window:
    plan: Table  # A row per batch, with a flag for each thing that befalls it: streaming/plan.sql.
    sizes: dict[str, Size]  # Of the batches with each flag.
    stored: Name | None  # The lines of earlier runs, unless there are none that fit.
    taken: Table  # The lines of the batches that are new or changed.
    types: dict[str, str]  # Of those lines' columns.
    read: Lines  # The source's.
    reading: dict[str, str]

    def lines(self, flag: str) -> Sql:
        """The lines of the batches with this flag, with their baskets numbered from 0."""
        values = {"plan": self.plan, "stored": self.stored, "taken": self.taken}
        return subquery("streaming/lines", flag=name(flag), is_old=flag == "leaves", **values)

    @property
    def has_moved(self) -> bool:
        return any(self.sizes[flag].batches for flag in ("enters", "leaves", "is_dropped"))

    def flagged(self, flag: str) -> Sql:
        return subquery("streaming/flagged", batches=self.plan, flag=flag)

    def as_read(self) -> Lines:
        """The lines that count, as if a source had held just those."""
        size = self.sizes["is_counted"]
        lines = replace(
            self.read,
            key_columns=[("basket", "INTEGER")],
            carried_columns=[
                (column, self.types[f"carried_{place}"])
                for place, (column, _) in enumerate(self.read.carried_columns[:-1], 1)
            ],
            item_type=self.types["item"],
            key_range=[0, size.baskets],
            count=size.lines,
            rows_read=size.lines,
            skipped={},
            scratch=(),
        )
        lines.relation = subquery("streaming/as_read", lines=self.lines("is_counted"))
        return lines


def take_in(work: Workspace, source: object, options: StreamOptions, state: State) -> Window:
    """Nothing is written here but scratch tables."""
    work.observer.stage("Looking for new and changed batches")
    with work.transaction():  # One snapshot, so that the lines match their fingerprints.
        carry = [*options.carried(), ("batch", str(options.batch), False)]
        read = read_lines(work, source, options, carry, hasty=False)
        column = name(read.carried_columns[-1][0])
        given = {option: getattr(options, option) for option in _READING.split()}
        given |= {"shape": read.shape, **read.resolved}
        reading = {option: digest(value) for option, value in given.items() if value}
        incoming = subquery(
            "streaming/incoming",
            lines=read.relation,
            types=work.columns(read.relation),
            batch=f"carried_{len(carry)}",
        )
        types = work.columns(incoming)
        keys = [name(each) for each in types if each.startswith("key_")]
        kept = {each: kind for each, kind in types.items() if name(each) not in keys}
        if state.settings and not read.count:  # An empty frame's types mean nothing.
            incoming, keys = (
                subquery("streaming/no_lines", lines=state.table(LINES)),
                [name("basket")],
            )
            kept = _stored_types(work, state)
        values = {"incoming": incoming, "keys": keys, "columns": list(map(name, kept))}
        by_row = read.shape != "lines" and not options.basket
        seen = work.table("streaming/seen", by_row=by_row, **values)
        misfit = _misfit(work, state, reading, kept)
        old = _old_batches(work, state, read, column, seen, misfit)
        batches = subquery("streaming/batches", seen=seen, old=old)
        named = subquery("streaming/named", batches=batches, column=column)
        order = options.last and batch_order(work, read.source, column, named)
        plan = work.table("streaming/plan", batches=named, order=order, last=options.last)
        taken = work.table("streaming/taken", plan=plan, **values)
    work.release(*read.scratch)
    plan = work.table("streaming/sized", plan=plan, taken=taken)
    sizes = {flag: Size(*size) for flag, *size in work.run("streaming/sizes", plan=plan)}
    if without_batch := read.count - work.value("streaming/line_total", rows=seen):
        read.skipped["with no batch"] = without_batch
    stored = state.table(LINES) if state.settings and not misfit else None
    return Window(plan, sizes, stored, taken, kept, read, reading)


def _stored_types(work: Workspace, state: State) -> dict[str, str]:
    return {
        each: kind for each, kind in work.columns(state.table(LINES)).items() if each != "basket"
    }


def _misfit(
    work: Workspace, state: State, reading: dict[str, str], types: dict[str, str]
) -> str | None:
    """Why the stored lines cannot serve, if so."""
    if not state.settings:
        return None
    old = state.settings.reading
    if changed := [f"`{each}`" for each in reading | old if reading.get(each) != old.get(each)]:
        return f"{listing(changed)} changed"
    for column, kind in _stored_types(work, state).items():
        if types[column] != kind:
            subject = f"`{column}`" if column in ("batch", "item") else "`by` or `customer`"
            return f"the type of {subject} changed from {kind} to {types[column]}"
    return None


def _old_batches(
    work: Workspace, state: State, read: Lines, column: Name, seen: Table, misfit: str | None
) -> Sql | None:
    """The batches to go on from. Lines that do not fit go only if the source has them all."""
    if not state.settings:
        return None
    batches, unseen = state.table(BATCHES), None
    if misfit or read.skipped:
        unseen = work.table("streaming/unseen", batches=batches, source=seen, column=name("batch"))
    gone = unseen
    if unseen and unseen.row_count:  # The source may have them, with no row that counts.
        with work.blame(f"Cannot read {read.source.title}."):
            gone = work.table(
                "streaming/unseen", batches=unseen, source=read.source.relation, column=column
            )
    if not misfit:
        return subquery("streaming/old", batches=batches, unseen=unseen, gone=gone)
    if gone and gone.row_count:
        names = [batch for (batch,) in work.run("streaming/names", batches=gone)]
        raise InputError(
            f"The stream's stored lines no longer fit, since {misfit}, and the source lacks these "
            f"batches to read them again: {listing(names, NAMED)}. Go back to what sqlmine_runs "
            f"shows for the last run, or bring those batches back, or {RESTART}."
        )
    work.notes.append(f"Every batch was read again, since {misfit}.")
    return None
