"""The columns whose names say that they hold items."""

import re
from collections.abc import Sequence

LIST_HEADING = re.compile(r"items|products|baskets|transactions", re.IGNORECASE)


def item_columns(columns: Sequence[str]) -> list[str]:
    """Those whose names say that they hold the items: Item 1, Item 2 and so on, or Items."""
    numbered = [c for c in columns if re.fullmatch(r"(item|product)[ _.]?\d+", c, re.IGNORECASE)]
    if len(numbered) > 1:
        return numbered
    named = [column for column in columns if LIST_HEADING.fullmatch(column)]
    return named if len(named) == 1 else []
