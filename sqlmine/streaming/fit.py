"""Whether the stored lines, and the published tables, still fit the options and the source."""

import hashlib
import re
from typing import NamedTuple

from sqlmine.engine.parsing import tokens_of
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import listing
from sqlmine.inputs.lines import Lines
from sqlmine.inputs.source import open_look_up
from sqlmine.inputs.table import WHOLE_NUMBERS
from sqlmine.options.source import SourceOptions
from sqlmine.options.stream import StreamOptions
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.streaming.state import LINES, State

# The options that the stored lines depend on. Those that only decode a file may differ by file.
_READING = "batch basket item label quantity separator missing"
# These never change the tables' rows, or change them only through the lines.
_IDLE = {"algorithm", "candidates", "chunks", "delivery", "forget", "restart"}
_TIMES = {"DATE", "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"}


class Misfit(NamedTuple):
    cause: str
    options: list[str]  # Those that have changed.


def digest(value: object) -> str:
    """A hash that shows whether a setting has changed. Its text might hold a password."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def question_of(work: Workspace, options: StreamOptions) -> str:
    """A digest of the options that shape the tables, and of the rows of any look-up source."""
    idle = _IDLE.union(WarehouseOptions.declared(), SourceOptions.declared())
    values = {name: getattr(options, name) for name in options.declared() if name not in idle}
    for name in ("labels", "taxonomy"):
        if values[name] is not None:
            source = open_look_up(work, values[name], options)
            with work.blame(f"Cannot read {source.title}."):
                fingerprint = work.row("streaming/state.look_up_fingerprint", source=source)
            values[name] = (source.types, fingerprint)
    return digest(sorted(each for each in values.items() if each[1] is not None))


def reading_of(options: StreamOptions, read: Lines) -> dict[str, str]:
    """A digest of each option that decided how the source's rows became these lines."""
    names = [*_READING.split(), *(option for option, _, _ in options.carried())]
    given = {option: getattr(options, option) for option in names}
    given |= {"where": options.where and _words(options.where), "shape": read.reading.shape}
    return {
        option: digest(value) for option, value in (given | read.reading.resolved).items() if value
    }


def _words(condition: str) -> list[str]:
    """A condition's tokens, so that spacing, comments and case outside quotes are no change."""
    texts = (condition[each.start : each.end + 1] for each in tokens_of(condition, "`where`"))
    return [text if re.search("['\"$]", text) else " ".join(text.lower().split()) for text in texts]


def stored_types(work: Workspace, state: State) -> dict[str, str]:
    types = work.columns(state.table(LINES))
    return {each: kind for each, kind in types.items() if not each.startswith("basket")}


def wider_types(stored: dict[str, str], incoming: dict[str, str]) -> dict[str, str]:
    """For the columns whose type has changed, one that holds the values of both, if any does."""
    wider = {}
    for column in stored.keys() & incoming.keys():
        both = {stored[column], incoming[column]}
        if len(both) > 1 and both <= set(WHOLE_NUMBERS):
            wider[column] = "BIGINT"
        elif len(both) > 1 and both <= _TIMES and column == "batch":
            wider[column] = "TIMESTAMP"
    return wider


def misfit_of(
    work: Workspace, state: State, reading: dict[str, str], types: dict[str, str]
) -> Misfit | None:
    """Why the stored lines cannot serve, if so."""
    if not state.settings:
        return None
    old = state.settings.reading
    if changed := [each for each in reading | old if reading.get(each) != old.get(each)]:
        return Misfit(listing(f"`{each}`" for each in changed) + " changed", changed)
    stored = stored_types(work, state)
    for column, kind in (stored | wider_types(stored, types)).items():
        if types[column] != kind:
            subject = f"`{column}`" if column in ("batch", "item") else "a stored column"
            return Misfit(f"the type of {subject} changed from {kind} to {types[column]}", [])
    return None
