"""Which shape a source has."""

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.onehot import is_one_hot
from sqlmine.inputs.roles import Roles
from sqlmine.inputs.suggestions import suggestion
from sqlmine.inputs.table import Source, is_list, is_nested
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
    if shape == "lines" and not roles.has_lines:
        raise _no_columns(work, source, roles)
    if shape == "lines" and is_nested(item_type := source.types[str(roles.item)]):
        raise InputError(
            f'`item` "{roles.item}" is of type {item_type}, but a line names one plain item. '
            "Unnest it in a SELECT, and mine that."
        )
    if shape != "lines" and not free:
        raise InputError(f"{source.title} has no column left to hold items. Check `basket`.")
    if source.present and shape != "onehot":
        raise InputError(f"{source.title} has sparse columns, which need `shape` onehot.")
    return shape


def _infer(
    work: Workspace, source: Source, roles: Roles, free: list[str], options: BasketOptions
) -> str:
    if roles.item:
        return "lists" if is_list(source.types[roles.item]) or options.separator else "lines"
    if options.kinds or options.bins:
        return "attributes"
    if len(free) == 1 and not source.present and is_list(source.types[free[0]]):
        return "lists"
    if source.present or is_one_hot(work, source, free):
        return "onehot"
    if options.has_target and not options.basket:
        return "attributes"
    raise _no_columns(work, source, roles)


def _no_columns(work: Workspace, source: Source, roles: Roles) -> InputError:
    one = "`item`, the item column" if roles.keys else "`basket`, the basket column"
    wanted = one if roles.keys or roles.item else "`basket` and `item`, the columns"
    return InputError(
        f"Give {wanted} of {source.title}, if it has a row per basket and item."
        f"{suggestion(work, source, roles)} If each row is a basket, give `shape` lists (with "
        "`item`, if one column holds them), onehot, or attributes for an ordinary table. "
        f"Its columns: {listing(source.types)}."
    )
