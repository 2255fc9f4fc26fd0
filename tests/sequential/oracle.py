"""Sequences by brute force, straight from the definitions. It imports nothing from sqlmine.

An object is a set of (time, item) pairs, and a pattern a tuple of sorted tuples of items.
"""

import math
import statistics
from fractions import Fraction
from itertools import pairwise, permutations, product

from tests.oracle import top_floor


def size(pattern):
    return sum(map(len, pattern))


def occurrences(
    events, pattern, window=0, min_gap=0, max_gap=None, max_span=None, contiguous=False
):
    """Each as a tuple of elements, which are tuples of times; in lexicographic order."""
    times = sorted({time for time, _ in events})

    def fits(occurrence):
        return (
            all(max(element) - min(element) <= window for element in occurrence)
            and (max_span is None or max(occurrence[-1]) - min(occurrence[0]) <= max_span)
            and all(
                min(then) > max(first)
                and min(then) - max(first) >= min_gap
                and (max_gap is None or max(then) - min(first) <= max_gap)
                and (not contiguous or times.index(then[0]) == times.index(first[0]) + 1)
                for first, then in pairwise(occurrence)
            )
        )

    found = [()]
    for element in pattern:
        choices = list(product(*([t for t in times if (t, item) in events] for item in element)))
        found = [
            (*start, choice) for start in found for choice in choices if fits((*start, choice))
        ]
    return found


def window_starts(events, max_span, step):
    times = [time for time, _ in events]
    return range(min(times) - max_span, max(times) + 1, step) if times else []


def count_in(events, pattern, counting, starts, limits):
    found = occurrences(events, pattern, **limits)
    intervals = {(min(each[0]), max(each[-1])) for each in found}
    if counting == "cobj":
        return int(bool(found))
    if counting == "cwin":
        span = limits["max_span"]
        return sum(any(s <= low and high <= s + span for low, high in intervals) for s in starts)
    if counting == "cminwin":
        return sum(
            not any(low <= a and b <= high for a, b in intervals - {(low, high)})
            for low, high in intervals
        )
    if counting == "cdist_o":
        return len(found)
    used, taken = set(), 0
    for occurrence in found:
        own = set(zip(sum(occurrence, ()), sum(pattern, ()), strict=True))
        if not own & used:
            used, taken = used | own, taken + 1
    return taken


def shorter(pattern, contiguous):
    """The patterns of one item fewer."""
    for place, element in enumerate(pattern):
        if not contiguous or len(element) > 1 or place in (0, len(pattern) - 1):
            for item in element:
                rest = tuple(other for other in element if other != item)
                yield pattern[:place] + ((rest,) if rest else ()) + pattern[place + 1 :]


def within(pattern, contiguous):
    """Every proper subsequence."""
    found, frontier = set(), {pattern}
    while frontier := {each for longer in frontier for each in shorter(longer, contiguous) if each}:
        found |= frontier
    return found


def total(objects, counting="cobj", max_span=None, step=1, **_):
    if counting == "cobj":
        return len(objects)
    if counting in ("cwin", "cminwin"):
        return sum(len(window_starts(events, max_span, step)) for events in objects)
    return sum(len({time for time, _ in events}) for events in objects)


def frequent(objects, min_count, counting="cobj", step=1, max_size=None, exclude=(), **limits):
    """Every frequent pattern, with its count."""
    starts = [
        window_starts(events, limits["max_span"], step) if counting == "cwin" else None
        for events in objects
    ]
    objects = [{event for event in events if event[1] not in exclude} for events in objects]
    items = sorted({item for events in objects for _, item in events})
    found, level = {}, [()]
    while level and (max_size is None or size(level[0]) < max_size):
        longer = [(*pattern, (item,)) for pattern in level for item in items]
        longer += [(*p[:-1], (*p[-1], i)) for p in level for i in items if p and i > p[-1][-1]]
        level = []
        for pattern in longer:
            number = sum(
                count_in(events, pattern, counting, own, limits)
                for events, own in zip(objects, starts, strict=True)
            )
            # For cobj and cwin, the pattern's own count is to be enough.
            parts = [] if counting in ("cobj", "cwin") else filter(None, shorter(pattern, True))
            if number >= min_count and all(part in found for part in parts):
                found[pattern] = number
                level.append(pattern)
    return found


