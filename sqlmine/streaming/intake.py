"""From the source and the state to the window: the batches that count, and their lines."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.lines import Lines, read_lines
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.fit import misfit_of, reading_of, stored_types, wider_types
from sqlmine.streaming.names import Names
from sqlmine.streaming.order import Order, batch_order
from sqlmine.streaming.state import BATCHES, LINES, RESTART, State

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
    order: Order | None  # Under `last`.

    def lines(self, flag: str) -> Sql:
        """The lines of the batches with this flag, with their baskets numbered from 0."""
        values = {"plan": self.plan, "stored": self.stored, "taken": self.taken}
        return subquery("streaming/lines", flag=name(flag), is_old=flag == "leaves", **values)

    @property
    def has_moved(self) -> bool:
        flags = ("enters", "leaves", "is_new", "is_dropped", "is_removed")
        return any(self.sizes[flag].batches for flag in flags)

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
        read = read_lines(work, source, options, carry, hasty=False, ranged=False)
        names = Names(work, read.source, name(read.carried_columns[-1][0]))
        reading = reading_of(options, read)
        incoming, known = _incoming(work, state, read)
        incoming = _respelled(names, incoming, known, options.forget or ())
        types = work.columns(incoming)
        keys = [name(each) for each in types if each.startswith("key_") or each == "basket"]
        kept = {each: kind for each, kind in types.items() if name(each) not in keys}
        values = {"incoming": incoming, "keys": keys, "columns": list(map(name, kept))}
        by_row = read.shape != "lines" and not options.basket
        seen = work.table("streaming/seen", by_row=by_row, **values)
        forgotten = _forgotten(names, options.forget, seen, known)
        misfit = misfit_of(work, state, reading, kept)
        old = known and _old_batches(names, read, known, seen, forgotten, misfit)
        batches = subquery("streaming/batches", seen=seen, old=old, forgotten=forgotten)
        order = batch_order(names, batches, options.last) if options.last else None
        plan = work.table("streaming/plan", batches=batches, order=order, last=options.last)
        taken = work.table("streaming/taken", plan=plan, **values)
    work.release(*read.scratch)
    plan = work.table("streaming/sized", plan=plan, taken=taken)
    sizes = {flag: Size(*size) for flag, *size in work.run("streaming/sizes", plan=plan)}
    if without_batch := read.count - work.value("frequent/line_total", rows=seen):
        read.skipped["with no batch"] = without_batch
    stored = state.table(LINES) if state.settings and not misfit else None
    return Window(plan, sizes, stored, taken, kept, read, reading, order)


def _incoming(work: Workspace, state: State, read: Lines) -> tuple[Sql, Name | Sql | None]:
    """The source's lines and any known batches, in types that hold both."""
    if state.settings and not read.count:  # An empty frame's types mean nothing.
        return subquery("streaming/no_lines", lines=state.table(LINES)), state.table(BATCHES)
    lines = subquery(
        "streaming/incoming",
        lines=read.relation,
        types=work.columns(read.relation),
        batch=f"carried_{len(read.carried_columns)}",
    )
    if not state.settings:
        return lines, None
    known: Name | Sql = state.table(BATCHES)
    if wider := wider_types(stored_types(work, state), work.columns(lines)):
        lines = subquery("streaming/widened", rows=lines, types=wider)
    if "batch" in wider:
        known = subquery("streaming/widened", rows=known, types={"batch": wider["batch"]})
    return lines, known


def _names_in(work: Workspace, batches: Name | Sql | None) -> list[str]:
    return [each for (each,) in work.run("streaming/names", batches=batches)] if batches else []


def _spellings(work: Workspace, rows: Name | Sql, column: Name, kind: str) -> list[str]:
    values = {"rows": rows, "column": column, "type": kind}
    return [each for (each,) in work.run("streaming/spellings", **values)]


def _respelled(names: Names, lines: Sql, known: Name | Sql | None, forget: Collection[str]) -> Sql:
    """The lines, each under the stream's name for its batch."""
    work = names.work
    if work.columns(lines)["batch"] != "VARCHAR":
        return lines
    # What is to be forgotten may be the very name that leaves the others in doubt.
    given, earlier = (
        [each for each in spelled if each not in forget]
        for spelled in (_spellings(work, lines, name("batch"), "VARCHAR"), _names_in(work, known))
    )
    changed = {k: v for k, v in names.respell(given, earlier, strict=True).items() if k != v}
    if not changed:
        return lines
    values = {"spellings": list(changed), "names": list(changed.values())}
    return subquery("streaming/respelled", lines=lines, **values)


def _forgotten(
    names: Names, forget: Collection[str] | None, seen: Table, known: Name | Sql | None
) -> list[str]:
    """The batches that `forget` names, however it spells them."""
    if not forget:
        return []
    every = {*_names_in(names.work, seen), *_names_in(names.work, known)}
    keys = names.meanings([*every, *forget]).keys
    present, unwanted = ({keys[each] for each in some} for some in (every, forget))
    if unknown := [each for each in forget if keys[each] not in present]:
        names.work.notes.append(
            f"`forget` names no batch of the stream: {listing(unknown, NAMED)}."
        )
    return [each for each in every if keys[each] in unwanted]


def _old_batches(
    names: Names,
    read: Lines,
    known: Name | Sql,
    seen: Table,
    forgotten: list[str],
    misfit: str | None,
) -> Sql | None:
    """The batches to go on from. Lines that do not fit go only if the source has them all."""
    work, unseen, in_source = names.work, [], set()
    if misfit or read.skipped:
        settled = {*_names_in(work, seen), *forgotten}
        held = work.run("streaming/held", batches=known)
        unseen = [each for (each,) in held if each not in settled]
    if unseen:  # The source may have them, with no row that counts.
        kind = work.columns(seen)["batch"]
        with work.blame(f"Cannot read {read.source.title}."):
            in_source = set(_spellings(work, read.source.relation, names.column, kind))
        if kind == "VARCHAR":
            in_source = set(names.respell(in_source, _names_in(work, known), strict=False).values())
    if not misfit:
        emptied = [each for each in unseen if each in in_source]
        return subquery("streaming/old", batches=known, emptied=emptied)
    if gone := [each for each in unseen if each not in in_source]:
        raise InputError(
            f"The stream's stored lines no longer fit, since {misfit}, and the source lacks these "
            f"batches to read them again: {listing(gone, NAMED)}. Go back to what sqlmine_runs "
            f"shows for the last run, or bring those batches back, or {RESTART}."
        )
    work.notes.append(f"Every batch was read again, since {misfit}.")
    return None
