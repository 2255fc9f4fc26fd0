"""Ranking the items of some lines, and finding their labels.

Each function counts lines. Where a row stands for several, as in a summary that a cluster sends,
`weight` is the column that says how many.
"""

from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.inputs.source import open_look_up
from sqlmine.inputs.spelling import settle_spellings
from sqlmine.inputs.table import FLOATS, is_number
from sqlmine.options.inputs import ItemOptions


def rank_items(
    work: Workspace, lines: Sql, item_type: str, options: ItemOptions, weight: Name | None = None
) -> tuple[Sql, Table]:
    """The lines, with `ignore_case` applied, and a table of their items: rank, item, line_count."""
    values = {"weight": weight, "item_type": item_type}
    items = work.table("inputs/items", lines=lines, **values)
    if item_type == "VARCHAR" and settle_spellings(work, items, merge=bool(options.ignore_case)):
        lines = subquery("inputs/spelling.respell", lines=lines, items=items)
        items = work.table("inputs/items", lines=lines, **values)
    return lines, items


def find_labels(
    work: Workspace,
    lines: Sql,
    items: Table,
    item_type: str,
    options: ItemOptions,
    weight: Name | None = None,
) -> Table | None:
    """One row per item, with a label that no other item has. None if no names were given."""
    if options.label is None and options.labels is None:
        return None
    if not options.label:
        lines, weight = _look_up(work, items, item_type, options), None
    with work.blame("Cannot read the labels."):
        labels = work.table(
            "inputs/labels.labels", names=lines, weight=weight, items=items, item_type=item_type
        )
    if unnamed := work.value("inputs/rows.counts", rows=labels, conditions=[name("is_unnamed")]):
        work.notes.append(f"No name was found for {counted(unnamed, 'item')}, shown by code.")
    return labels


def _look_up(work: Workspace, items: Table, item_type: str, options: ItemOptions) -> Sql:
    """The rows of `labels`, as item and label."""
    named = options.item or "item"
    source = open_look_up(work, options.labels, options, [named], (items, item_type))
    if len(source.types) < 2:
        raise InputError(f"`labels` needs two columns, item and name, but {source.title} has one.")
    item = source.find(named) or next(iter(source.types))
    label = next(column for column in source.types if column != item)
    values = {"source": source.relation, "item": name(item), "label": name(label)}
    if item_type == "VARCHAR":
        return subquery("inputs/labels.by_text", items=items, **values)
    cast = None if source.types[item] == item_type else item_type
    rounds = is_number(item_type) and item_type not in FLOATS
    return subquery("inputs/labels.by_value", cast=cast, rounds=rounds, **values)
