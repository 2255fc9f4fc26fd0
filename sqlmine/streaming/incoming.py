"""The source's lines as a stream takes them: in the stored types, and under its batches' names."""

from dataclasses import dataclass

from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import listing
from sqlmine.inputs.lines import Lines
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.fit import stored_types, wider_types
from sqlmine.streaming.names import Names
from sqlmine.streaming.state import BATCHES, LINES, State

NAMED = 5  # The batches that a message lists.
Types = dict[str, str]  # By column.


@dataclass(frozen=True)
class Incoming:
    read: Lines
    names: Names
    lines: Sql  # `keys`, `values` and batch.
    keys: Types  # The columns that tell a batch's baskets apart.
    basket_keys: Types  # Those of them that `basket` names.
    values: Types  # item, label, carried_1 and so on.
    batch_type: str
    known: Name | Sql | None  # The batches of earlier runs.

    def every_row(self, options: StreamOptions) -> tuple[Sql, Types]:
        """The source's rows, even those that do not count, and their `basket_keys`."""
        source = self.read.source
        keys = [str(source.column(column, "basket")) for column in options.basket or ()]
        rows = subquery(
            "streaming/intake.every_row",
            source=source,
            keys=keys,
            batch=self.names.column,
            type=self.batch_type,
        )
        types = {f"key_{place}": source.types[key] for place, key in enumerate(keys, 1)}
        return _respelled(self.names, rows, self.known, (), strict=False), types


def incoming_of(work: Workspace, read: Lines, state: State, options: StreamOptions) -> Incoming:
    names = Names(work, read.source, name(read.reading.carried_columns[-1][0]))
    lines, known = _in_common_types(work, state, read)
    lines = _respelled(names, lines, known, options.forget or (), strict=True)
    values = work.columns(lines)
    batch_type = values.pop("batch")
    keys = {each: values.pop(each) for each in list(values) if each.startswith("key_")}
    basket_keys = dict(list(keys.items())[: len(options.basket or ())])
    return Incoming(read, names, lines, keys, basket_keys, values, batch_type, known)


def _names_in(work: Workspace, rows: Name | Sql | None) -> list[str]:
    return [each for (each,) in work.run("streaming/names.of_rows", rows=rows)] if rows else []


def forgotten_of(incoming: Incoming, seen: Name, forget: tuple[str, ...] | None) -> list[str]:
    """The batches that `forget` names, however it spells them."""
    if not forget:
        return []
    work = incoming.names.work
    every = {*_names_in(work, seen), *_names_in(work, incoming.known)}
    keys = incoming.names.meanings([*every, *forget]).keys
    present, unwanted = ({keys[each] for each in some} for some in (every, forget))
    if unknown := [each for each in forget if keys[each] not in present]:
        work.notes.append(f"`forget` names no batch of the stream: {listing(unknown, NAMED)}.")
    return [each for each in every if keys[each] in unwanted]


def _in_common_types(work: Workspace, state: State, read: Lines) -> tuple[Sql, Name | Sql | None]:
    """The source's lines and any known batches, in types that hold both."""
    if state.settings and not read.count:  # An empty frame's types mean nothing.
        return subquery("streaming/intake.no_lines", lines=state.rows(LINES)), state.rows(BATCHES)
    lines = subquery(
        "streaming/intake.incoming",
        lines=read.relation,
        types=work.columns(read.relation),
        batch=f"carried_{len(read.reading.carried_columns)}",
    )
    if not state.settings:
        return lines, None
    known = state.rows(BATCHES)
    if wider := wider_types(stored_types(work, state), work.columns(lines)):
        lines = subquery("streaming/intake.widened", rows=lines, types=wider)
    if "batch" in wider:
        known = subquery("streaming/intake.widened", rows=known, types={"batch": wider["batch"]})
    return lines, known


def _respelled(
    names: Names, rows: Sql, known: Name | Sql | None, forget: tuple[str, ...], *, strict: bool
) -> Sql:
    """The rows, each under the stream's name for its batch."""
    work = names.work
    if work.columns(rows)["batch"] != "VARCHAR":
        return rows
    # What is to be forgotten may be the very name that leaves the others in doubt.
    given, earlier = (
        [each for each in _names_in(work, some) if each not in forget] for some in (rows, known)
    )
    changed = {k: v for k, v in names.respell(given, earlier, strict=strict).items() if k != v}
    if not changed:
        return rows
    return subquery(
        "streaming/names.respelled",
        lines=rows,
        spellings=list(changed),
        names=list(changed.values()),
    )
