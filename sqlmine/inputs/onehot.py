"""The `onehot` shape: a column per item, holding a flag or a quantity."""

from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.rows import Items, Rows
from sqlmine.inputs.table import Source
from sqlmine.options.inputs import BasketOptions
from sqlmine.profiling.attribute import NO, YES, is_key_name

_ALL_DIFFERENT = 20  # No item has a different quantity in each of this many baskets.


def is_one_hot(work: Workspace, source: Source, columns: list[str]) -> bool:
    """Whether every column holds nothing but true and false, or 1 and 0."""
    kinds = {source.types[column] for column in columns}
    if len(columns) < 2 or kinds == {"BOOLEAN"}:
        return len(columns) >= 2
    with work.blame(f"Cannot read {source.title}."):
        cells = subquery("inputs/shapes/cells", source=source.relation, columns=columns)
        return bool(work.value("inputs/shapes/only_flags", cells=cells))


def one_hot_items(work: Workspace, rows: Rows, free: list[str], options: BasketOptions) -> Items:
    source = rows.source
    columns = [column for column in free if column != source.present]
    unsure = [column for column in columns if source.types[column] != "BOOLEAN"]
    keys = []
    if unsure:
        cells = subquery("inputs/shapes/cells", source=source.relation, columns=unsure)
        for position, stray, distinct in work.run(
            "inputs/shapes/flag_survey", cells=cells, words=YES + NO
        ):
            column = unsure[position]
            if distinct == rows.count and (distinct >= _ALL_DIFFERENT or is_key_name(column)):
                keys.append(column)
            elif stray is not None:
                raise InputError(
                    f'The column "{column}" of {source.title} holds "{stray}", which is neither a '
                    "flag nor a quantity. If it names the basket, give it as `basket`. For an "
                    "ordinary table, give `shape` attributes."
                )
    if keys:
        work.notes.append(f"Left out, as it names the rows: {listing(keys)}.")
    by_type: dict[str, list[str]] = {}
    for column in columns:
        if column not in keys:
            by_type.setdefault(source.types[column], []).append(column)
    return Items(render("inputs/shapes/one_hot", by_type=by_type, source=source, yes=YES))
