"""Options that say how a source's rows become items and baskets."""

from dataclasses import dataclass
from typing import Any

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.attributes import BinOptions
from sqlmine.options.declare import option
from sqlmine.options.source import SourceOptions


def _separator(value: Any) -> str:
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(value, value)
    if not isinstance(character, str) or len(character) != 1 or character in '"\r\n\0':
        raise ValueError
    return character


@dataclass(frozen=True, kw_only=True)
class RowOptions(SourceOptions):
    """Which rows of a source are data."""

    totals: str | None = option(
        kinds.choice("skip", "keep"),
        "What to do with a file's rows that may be totals or a footer, and a one-hot column that "
        "may be a total. Default: skip those that plainly add up, and stop at any in doubt.",
    )


@dataclass(frozen=True, kw_only=True)
class ItemOptions(RowOptions):
    """A source whose rows name an item."""

    item: str | None = option(kinds.COLUMN, "The item column.")
    label: str | None = option(kinds.COLUMN, "A column of display names for the items.")
    labels: Any = option(
        kinds.SOURCE, "A look-up source of display names: its first two columns are item and name."
    )
    separator: str | None = option(
        kinds.Kind("CHARACTER", "one character, tab or space", _separator),
        "What separates the items of a list, in a ragged file or a cell. Default: inferred.",
    )
    quantity: str | None = option(
        kinds.COLUMN, "A quantity column. A line of zero or less is a return, and is skipped."
    )
    ignore_case: bool | None = option(
        kinds.SWITCH, "Merge items that differ only in case, spacing or a closing full stop."
    )
    blank_keys: str | None = option(
        kinds.choice("fill", "skip"),
        "What to do with a row that has an item but no basket or object: fill that in from the row "
        "above, as for merged cells, or skip the row. Default: skip, or stop if in doubt.",
    )
    order_fields: tuple[str, ...] | None = option(
        kinds.several(kinds.COLUMN),
        "Columns that are filled on one line of an order and hold for all of its lines, or none. "
        "Default: inferred.",
    )
    order_key: str | None = option(
        kinds.COLUMN,
        "The column that names the order for `order_fields`, if that is not the basket or object.",
    )

    def check(self) -> None:
        super().check()
        if self.label is not None and self.labels is not None:
            raise InputError("Give `label` (a column) or `labels` (a look-up source), not both.")


@dataclass(frozen=True, kw_only=True)
class BasketOptions(BinOptions, ItemOptions):
    """A source of baskets."""

    basket: tuple[str, ...] | None = option(
        kinds.several(kinds.COLUMN), "The column that names the basket; several for a compound key."
    )
    shape: str | None = option(
        kinds.choice("lines", "lists", "onehot", "attributes"),
        "How the source is laid out. lines: a row per basket and item. lists: a basket per row, in "
        "a list column or a ragged file. onehot: a column per item. attributes: an ordinary table, "
        "whose items are column=value. Default: inferred, where the source leaves no doubt.",
    )
    max_width: int | None = option(
        kinds.whole(), "Skip baskets of more items than this, such as wholesale orders."
    )
