"""Whether a run asks what the last one did, so that unchanged batches need no new tables."""

from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.source import open_look_up
from sqlmine.options.source import SourceOptions
from sqlmine.options.stream import StreamOptions
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.streaming.state import digest

_LOOK_UPS = ("labels", "taxonomy")
# These never change the rows, or change them only through the lines.
_IDLE = {
    *WarehouseOptions.declared(),
    *SourceOptions.declared(),
    "algorithm",
    "candidates",
    "chunks",
    "delivery",
    "forget",
    "restart",
}


def question_of(work: Workspace, options: StreamOptions) -> str:
    """A digest of the options that shape the tables, and of the rows of any look-up source."""
    values = {name: getattr(options, name) for name in options.declared() if name not in _IDLE}
    for name in _LOOK_UPS:
        if values[name] is not None:
            source = open_look_up(work, values[name], options)
            with work.blame(f"Cannot read {source.title}."):
                values[name] = (
                    source.types,
                    work.row("streaming/state.look_up_fingerprint", source=source),
                )
    return digest(sorted(each for each in values.items() if each[1] is not None))
