"""Which shape a source has, and the items of a row in the shapes that have a basket to a row."""

import re
from collections.abc import Callable

from sqlmine.engine.quoting import name
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.attributes import attribute_items
from sqlmine.inputs.files.headings import item_columns
from sqlmine.inputs.files.layout import SEPARATORS
from sqlmine.inputs.onehot import is_one_hot, one_hot_items
from sqlmine.inputs.rows import Items, Rows
from sqlmine.inputs.table import Source, is_nested, is_textual
from sqlmine.options.inputs import BasketOptions

_NO_LISTS = "Each row is read as one item. If it holds a list, give its `separator`."
_ONLY_FOR = {
    "label": ("lines",),
    "quantity": ("lines",),
    "item": ("lines", "lists"),
    "separator": ("lists",),
    "kinds": ("attributes",),
    "bins": ("attributes",),
    "missing": ("attributes", "onehot", "lists"),
}


def choose_shape(work: Workspace, source: Source, free: list[str], options: BasketOptions) -> str:
    """`free` holds the columns that no option has taken for another purpose."""
    shape = options.shape or _infer(work, source, free, options)
    for option, shapes in _ONLY_FOR.items():
        if getattr(options, option) is not None and shape not in shapes:
            raise InputError(
                f"`{option}` does not apply to the shape {shape}. Leave it out, or give `shape` "
                f"{shapes[0]}."
            )
    if shape != "lines" and not free:
        raise InputError(f"{source.title} has no column left to hold items. Check `basket`.")
    if source.present and shape != "onehot":
        raise InputError(f"{source.title} has sparse columns, which need `shape` onehot.")
    return shape


def _infer(work: Workspace, source: Source, free: list[str], options: BasketOptions) -> str:
    if options.item:
        is_list = _is_list(source.types[str(source.column(options.item, "item"))])
        return "lists" if is_list or options.separator else "lines"
    if options.kinds or options.bins:
        return "attributes"
    if len(free) == 1 and not source.present and _is_list(source.types[free[0]]):
        return "lists"
    if source.present or is_one_hot(work, source, free):
        return "onehot"
    wanted = "`item`, the item column" if options.basket else "`basket` and `item`, the columns"
    raise InputError(
        f"Give {wanted} of {source.title}, if it has a row per basket and item. If each row is a "
        "basket, give `shape`: lists (with `item`, if one column holds them), onehot, or "
        "attributes for an ordinary table. "
        f"Its columns: {listing(source.types)}."
    )


def _is_list(column_type: str) -> bool:
    return column_type.endswith("]")


def list_items(work: Workspace, rows: Rows, free: list[str], options: BasketOptions) -> Items:
    """From a list column, from text with separators, or from columns that each hold an item."""
    source = rows.source
    columns = [str(source.column(options.item, "item"))] if options.item else free
    has_lists = any(_is_list(source.types[column]) for column in columns)
    if not has_lists and (named := item_columns(columns)) and named != columns:
        others = listing(column for column in columns if column not in named)
        work.notes.append(f"The items are in {listing(named, 3)}. Left out: {others}.")
        columns = named
    return items_in(work, source, columns, options.separator)


def items_in(work: Workspace, source: Source, columns: list[str], separator: str | None) -> Items:
    lists = [column for column in columns if _is_list(source.types[column])]
    if len(lists) > 1:
        raise InputError(f"Give `item`, one of the lists in {source.title}: {listing(lists)}.")
    if not lists and len(columns) == 1 and is_textual(source.types[columns[0]]):
        values = {"column": name(columns[0]), "source": source.relation}
        separator = separator or work.value(
            "inputs/shapes/list_separator", separators=list(SEPARATORS), **values
        )
        if separator == "":
            work.notes.append(_NO_LISTS)
            separator = ","
        return Items(render("inputs/shapes/split", separator=separator, **values))
    if lists and source.is_text:
        values = {"column": name(lists[0]), "source": source.relation}
        has_commas = work.value("inputs/shapes/is_one_cell", **values)
        if has_commas is False:
            work.notes.append(_NO_LISTS)
        elif has_commas:
            cell = render("inputs/shapes/first", **values)
            return Items(render("inputs/shapes/split", separator=",", column=cell))
    kinds = {re.sub(r"\[\d*\]$", "", source.types[column]) for column in lists or columns}
    if nested := next(filter(is_nested, kinds), None):
        raise InputError(
            f"The items of {source.title} are of type {nested}, but an item is one plain value. "
            "Pick that out in a SELECT, and mine that."
        )
    item_type = kinds.pop() if len(kinds) == 1 else "VARCHAR"
    names = list(map(name, lists or columns))
    sql = render("inputs/shapes/list", columns=names, is_list=bool(lists), type=item_type)
    return Items(sql, item_type)


READERS: dict[str, Callable[[Workspace, Rows, list[str], BasketOptions], Items]] = {
    "lists": list_items,
    "onehot": one_hot_items,
    "attributes": attribute_items,
}
