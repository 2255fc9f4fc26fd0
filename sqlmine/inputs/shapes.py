"""Which shape a source has, and the items that a row holds in that shape."""

from typing import Any

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.attributes import attribute_items
from sqlmine.inputs.lists import list_items
from sqlmine.inputs.onehot import is_one_hot, one_hot_items
from sqlmine.inputs.roles import Roles
from sqlmine.inputs.suggestions import no_item, suggestion
from sqlmine.inputs.table import Source, Typed, is_list, is_nested
from sqlmine.options.inputs import BasketOptions

_ONLY_FOR = {
    "label": ("lines",),
    "quantity": ("lines",),
    "item": ("lines", "lists"),
    "separator": ("lists",),
    "kinds": ("attributes", "onehot"),
    "bins": ("attributes",),
    "missing": ("attributes", "onehot", "lists"),
}


def choose_shape(
    work: Workspace, source: Source, roles: Roles, free: list[str], options: BasketOptions
) -> str:
    """The given or inferred shape. `free` has the columns that no option takes for another use."""
    shape = options.shape or _infer(work, source, roles, free, options)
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


def _infer(
    work: Workspace, source: Source, roles: Roles, free: list[str], options: BasketOptions
) -> str:
    if options.item:
        has_lists = is_list(source.types[str(source.column(options.item, "item"))])
        return "lists" if has_lists or options.separator else "lines"
    if options.kinds or options.bins:
        return "attributes"
    if len(free) == 1 and not source.present and is_list(source.types[free[0]]):
        return "lists"
    if source.present or is_one_hot(work, source, free):
        return "onehot"
    wanted = "`item`, the item column" if options.basket else "`basket` and `item`, the columns"
    raise InputError(
        f"Give {wanted} of {source.title}, if it has a row per basket and item."
        f"{suggestion(work, source, roles)} If each row is a "
        "basket, give `shape`: lists (with `item`, if one column holds them), onehot, or "
        "attributes for an ordinary table. "
        f"Its columns: {listing(source.types)}."
    )


def one_item(work: Workspace, source: Source, roles: Roles) -> Typed:
    """A row's item, in the shape `lines`."""
    if not roles.keys:
        raise InputError(
            f"Give `basket`, the basket column of {source.title}.{suggestion(work, source, roles)} "
            'Or, if each `item` is a list such as "milk, tea", give `shape` lists. '
            f"Its columns: {listing(source.types)}."
        )
    if not roles.item:
        raise no_item(work, source, roles)
    if is_nested(item_type := source.types[roles.item]):
        raise InputError(
            f'`item` "{roles.item}" is of type {item_type}, but a line names one plain item. '
            "Unnest it in a SELECT, and mine that."
        )
    return source.typed(roles.item)


def items_of_row(
    work: Workspace, rows: Source, shape: str, free: list[str], options: BasketOptions
) -> tuple[Typed, dict[str, Any]]:
    """In any other shape: a row's list of items, with the type of one, and `Reading.resolved`."""
    if shape == "attributes":
        return attribute_items(work, rows, free, options)
    return (list_items if shape == "lists" else one_hot_items)(work, rows, free, options), {}
