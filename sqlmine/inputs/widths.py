"""How wide the baskets are."""

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.inputs.baskets import Baskets

_VERY_WIDE = 50  # Items.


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
