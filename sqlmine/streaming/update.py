"""The short cut: from the last run's tally to this one's, reading little but the changed lines."""

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns, counted
from sqlmine.frequent.fpgrowth.chunk import Chunk
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.intake import Window
from sqlmine.streaming.state import State
from sqlmine.streaming.tally import SETS, SLOTS, Tally, size_limit, threshold_of

_MOST_CHANGED = 0.25  # Of the lines. Past that, mining them all is hardly dearer.
_BYTES_PER_LINE = 44


def update(work: Workspace, state: State, window: Window, options: StreamOptions) -> Tally | None:
    """None if all the lines must be mined."""
    settings, sizes, max_size = state.settings, window.sizes, size_limit(options)
    if not (settings and window.stored and state.is_current([SLOTS, SETS])):
        return None
    changed = sizes["is_recent"].lines + sizes["leaves"].lines
    is_small = changed <= min(_MOST_CHANGED * sizes["is_counted"].lines, _room(work))
    if settings.bound is None or settings.max_size != max_size or not is_small:
        return None
    work.observer.stage("Counting the new batches")
    moved = {flag: window.lines(flag) for flag in ("enters", "leaves") if sizes[flag].lines}
    slots = work.table("streaming/slots", old=state.table(SLOTS), moved=moved)
    listed = work.arrow("engine/select", relation=state.table(SETS))
    counts = listed["count"].to_numpy().copy()
    for flag, lines in moved.items():
        found = _chunk(work, lines, slots).count(listed["slots"])
        counts += found if flag == "enters" else -found
    sets = work.store([arrays.frame(slots=listed["slots"], count=arrays.to_arrow(counts))])

    basket_count = sizes["is_counted"].baskets
    threshold = threshold_of(work, sets, options, basket_count)
    if threshold <= settings.bound:
        return None
    recent = _chunk(work, window.lines("is_recent"), slots, least=threshold)
    try:
        possible = recent.mine(threshold - settings.bound, max_size, 2 * sets.row_count + 1000)
    except TooManyPatterns:
        return None
    unlisted = work.table("streaming/unlisted", possible=work.register(possible), sets=sets)
    if unlisted.row_count:
        if work.value("streaming/lines_of", sets=unlisted, slots=slots) > _room(work):
            return None
        more = work.arrow("engine/select", relation=unlisted)["slots"]
        found = _chunk(work, window.lines("is_counted"), slots, within=unlisted).count(more)
        frame = work.register(arrays.frame(slots=more, count=arrays.to_arrow(found)))
        sets = work.table("streaming/both", first=sets, second=frame)
        threshold = threshold_of(work, sets, options, basket_count)
    reason = (
        f"The kept counts of {counted(len(listed), 'set')} were brought up to date from the "
        f"changed batches, and {unlisted.row_count:,} more were counted in all of them."
    )
    return Tally(slots, sets, settings.bound, max_size, threshold, "incremental", reason)


def _room(work: Workspace) -> int:
    """The lines that fit in memory."""
    return work.spare // _BYTES_PER_LINE


def _chunk(
    work: Workspace, lines: Sql, slots: Table, *, least: int = 0, within: Table | None = None
) -> Chunk:
    """Only the items with at `least` so many lines, and `within` these sets."""
    table = work.arrow("streaming/slot_lines", lines=lines, slots=slots, least=least, within=within)
    return Chunk(arrays.chunks(table), slots.row_count, work.threads)
