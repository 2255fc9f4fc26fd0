"""How wide the baskets are, and what they most often hold."""

from dataclasses import dataclass, field
from itertools import accumulate

from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Row, Workspace
from sqlmine.errors import counted, listing
from sqlmine.inputs.baskets import Baskets

_VERY_WIDE = 50  # Items.
MOST_COMMON = 5
_SAMPLED = 300_000  # Lines. Past five times as many, the mean width comes from a sample.


@dataclass(frozen=True)
class TalliedLines(Table):
    """Lines whose figures a stream keeps, so that a run need not scan them."""

    widths: list[Row] = field(compare=False)  # As inputs/widths.totals gives them.
    item_counts: Table | None  # rank, held: for the MOST_COMMON items at least.


def widest_basket(work: Workspace, baskets: Baskets) -> int:
    """The most items in one basket. Notes it if a few very wide baskets dominate the pairs."""
    numbers = {width: number for width, number, _ in _widths(work, baskets, _SAMPLED)}
    if not numbers:
        return 0
    enough = 0.99 * sum(numbers.values())
    within = zip(numbers, accumulate(numbers.values()), strict=True)
    usual = max(next(width for width, number in within if number >= enough), _VERY_WIDE)
    pairs = {width: number * width * (width - 1) for width, number in numbers.items()}
    wide = [width for width in numbers if width > usual]
    share = sum(pairs[width] for width in wide) / max(sum(pairs.values()), 1)
    if share > 1 / 3:
        work.notes.append(
            f"{counted(sum(numbers[width] for width in wide), 'basket')} of over {usual:,} items "
            f"(the widest has {max(wide):,}) hold {share:.0%} of all item pairs, and may carry "
            f"many rules. `max_width` {usual} leaves them out."
        )
    return int(max(numbers))


def note_overview(work: Workspace, baskets: Baskets, sample: int = _SAMPLED) -> None:
    """Note the baskets' widths, their density and their most common items."""
    widths = _widths(work, baskets, sample)
    if not widths:
        return
    filled, sampled = (sum(row[place] for row in widths) for place in (1, 2))
    place = 2 if sampled else 1
    mean = sum(row[0] * row[place] for row in widths) / (sampled or filled) * filled / baskets.count
    work.notes.append(
        f"Baskets hold {widths[0][0] if filled == baskets.count else 0:,} to "
        f"{counted(widths[-1][0], 'item')}, {'about ' * (sampled < filled)}{mean:,.1f} on average: "
        f"a density of {100 * mean / baskets.items.row_count:.3g}%."
    )
    rows = _most_common(work, baskets, MOST_COMMON)
    if (rival := rows[-1][2] or 0) > MOST_COMMON:  # Repeated lines may have ranked these too high.
        rows = _most_common(work, baskets, rival)
    common = ", ".join(f"{label} ({count / baskets.count:.1%})" for label, count, _ in rows)
    work.notes.append(f"Most common: {common}.")
    everywhere = [f'"{label}"' for label, count, _ in rows if count == baskets.count]
    if everywhere and baskets.count > 2:
        work.notes.append(
            f"{listing(everywhere)} {'is' if len(everywhere) == 1 else 'are'} in every basket. "
            "If that is no real item, `exclude` it."
        )


def _widths(work: Workspace, baskets: Baskets, sample: int) -> list[Row]:
    """Each width from the narrowest, with its baskets, and those of them that were sampled."""
    lines = baskets.lines
    if isinstance(lines, TalliedLines):
        return lines.widths
    if not baskets.widths:
        every = lines.row_count // sample if lines.row_count >= 5 * sample else 1
        values = {"lines": lines, "every": every, "wide": _VERY_WIDE}
        widths = baskets.executor.tally(work, "inputs/widths.counted", **values)
        baskets.widths.extend(work.run("inputs/widths.totals", widths=widths))
    return baskets.widths


def _most_common(work: Workspace, baskets: Baskets, last: int) -> list[Row]:
    """The rows of inputs/widths.most_common, from counts of the items up to the rank `last`."""
    lines = baskets.lines
    counts = (isinstance(lines, TalliedLines) and lines.item_counts) or baskets.executor.tally(
        work, "inputs/item_counts", lines=lines, last=last
    )
    return work.run("inputs/widths.most_common", baskets=baskets, counts=counts, most=MOST_COMMON)
