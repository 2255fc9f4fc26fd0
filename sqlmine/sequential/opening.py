"""Opening a source of sequences, and finding its items."""

from dataclasses import replace

from sqlmine.engine.quoting import Name, Sql, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.rows import counted_rows
from sqlmine.inputs.shapes import items_in
from sqlmine.inputs.source import open_source
from sqlmine.inputs.table import Hints, Source, is_textual
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.python_objects import uniform
from sqlmine.sequential.spmf import is_spmf, open_spmf

_NO_SEPARATOR = "\x1f"


def open_sequences(
    work: Workspace, source: object, options: SequenceOptions
) -> tuple[Source, SequenceOptions]:
    """The source, and the options with the columns that it names by itself."""
    if is_spmf(source, options):
        opened = open_spmf(work, source, options)
        label = None if options.labels is not None else opened.find("label")
        columns = {"object": ("object",), "time": "time", "item": "item", "label": label}
        return opened, replace(options, shape="lines", **columns)  # type: ignore[arg-type]
    source = uniform(source, options)
    given = [*(options.object or ()), *(options.by or ()), options.time, options.item]
    named = [column for column in [*given, options.label, options.quantity] if column]
    separator = _NO_SEPARATOR if options.shape == "strings" else options.separator
    ragged = not named and (options.shape == "lists" or bool(separator))
    opened = open_source(work, source, options, named, Hints(ragged, separator))
    if _is_ragged(opened):
        rows = counted_rows(work, opened, None, None, numbered=False)
        opened = replace(rows.source, skipped=rows.skipped)
    elif options.item or len(opened.types) > 1 or opened.is_text:
        return opened, options
    return opened, replace(options, item=next(iter(opened.types)))


def item_values(
    work: Workspace, source: Source, item: Name, options: SequenceOptions
) -> tuple[Sql, str]:
    """A row's item, string or list, and its type."""
    column_type = source.types[str(item)]
    if _is_ragged(source) and options.shape == "strings":
        work.notes.append(f"Each line of {source.title} is a string. Under a header, give `item`.")
        return render("inputs/shapes/first", column=item), "VARCHAR"
    splits = is_textual(column_type) and (options.separator or options.shape == "lists")
    if splits or _is_ragged(source):
        return items_in(work, source, [str(item)], options.separator).sql, "VARCHAR[]"
    if options.separator:
        raise InputError(f'`separator` splits text, but `item` "{item}" is of type {column_type}.')
    return quote(item), column_type


def _is_ragged(source: Source) -> bool:
    return source.is_text and "VARCHAR[]" in source.types.values()
