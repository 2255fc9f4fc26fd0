"""How wide the baskets are."""

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.inputs.baskets import Baskets

_VERY_WIDE = 50  # Items.
_MOST_COMMON = 5


def widest_basket(work: Workspace, baskets: Baskets) -> int:
    """The most items in one basket. Notes it if a few very wide baskets dominate the pairs."""
    widths = work.table("inputs/widths", lines=baskets.lines)
    widest, usual, wide_count, pair_share = work.row(
        "inputs/width_summary", widths=widths, lines=baskets.lines, very_wide=_VERY_WIDE
    )
    if pair_share and pair_share > 1 / 3:
        work.notes.append(
            f"{counted(wide_count, 'basket')} of over {usual:,} items (the widest has {widest:,}) "
            f"hold {pair_share:.0%} of all item pairs, and may carry many rules. "
            f"`max_width` {usual} leaves them out."
        )
    return int(widest or 0)


def note_overview(work: Workspace, baskets: Baskets) -> None:
    """Note the baskets' widths, their density and their most common items."""
    rows = work.run("inputs/overview", baskets=baskets, most=_MOST_COMMON)
    if not rows:
        return
    filled, narrowest, widest, total = rows[0][2:]
    mean = total / baskets.count
    common = ", ".join(f"{label} ({count / baskets.count:.1%})" for label, count, *_ in rows)
    work.notes.append(
        f"Baskets hold {narrowest if filled == baskets.count else 0:,} to {counted(widest, 'item')}"
        f", {mean:,.1f} on average: a density of {100 * mean / baskets.items.row_count:.3g}%."
    )
    work.notes.append(f"Most common: {common}.")
