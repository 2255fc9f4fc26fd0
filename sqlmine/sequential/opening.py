"""A source of sequences as lines: its shape, and what each of its rows holds."""

from dataclasses import replace

from sqlmine.engine.quoting import name
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.lines import Contents, Lines, select_lines
from sqlmine.inputs.lists import items_in
from sqlmine.inputs.orders import fetched
from sqlmine.inputs.roles import Roles, find_roles
from sqlmine.inputs.rows import data_rows
from sqlmine.inputs.source import open_source, unapplied
from sqlmine.inputs.suggestions import no_item, suggestion
from sqlmine.inputs.table import (
    Hints,
    Source,
    Typed,
    element_type,
    is_list,
    is_nested,
    is_textual,
    names,
)
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.python_objects import uniform
from sqlmine.sequential.spmf import is_event_file, open_event_file
from sqlmine.sequential.times import Time, check_durations, check_finite, read_time

_NO_SEPARATOR = "\x1f"


def read_timed_lines(
    work: Workspace, source: object, options: SequenceOptions
) -> tuple[Lines, Time, SequenceOptions]:
    """The lines, their time, and the options with any columns that the source names by itself."""
    opened, options = _open(work, source, options)
    by = [("by", column, False) for column in options.by or ()]
    times = [("time", column, False) for column in options.time or ()]
    roles = find_roles(opened, options, "object", options.object or (), by + times)
    opened = fetched(work, opened, roles, options)
    if not roles.item:
        raise no_item(work, opened, roles, with_time=not options.time)
    numbered = not options.time or bool(options.separator) or options.shape == "lists"
    rows = data_rows(work, opened, roles, options, numbered=numbered)
    item, whole_type = _item(work, rows, roles.item, options)
    shape = _shape(work, rows, opened, roles, whole_type, options)
    if shape == "strings":
        item, whole_type = render("sequential/formats.characters", text=item), "VARCHAR[]"
    item_type, depth = _item_type(roles.item, whole_type, shape, options)
    has_order = not isinstance(source, str) or not (opened.is_table or opened.is_query)
    time = _time(work, rows, shape, options, has_order=has_order)
    check_durations(time, options)
    contents = Contents(shape, item, item_type, depth, time.sql)
    lines = select_lines(work, opened, rows, roles, contents, by, options.where)
    check_finite(work, lines.relation, time)
    return lines, time, options


def _open(
    work: Workspace, source: object, options: SequenceOptions
) -> tuple[Source, SequenceOptions]:
    """The source, and the options with the columns that it names by itself."""
    if is_event_file(source, options):
        opened = open_event_file(work, source, options)
        label = None if options.labels is not None else opened.find("label")
        columns = {"object": ("object",), "time": ("time",), "item": "item", "label": label}
        return opened, replace(options, shape="lines", **columns)  # type: ignore[arg-type]
    source = uniform(source, options)
    given = [*(options.object or ()), *(options.by or ()), *(options.time or ()), options.item]
    named = [column for column in [*given, options.label, options.quantity] if column]
    separator = _NO_SEPARATOR if options.shape == "strings" else options.separator
    ragged = not named and (options.shape == "lists" or bool(separator))
    opened = open_source(work, source, options, named, Hints(ragged, separator, fetches=True))
    if opened.is_ragged or not (options.item or len(opened.types) > 1 or opened.is_text):
        options = replace(options, item=next(iter(opened.types)))
    return opened, unapplied(options, opened)


def _item(work: Workspace, source: Source, column: str, options: SequenceOptions) -> Typed:
    """A row's item, string or list, and its type."""
    item, column_type = name(column), source.types[column]
    if source.is_ragged and options.shape == "strings":
        work.notes.append(f"Each line of {source.title} is a string. Under a header, give `item`.")
        return Typed(render("inputs/lists.joined", cells=item, separator=""), "VARCHAR")
    splits = is_textual(column_type) and (options.separator or options.shape == "lists")
    if splits or source.is_ragged:
        items = items_in(work, source, [column], options.separator)
        return Typed(items.sql, f"{items.type}[]")
    if options.separator:
        raise InputError(f'`separator` splits text, but `item` "{item}" is of type {column_type}.')
    return source.typed(column)


def _shape(
    work: Workspace,
    source: Source,
    opened: Source,
    roles: Roles,
    item_type: str,
    options: SequenceOptions,
) -> str:
    holds = "lists" if is_list(item_type) else "strings" if is_textual(item_type) else "lines"
    shape = options.shape or ("lines" if options.time else holds)
    if shape not in ("lines", holds):
        raise InputError(f'`shape` is {shape}, but `item` "{roles.item}" is of type {item_type}.')
    if options.time and shape == "strings":
        raise InputError("In `shape` strings, position is the time. Leave out `time`.")
    if shape == "lines" or options.time:
        if not roles.keys and options.counting == "cobj":
            raise InputError(
                "Give `object`, the column that says whose event a row is."
                f"{suggestion(work, opened, roles)} If the source is one long sequence, give a "
                "`counting` other than cobj, such as cdist."
            )
        return "lines"
    values = {"source": source.relation, "keys": names(roles.keys)}
    with work.blame(f"Cannot read {source.title}."):
        repeats = roles.keys and work.value("sequential/formats.keys_repeat", **values)
    if repeats:
        raise InputError(
            "An `object` has several rows, so give `time`, the column that says when. Or leave "
            f"out `object`, and each row is a sequence. The columns: {listing(opened.types)}."
        )
    if shape == "strings" and not options.shape:
        work.notes.append(
            f'With no `time`, each "{roles.item}" was read as a sequence of characters. If it is '
            "a list, give `shape` lists; if each row is an event, `shape` lines."
        )
    return shape


def _item_type(item: str, whole: str, shape: str, options: SequenceOptions) -> tuple[str, int]:
    """The type of one item, and how many lists it is inside."""
    item_type, depth = whole, 0
    while depth < (1 if shape == "lines" else 2) and is_list(item_type):
        item_type, depth = element_type(item_type), depth + 1
    if is_nested(item_type):
        raise InputError(
            f'`item` "{item}" is of type {whole}, but must hold plain items, lists of them or, '
            "with no `time`, lists of such lists. Unnest it in a SELECT, and mine that."
        )
    if depth and options.label:
        raise InputError("A row holds several items, so `label` cannot name them. Give `labels`.")
    return item_type, depth


def _time(
    work: Workspace, rows: Source, shape: str, options: SequenceOptions, *, has_order: bool
) -> Time:
    if shape != "lines":
        return Time(None)
    if options.time:
        return read_time(work, rows, options.time, options.date_format)
    if not has_order:
        raise InputError(
            f"Give `time`, the time column of {rows.title}. Its columns: {listing(rows.types)}."
        )
    work.notes.append("With no `time`, the order of the rows is the time.")
    return Time(rows.row_number)
