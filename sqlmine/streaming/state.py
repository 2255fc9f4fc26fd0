"""What a stream keeps in the warehouse between runs. sql/streaming/state.toml describes it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlmine.catalog import marks
from sqlmine.catalog.destination import Destination
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import declarations, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, WarehouseError

FORMAT_VERSION = 2
SETTINGS, BATCHES, LINES = "stream", "stream_batches", "stream_lines"
RESTART = "give `restart` to forget every batch and start again from the source"


@dataclass(frozen=True)
class StreamSettings:
    """The one row of NAME_stream."""

    reading: dict[str, str]
    question: str
    bound: int | None = None
    max_size: int | None = None


@dataclass(frozen=True)
class State:
    destination: Destination  # With its tables as the run began.
    settings: StreamSettings | None  # None if there is nothing to go on from.
    version: int = FORMAT_VERSION  # That of the stored tables. Saving brings them up to date.

    def is_current(self, kinds: Iterable[str]) -> bool:
        """Whether these tables are all there, as the stream's last run wrote them."""
        writers = {self.destination.writer(kind) for kind in (SETTINGS, *kinds)}
        return len(writers) == 1

    def table(self, kind: str) -> Name:
        return self.destination.table(kind)

    def rows(self, kind: str) -> Name | Sql:
        """The stored batches or lines, in today's format."""
        if self.version == FORMAT_VERSION:
            return self.table(kind)
        return subquery("streaming/state.upgraded", table=self.table(kind), is_lines=kind == LINES)


def load(work: Workspace, destination: Destination, *, restart: bool) -> State:
    """The state that earlier runs left, checked to be whole. `restart` ignores it."""
    destination = destination.refreshed(work)
    destination.check_free(declarations("streaming/state"))
    state = State(destination, None)
    settings, batches, lines = map(destination.table, (SETTINGS, BATCHES, LINES))
    if restart or not any(destination.writer(kind) for kind in (SETTINGS, BATCHES, LINES)):
        return state
    if destination.writer(SETTINGS):
        row = work.value("streaming/state.settings", settings=settings)
        if row["format_version"] > FORMAT_VERSION:
            raise WarehouseError(
                f"A newer sqlmine wrote this stream, in format {row['format_version']}; this one "
                f"knows format {FORMAT_VERSION}. Upgrade sqlmine."
            )
        if state.is_current([BATCHES, LINES]) and work.value(
            "streaming/state.is_whole", batches=batches, lines=lines
        ):
            found = (json.loads(row["reading"]), row["question"], row["bound"], row["max_size"])
            return State(destination, StreamSettings(*found), row["format_version"])
    raise InputError(
        f"{settings.parts[-1]}, {batches.parts[-1]} and {lines.parts[-1]} do not agree: one has "
        f"been dropped or edited. Restore them from a backup, or {RESTART}."
    )


def save(
    work: Workspace,
    state: State,
    run_id: str,
    settings: StreamSettings,
    tables: Mapping[str, Name | Sql],
    plan: Name | None,
) -> None:
    """Replace the state with these tables, inside the transaction that publishes the results.

    Given a `plan`, the stored lines that it does not drop stay, and the new ones join them.
    """
    destination, declared = state.destination.refreshed(work), declarations("streaming/state")
    destination.check_free(declared)
    if destination.writer(LINES) != state.destination.writer(LINES):
        raise WarehouseError(
            f'Another run changed the stream "{destination.prefix}" meanwhile, so this one wrote '
            "nothing. Run it again."
        )
    row = vars(settings) | {"reading": json.dumps(settings.reading), "version": FORMAT_VERSION}
    tables = {SETTINGS: subquery("streaming/state.new_settings", **row), **tables}
    mark = destination.mark(run_id)
    for kind, entry in declared.items():
        table = destination.table(kind)
        if kind not in tables:
            if destination.writer(kind):
                work.run("catalog/objects.drop", table=table)
            continue
        rows, comments = tables[kind], entry["columns"]
        if kind == LINES:
            comments = {c: comments.get(c, comments["carried_1"]) for c in work.columns(rows)}
        if kind == LINES and plan:
            old, new = work.columns(table), work.columns(rows)
            if new.items() - old.items():
                work.run("streaming/state.widen", table=table, old=old, new=new)
            marks.stamp(work, table, comments, entry["comment"], str(mark))
            work.run("streaming/state.renew", table=table, plan=plan, lines=rows)
        else:
            marks.create(work, table, rows, comments, entry["comment"], mark)
