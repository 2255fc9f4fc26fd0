"""The items' display names."""

from sqlmine.engine.quoting import Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.source import open_look_up
from sqlmine.inputs.table import is_number
from sqlmine.options.inputs import ItemOptions


def find_labels(
    work: Workspace, lines: Sql, items: Table, item_type: str, options: ItemOptions
) -> Table | None:
    """One row per item, with a label that no other item has. None if no names were given."""
    if options.label is None and options.labels is None:
        return None
    names = lines if options.label else _look_up(work, items, item_type, options)
    with work.blame("Cannot read the labels."):
        labels = work.table("inputs/labels", names=names, items=items, item_type=item_type)
    if unnamed := work.value("inputs/count_unnamed", labels=labels):
        work.notes.append(f"No name was found for {counted(unnamed, 'item')}, shown by code.")
    return labels


def _look_up(work: Workspace, items: Table, item_type: str, options: ItemOptions) -> Sql:
    source = open_look_up(
        work, options.labels, options, [options.item or "item"], (items, item_type)
    )
    columns = list(source.types)
    if len(columns) < 2:
        raise InputError(f"`labels` needs two columns, item and name, but {source.title} has one.")
    item = source.find(options.item or "item") or columns[0]
    label = next(column for column in columns if column != item)
    return subquery(
        "inputs/look_up",
        source=source.relation,
        items=items,
        item=name(item),
        label=name(label),
        item_type=item_type,
        rounds=is_number(item_type) and item_type not in ("FLOAT", "DOUBLE"),
        same_type=source.types[item] == item_type,
    )
