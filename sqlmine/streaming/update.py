"""The short cut: from the last run's tally to this one's, reading little but the changed lines."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlmine.engine import arrays
from sqlmine.engine.quoting import Name, Sql, Table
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


class _TooLarge(Exception):
    """These lines do not fit in memory."""


def update(work: Workspace, state: State, window: Window, options: StreamOptions) -> Tally | None:
    """None if all the lines must be mined."""
    settings, sizes = state.settings, window.sizes
    is_kept = window.stored and state.is_current([SLOTS, SETS])
    changed = sizes["is_recent"].lines + sizes["leaves"].lines
    is_small = changed <= _MOST_CHANGED * sizes["is_counted"].lines
    if settings and is_kept and is_small and settings.max_size == size_limit(options):
        work.observer.stage("Counting the new batches")
        with suppress(TooManyPatterns, _TooLarge):
            return _Update(work, state, window, options).tally(settings.bound or 0)
    return None


class _Update:
    def __init__(
        self, work: Workspace, state: State, window: Window, options: StreamOptions
    ) -> None:
        self.work, self.window, self.options = work, window, options
        self.kept = state.table(SETS)
        self.kept_count = work.count(self.kept)
        sizes = window.sizes
        self.moved = {
            flag: window.lines(flag) for flag in ("enters", "leaves") if sizes[flag].lines
        }
        self.slots = work.table(
            "streaming/tally.moved_slots", old=state.table(SLOTS), moved=self.moved
        )

    def tally(self, bound: int) -> Tally | None:
        work, options, basket_count = (
            self.work,
            self.options,
            self.window.sizes["is_counted"].baskets,
        )
        sets = self._recount()
        threshold = threshold_of(work, sets, options, basket_count)
        if threshold <= bound:
            return None
        unlisted = self._newly_possible(threshold, bound)
        if unlisted.row_count:
            sets = work.table("engine/tables.union", relations=[sets, self._count_in_all(unlisted)])
            threshold = threshold_of(work, sets, options, basket_count)
        reason = (
            f"The kept counts of {counted(self.kept_count, 'set')} were brought up to date from "
            f"the changed batches, and {unlisted.row_count:,} more were counted in all of them."
        )
        return Tally(
            self.slots, sets, bound, size_limit(options), threshold, Plan(INCREMENTAL, reason)
        )

    def _recount(self) -> Name:
        """The kept sets, with what the batches that enter add, less those that leave."""
        if not self.moved:
            return self.kept
        sets = self.work.arrow("engine/tables.select", relation=self.kept)
        (counts,) = arrays.whole(sets.select(["count"]))
        for flag, lines in self.moved.items():
            with self._chunk(lines, self.window.sizes[flag].lines) as chunk:
                counts += chunk.count(sets["slots"]) * (1 if flag == "enters" else -1)
        return self._store(sets["slots"], counts)

    def _newly_possible(self, threshold: int, bound: int) -> Table:
        """The other sets that the recent batches could have lifted to the threshold."""
        lines, line_count = self.window.lines("is_recent"), self.window.sizes["is_recent"].lines
        with self._chunk(lines, line_count, least=threshold) as chunk:
            bounds = unbounded(chunk.end, threshold - bound, size_limit(self.options))
            possible = self.work.register(chunk.mine(bounds, most=2 * self.kept_count + 1000))
        return self.work.table("streaming/tally.unlisted", possible=possible, sets=self.kept)

    def _count_in_all(self, sets: Table) -> Table:
        line_count = self.work.value("streaming/tally.lines_of", sets=sets, slots=self.slots)
        slots = self.work.arrow("engine/tables.select", relation=sets)["slots"]
        with self._chunk(self.window.lines("is_counted"), line_count, within=sets) as chunk:
            return self._store(slots, chunk.count(slots))

    def _store(self, slots: Any, counts: Any) -> Table:
        return self.work.store([arrays.frame(slots=slots, count=counts)])

    @contextmanager
    def _chunk(
        self, lines: Sql, line_count: int, *, least: int = 0, within: Table | None = None
    ) -> Iterator[Chunk]:
        """The lines of the items that have at `least` so many, and are `within` these sets."""
        work = self.work
        # A set takes about the room of a line.
        share = (line_count + self.kept_count) / lines_that_fit(work.budget)
        if share > 1:
            raise _TooLarge
        with work.budget.lending(int(share * work.budget.spare)):
            values = {"lines": lines, "slots": self.slots, "least": least, "within": within}
            table = work.arrow("streaming/tally.slot_lines", **values)
            yield Chunk(arrays.chunks(table), self.slots.row_count, work.budget.threads)
