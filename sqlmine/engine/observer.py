"""What a run tells whoever is watching it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    """The work on patterns of one size. A miner that forms no candidates leaves those None."""

    size: int
    frequent: int
    candidates: int | None = None
    pruned: int | None = None
    seconds: float | None = None
    passes: float | None = None  # Over the baskets, so far, by a miner that reads them in chunks.


class Observer:
    """Ignores everything. The command's progress display overrides these."""

    def stage(self, doing: str) -> None:
        """A new stage begins."""

    def level(self, level: Level) -> None:
        """A level is finished."""

    def levels(self, levels: list[Level]) -> list[Level]:
        """For a miner that finishes all its levels at once. Returns them."""
        for level in levels:
            self.level(level)
        return levels

    def statement(self, sql: str) -> None:
        """A statement is about to run."""
