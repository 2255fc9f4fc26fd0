"""The short cut: from the last run's tally to this one's, reading little but the changed lines."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns, counted
from sqlmine.frequent.fptree.chunk import Chunk
from sqlmine.frequent.fptree.layout import unbounded
from sqlmine.options.stream import StreamOptions
from sqlmine.plan import Plan, lines_that_fit
from sqlmine.streaming.intake import Window
from sqlmine.streaming.state import State
from sqlmine.streaming.tally import INCREMENTAL, SETS, SLOTS, Tally, size_limit, threshold_of

_MOST_CHANGED = 0.25  # Of the lines. Past that, mining them all is hardly dearer.


def update(work: Workspace, state: State, window: Window, options: StreamOptions) -> Tally | None:
    """None if all the lines must be mined."""
    settings, sizes = state.settings, window.sizes
    is_kept = window.stored and state.is_current([SLOTS, SETS])
    changed = sizes["is_recent"].lines + sizes["leaves"].lines
    is_small = changed <= _MOST_CHANGED * sizes["is_counted"].lines
    if settings and is_kept and is_small and settings.max_size == size_limit(options):
        work.observer.stage("Counting the new batches")
        with suppress(TooManyPatterns):
            return _updated(work, state, window, options, settings.bound or 0)
    return None


def _updated(
    work: Workspace, state: State, window: Window, options: StreamOptions, bound: int
) -> Tally | None:
    sizes, kept = window.sizes, work.arrow("engine/tables.select", relation=state.table(SETS))
    moved = {flag: window.lines(flag) for flag in ("enters", "leaves") if sizes[flag].lines}
    slots = work.table("streaming/tally.moved_slots", old=state.table(SLOTS), moved=moved)

    @contextmanager
    def chunk_of(flag: str, least: int = 0, within: Table | None = None) -> Iterator[Chunk]:
        """The flagged lines of the items that have at `least` so many, and are `within` sets."""
        line_count = sizes[flag].lines
        if within:
            line_count = work.value("streaming/tally.lines_of", sets=within, slots=slots)
        # A set takes about the room of a line.
        share = (line_count + len(kept)) / lines_that_fit(work.budget)
        if share > 1:
            raise TooManyPatterns("These lines do not fit in memory beside the kept sets.")
        with work.budget.lending(int(share * work.budget.spare)):
            values = {"lines": window.lines(flag), "slots": slots, "least": least, "within": within}
            table = work.arrow("streaming/tally.slot_lines", **values)
            yield Chunk(arrays.chunks(table), slots.row_count, work.budget.threads)

    # The kept sets gain their counts in the batches that enter, and lose those in the leavers.
    (counts,) = arrays.whole(kept.select(["count"]))
    for flag in moved:
        with chunk_of(flag) as chunk:
            counts += chunk.count(kept["slots"]) * (1 if flag == "enters" else -1)
    sets = work.store([arrays.frame(slots=kept["slots"], count=counts)])
    threshold = threshold_of(work, sets, options, sizes["is_counted"].baskets)
    if threshold <= bound:
        return None

    # Any other set must make up the rest in the recent batches. Those that do are counted in all.
    with chunk_of("is_recent", least=threshold) as chunk:
        bounds = unbounded(chunk.end, threshold - bound, size_limit(options))
        possible = work.register(chunk.mine(bounds, most=2 * len(kept) + 1000))
    unlisted = work.table("streaming/tally.unlisted", possible=possible, sets=sets)
    if unlisted.row_count:
        lists = work.arrow("engine/tables.select", relation=unlisted)["slots"]
        with chunk_of("is_counted", within=unlisted) as chunk:
            more = work.store([arrays.frame(slots=lists, count=chunk.count(lists))])
        sets = work.table("engine/tables.union", relations=[sets, more])
        threshold = threshold_of(work, sets, options, sizes["is_counted"].baskets)
    reason = (
        f"The kept counts of {counted(len(kept), 'set')} were brought up to date from "
        f"the changed batches, and {unlisted.row_count:,} more were counted in all of them."
    )
    return Tally(slots, sets, bound, size_limit(options), threshold, Plan(INCREMENTAL, reason))
