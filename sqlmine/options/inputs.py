"""Options that say how a source's rows become items and baskets."""

from typing import Any

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.attributes import BinOptions
from sqlmine.options.declare import Group
from sqlmine.options.source import SourceOptions


def _separator(value: Any) -> str:
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(value, value)
    if not isinstance(character, str) or len(character) != 1 or character in '"\r\n\0':
        raise ValueError
    return character


class RowOptions(SourceOptions):
    """Which rows of a source are data."""

    totals: str | None = Group.FILES.option(
        kinds.choice("skip", "keep"),
        "What to do with rows of a file that look like totals or a footer, and with a one-hot "
        "column that looks like a total. Default: skip those that plainly add up, and stop if in "
        "doubt.",
    )


class ItemOptions(RowOptions):
    """A source whose rows name an item."""

    item: str | None = Group.READ.option(
        kinds.COLUMN, "The column that names the item, such as a product code."
    )
    label: str | None = Group.READ.option(kinds.COLUMN, "A column of display names for the items.")
    labels: Any = Group.READ.option(
        kinds.SOURCE,
        "A table or file of display names: the item in its first column, the name in its second.",
    )
    separator: str | None = Group.FILES.option(
        kinds.Kind("CHARACTER", "one character, tab or space", _separator),
        "The character between the items of a list, in a cell or a line. Default: inferred.",
    )
    quantity: str | None = Group.READ.option(
        kinds.COLUMN, "A quantity column. A line of zero or less is a return, and is skipped."
    )
    ignore_case: bool | None = Group.ITEMS.option(
        kinds.SWITCH, "Merge items that differ only in case, spacing or a closing full stop."
    )
    blank_keys: str | None = Group.FILES.option(
        kinds.choice("fill", "skip"),
        "What to do with a row that has an item but no basket or object. fill: copy it from the "
        "row above, as for merged cells. skip: leave the row out. Default: skip, or stop if in "
        "doubt.",
    )
    order_fields: tuple[str, ...] | None = Group.FILES.option(
        kinds.COLUMNS,
        "Columns, such as the date, that an export writes on only one line of each order. Their "
        "value is copied to the order's other lines. Give none to copy nothing. Default: inferred.",
    )
    order_key: str | None = Group.FILES.option(
        kinds.COLUMN,
        "The column that names the order for `order_fields`, if that is not the basket or object.",
    )

    def check(self) -> None:
        super().check()
        if self.label is not None and self.labels is not None:
            raise InputError("Give `label` (a column) or `labels` (a look-up source), not both.")


class BasketOptions(BinOptions, ItemOptions):
    """A source of baskets."""

    basket: tuple[str, ...] | None = Group.READ.option(
        kinds.COLUMNS,
        "The column that names the basket, such as an order number. Give several if it takes "
        "several to name one.",
    )
    shape: str | None = Group.READ.option(
        kinds.choice("lines", "lists", "onehot", "attributes"),
        "How the source is laid out. lines: a row per basket and item. lists: a row per basket, "
        "with a list of its items. onehot: a column per item. attributes: an ordinary table, whose "
        "items are column=value. Default: inferred, where the source leaves no doubt.",
    )
    max_width: int | None = Group.ITEMS.option(
        kinds.whole(), "Skip baskets of more items than this, such as wholesale orders."
    )

    @property
    def has_target(self) -> bool:
        """Whether a column holds the outcome to explain. Only explain and matches can name one."""
        return bool(getattr(self, "target", None))