def sequences(
    objects,
    min_count=None,
    min_support=None,
    top=None,
    keep="all",
    min_size=1,
    max_size=None,
    include=None,
    **how,
):
    """The patterns that a run writes, with their counts, and its threshold."""
    contiguous = how.get("max_gap") is not None or how.get("contiguous", False)

    def kept(threshold):
        found = frequent(objects, threshold, max_size=max_size if keep == "all" else None, **how)
        beaten = {
            part
            for pattern, number in found.items()
            if keep != "all"
            for part in within(pattern, contiguous)
            if keep == "maximal" or found[part] == number
        }
        return {
            pattern: number
            for pattern, number in found.items()
            if pattern not in beaten
            and min_size <= size(pattern) <= (max_size or math.inf)
            and (not include or set(include) & set(sum(pattern, ())))
        }

    if min_support:
        min_count = max(1, math.ceil(Fraction(str(min_support)) * total(objects, **how)))
    if min_count:
        return kept(min_count), min_count
    threshold = top_floor(len(objects))
    while sum(size(pattern) > 1 for pattern in kept(threshold)) > top:
        threshold += 1
    return kept(threshold), threshold


def rules(objects, patterns, min_confidence, **limits):
    """By antecedent and consequent: count, support, confidence and lift."""

    def holders(pattern):
        return sum(bool(occurrences(events, pattern, **limits)) for events in objects)

    limited = limits.get("min_gap") or limits.get("contiguous")
    limited = limited or any(limits.get(each) is not None for each in ("max_gap", "max_span"))
    found = {}
    for pattern in patterns:
        confidence = Fraction(holders(pattern), holders(pattern[:-1]))
        if len(pattern) > 1 and confidence >= Fraction(str(min_confidence)):
            found[pattern[:-1], pattern[-1]] = {
                "count": holders(pattern),
                "support": Fraction(holders(pattern), len(objects)),
                "confidence": confidence,
                "lift": None if limited else confidence * len(objects) / holders(pattern[-1:]),
            }
    return found


def gaps(visits, antecedent, consequent, **limits):
    """For each occasion, the time to the first consequent that follows it, or None.

    `visits` holds an object's items by time.
    """
    found = []
    for time, items in visits.items():
        if set(antecedent) <= items:
            events = {(t, "then") for t, held in visits.items() if set(consequent) <= held}
            events |= {(time, "first")} | {(t, "other") for t in visits}
            followers = occurrences(events, (("first",), ("then",)), **limits)
            found.append(min((then - time for _, (then,) in followers), default=None))
    return found


def baseline(objects, antecedent, consequent, **limits):
    """A rule's columns from `occasions` on, by dealing each object's elements in every order."""
    seen, excesses, chances = [], [], []
    for events in objects:
        times = sorted({time for time, _ in events})
        visits = {time: {item for t, item in events if t == time} for time in times}
        own = gaps(visits, antecedent, consequent, **limits)
        # An element matters only by the sides that it holds, so many orders are alike.
        kinds = [(set(antecedent) <= held, set(consequent) <= held) for held in visits.values()]
        outcomes = {}
        for order in set(permutations(kinds)):
            dealt = {t: set("a" * a + "b" * b) for t, (a, b) in zip(times, order, strict=True)}
            occasions = [kind for kind in order if kind[0]]
            for kind, gap in zip(occasions, gaps(dealt, "a", "b", **limits), strict=True):
                outcomes.setdefault(kind, []).append(gap is not None)
        own_chances = [Fraction(sum(outcomes[k]), len(outcomes[k])) for k in kinds if k[0]]
        excesses.append(len(own) - own.count(None) - sum(own_chances))
        seen += own
        chances += own_chances
    followed = [gap for gap in seen if gap is not None]
    spread = max(sum(excess**2 for excess in excesses), sum(p * (1 - p) for p in chances))
    return {
        "occasions": len(seen),
        "followed": len(followed),
        "baseline_count": sum(chances),
        "adjusted_lift": len(followed) / sum(chances) if sum(chances) else None,
        "baseline_p_value": math.erfc(sum(excesses) / math.sqrt(2 * spread)) / 2 if spread else 1,
        "median_gap": statistics.median(followed) if followed else None,
    }
