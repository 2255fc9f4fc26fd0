"""`top`: finding, for each segment, the lowest threshold that leaves at most so many patterns.

A miner keeps a `TopK`, which raises the thresholds as patterns are found. Where `top` counts only
some of what a miner finds, `search` runs the miner as often as it takes.

Segments are numbered from 1, and lists of thresholds are in that order.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlmine.errors import InputError

T = TypeVar("T")
# Rows of a segment, a count, and the number of that segment's patterns that have that count.
Histogram = Iterable[tuple[int, int, float]]

_LEAST_WIDTH = 20_000  # Patterns. Small data is then mined down to its floor in one trial.
_WIDER, _LOWER = 5, 0.7


class TopK:
    """The top-k collector. Without `top`, the thresholds stay at their floors."""

    def __init__(self, floors: Sequence[int], top: int | None) -> None:
        self.top = top
        self.min_counts = list(floors)
        self._numbers: defaultdict[int, Counter[int]] = defaultdict(Counter)  # Segment, count.

    @property
    def total(self) -> int:
        """The patterns that it holds."""
        return sum(numbers.total() for numbers in self._numbers.values())

    def add(self, histogram: Histogram, *, keep: bool = True) -> bool:
        """Take in more patterns, and say whether a threshold rose.

        Without `keep` they are evidence only, as for patterns that will be added again later.
        """
        if not self.top:
            return False
        held: dict[int, Counter[int]] = {}
        for segment, count, number in histogram:
            if count >= self.min_counts[segment - 1]:
                if segment not in held:
                    held[segment] = self._numbers[segment] if keep else +self._numbers[segment]
                held[segment][count] += int(number)
        return sum(self._cut(segment, numbers, self.top) for segment, numbers in held.items()) > 0

    def _cut(self, segment: int, numbers: Counter[int], top: int) -> bool:
        """Drop the lowest counts until `top` patterns are left. Ties go together."""
        total = numbers.total()
        if total <= top:
            return False
        for count in sorted(numbers):
            total -= numbers.pop(count)
            self._numbers[segment].pop(count, None)
            if total <= top:
                self.min_counts[segment - 1] = count + 1
                break
        return True


@dataclass(frozen=True)
class Trial(Generic[T]):
    found: T  # Every pattern that reaches `min_counts`.
    min_counts: list[int]
    histogram: Histogram  # Of those that count towards `top`.


def search(
    mine: Callable[[list[int], int], Trial[T]],
    floors: Sequence[int],
    top: int,
    limit: int,
    guess: Sequence[int] | None = None,
    *,
    is_monotone: bool = True,
) -> tuple[T, list[int]]:
    """The last trial's patterns, and the thresholds for `top`, which are no lower than its own.

    `mine(min_counts, width)` starts at those thresholds, and raises them so as to hold at most
    `width` patterns of a segment. The first trial starts at `guess`, or else at the floors. A
    threshold that can be lowered only by holding about `limit` patterns is left where it is.

    Unless `is_monotone`, a lower threshold can leave fewer patterns, so the answer depends on the
    widths. Each segment then gets the widths that it would get alone, as far as `limit` allows.
    """
    lowest, start = list(floors), list(guess or floors)  # No answer is under `lowest`.
    alone = max(_WIDER * top, _LEAST_WIDTH)
    width = min(alone, max(limit // (2 * len(floors)), top))
    before: list[int] = []
    while True:
        trial = mine(list(start), width)
        raised = sum(map(operator.gt, trial.min_counts, start))
        if not is_monotone and raised and width < (fair := min(alone, limit // (2 * raised))):
            width = fair
            continue
        collector = TopK(trial.min_counts, top)
        collector.add(trial.histogram)
        answer = collector.min_counts
        for place, searched in enumerate(trial.min_counts):
            if answer[place] > searched:
                lowest[place] = start[place] = answer[place]
        unsettled = [place for place, low in enumerate(lowest) if answer[place] > low]
        cramped = [place for place in unsettled if trial.min_counts[place] > start[place]]
        widest = limit // (2 * max(len(cramped), 1))
        if width >= widest:
            for place in cramped:
                lowest[place] = start[place] = answer[place]
        if answer == lowest:
            return trial.found, answer
        for place in set(unsettled).difference(cramped):
            start[place] = max(lowest[place], int(start[place] * _LOWER))
        if cramped:  # Where more room changed nothing, very many patterns tie.
            is_tied = is_monotone and answer == before
            width = widest if is_tied else min(width * _WIDER, max(widest, width))
        before = answer


def all_tie(top: int, min_counts: Sequence[int], patterns: str, fix: str) -> InputError:
    """For thresholds that have risen past every pattern that `top` counts."""
    return InputError(
        f"More than {top:,} {patterns} tie at the highest count, {max(min_counts) - 1:,}, so no "
        f"threshold leaves any of them within `top`. Give a lower `max_size`, a higher `top`{fix}."
    )
