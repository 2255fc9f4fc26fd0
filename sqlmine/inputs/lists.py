"""The `lists` shape: a row's items are in a list column, in text, or in several columns."""

import re
from dataclasses import dataclass

from sqlmine.engine.quoting import Sql, name, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.table import Source, Typed, element_type, is_list, is_nested, is_textual, names
from sqlmine.options.inputs import BasketOptions

_SEPARATORS = {",": ",", ";": ";", "|": "|", "\t": "tab"}  # And how `separator` spells each.
_NO_LISTS = "Each row is read as one item. If it holds a list, give its `separator`."
_BRACKETED = r"\((?:\([^()]*\)|[^()])*\)|\[[^\[\]]*\]|\{[^{}]*\}"


@dataclass(frozen=True)
class _ListSurvey:
    """What a column of text holds. A printed list is one such as ['milk', 'tea'] or {milk,tea}."""

    cell_count: int
    printed_count: int
    is_from_r: bool
    is_nested: bool
    is_codes: bool  # Only digits and spaces.
    printed_row: int | None  # The first with a printed list of several items.
    cut_row: int | None  # The first with a list that numpy cut short.
    separator_rows: list[int | None]  # For each separator, the first other row that holds it.


def list_items(work: Workspace, source: Source, free: list[str], options: BasketOptions) -> Typed:
    columns = [str(source.column(options.item, "item"))] if options.item else free
    has_lists = any(is_list(source.types[column]) for column in columns)
    if not has_lists and (named := _headed_as_items(columns)) and named != columns:
        others = listing(column for column in columns if column not in named)
        work.notes.append(f"The items are in {listing(named, 3)}. Left out: {others}.")
        columns = named
    items = items_in(work, source, columns, options.separator)
    if is_nested(items.type):
        raise InputError(
            f"The items of {source.title} are of type {items.type}, but an item is one plain "
            "value. Pick that out in a SELECT, and mine that."
        )
    return items


def _headed_as_items(columns: list[str]) -> list[str]:
    """The columns that the header calls Item 1, Item 2 and so on, or Items."""
    numbered = [c for c in columns if re.fullmatch(r"(?i)(item|product)[ _.]?\d+", c)]
    named = [c for c in columns if re.fullmatch(r"(?i)items|products|baskets|transactions", c)]
    return numbered if len(numbered) > 1 else named if len(named) == 1 else []


def items_in(work: Workspace, source: Source, columns: list[str], separator: str | None) -> Typed:
    """The items in these columns of a row, as a list without NULLs, and the type of one."""
    lists = [column for column in columns if is_list(source.types[column])]
    if len(lists) > 1:
        raise InputError(f"Give `item`, one of the lists in {source.title}: {listing(lists)}.")
    if not lists and len(columns) == 1 and is_textual(source.types[columns[0]]):
        return _from_text(work, source, quote(name(columns[0])), separator)
    if lists and source.is_text and (line := _unparted_line(work, source, lists[0])):
        return _from_text(work, source, line, ",")
    kinds = {element_type(source.types[column]) for column in lists or columns}
    item_type = min(kinds) if len(kinds) == 1 else next(filter(is_nested, kinds), "VARCHAR")
    values = {"columns": names(lists or columns), "is_list": bool(lists), "type": item_type}
    return Typed(render("inputs/lists.of_columns", **values), item_type)


def _unparted_line(work: Workspace, source: Source, column: str) -> Sql | None:
    """A ragged file's line as text, if it is a printed list, or a list in one pair of quotes."""
    cells = name(column)
    separator = " " if source.separator == " " else f"{source.separator or ','} "
    line = render("inputs/lists.joined", cells=cells, separator=separator)
    if work.value("inputs/printed.opens_with_lists", source=source.relation, cell=line):
        return line
    has_commas = work.value("inputs/lists.one_cell", source=source.relation, cells=cells)
    if has_commas is False:
        work.notes.append(_NO_LISTS)
    return line if has_commas else None


def _from_text(work: Workspace, source: Source, cell: Sql, separator: str | None) -> Typed:
    if separator and not (
        separator in ", "
        and work.value("inputs/printed.opens_with_lists", source=source.relation, cell=cell)
    ):
        return _split(cell, separator)
    marks = {"separators": list(_SEPARATORS), "bracketed": _BRACKETED}
    survey = _ListSurvey(*work.row("inputs/lists.survey", source=source, cell=cell, **marks))
    found = {k: row for k, row in zip(_SEPARATORS, survey.separator_rows, strict=True) if row}
    # R prints a list of one item as that item, whatever it holds.
    are_others_single = survey.printed_row and (survey.is_from_r or "," not in found)
    if survey.printed_count == survey.cell_count or are_others_single:
        return _printed(source, cell, survey)
    if separator:
        return _split(cell, separator)
    if survey.printed_row:
        raise InputError(
            f"{source.place(survey.printed_row)} has a list in brackets. "
            f"{source.place(found[','])} has one without. Write them alike or, if the brackets "
            "are part of the items, give `separator` ,."
        )
    if len(found) > 1:
        (one, _), (other, row), *_ = sorted(found.items(), key=lambda each: each[1])
        raise InputError(
            f'{source.place(row)} has "{_SEPARATORS[other]}" in its list, and the lists also hold '
            f'"{_SEPARATORS[one]}". Give `separator`, the one that is between the items.'
        )
    if not found and not survey.is_codes:
        work.notes.append(_NO_LISTS)
    return _split(cell, " " if survey.is_codes else next(iter(found), ","))


def _split(cell: Sql, separator: str) -> Typed:
    """A mark between brackets is part of its item, as in Pizza (ham, cheese)."""
    is_mark = len(separator) == 1 and separator not in " ()[]{}"
    item = rf"(?:{_BRACKETED}|[^\x{{{ord(separator):x}}}])+" if is_mark else None
    return Typed(render("inputs/lists.split", text=cell, separator=separator, item=item), "VARCHAR")


def _printed(source: Source, cell: Sql, survey: _ListSurvey) -> Typed:
    if survey.cut_row:
        raise InputError(
            f'{source.place(survey.cut_row)} has "..." where numpy left items out of a long '
            "list. Save it again from lists, with array.tolist()."
        )
    if survey.is_nested:
        return Typed(render("inputs/lists.nested", text=cell), "VARCHAR[]")
    return Typed(render("inputs/printed.items", cell=cell, is_from_r=survey.is_from_r), "VARCHAR")
