"""An ordinary table's columns as attributes, and the `attributes` shape: items are column=value."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from sqlmine.engine.quoting import Name, Sql, name, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.dates import read_dates, read_serials
from sqlmine.inputs.numerals import read_numbers
from sqlmine.inputs.table import ColumnValueError, Source, Typed, is_textual
from sqlmine.options.attributes import AttributeOptions, Given
from sqlmine.options.inputs import BasketOptions
from sqlmine.profiling.attribute import YES, Attribute, examine
from sqlmine.profiling.bins import find_edges, range_tests

T = TypeVar("T")
_MOSTLY_FILLED = 0.75
_DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(?<!to[ _-])(date|datetime|timestamp|datum|fecha)|_(at|on)$)(?![a-z])"
    r"|[a-z](?<!To)Date"
)


def read_attributes(
    work: Workspace,
    source: Source,
    columns: list[str],
    options: AttributeOptions,
    weight: Sql | None = None,
) -> Iterator[Attribute]:
    """Each attribute's counts last until the next one is asked for."""
    # A column to ignore need not be there, so that one run's kinds serve for other rows.
    entries = [(c, kind) for c, kind in options.kinds or () if kind != "ignore" or source.find(c)]
    kinds = _by_column(source, entries, "kinds")
    for column in columns:
        given = kinds.get(column)
        if given != "ignore":
            typed = _typed(work, source, name(column), given)
            with work.blame(f'Cannot read the column "{column}" of {source.title}.'):
                attribute = examine(work, source.relation, column, typed, given, weight)
            yield attribute
            work.release(attribute.counts)


def _by_column(source: Source, entries: Iterable[tuple[str, T]], option: str) -> dict[str, T]:
    return {column and str(source.column(column, option)): value for column, value in entries}


def _typed(work: Workspace, source: Source, column: Name, given: Given | None) -> Typed:
    """A text file's column in the type that all of its values spell. Other text only on request."""
    as_it_is = source.typed(str(column))
    is_measured = given in ("interval", "ratio")
    inferred = source.is_text and given in (None, "ordinal", "asymmetric_binary")
    if not is_textual(as_it_is.type) or not (is_measured or inferred):
        return as_it_is
    is_boolean = work.value(
        "inputs/attributes.only_booleans", source=source.relation, column=column
    )
    if is_boolean is None and not is_measured:
        return as_it_is
    if is_boolean:
        return Typed(Sql(f"{quote(column)}::boolean"), "BOOLEAN")
    may_be_serial = given in (None, "interval") and _DATE_NAME.search(str(column))
    if may_be_serial and (serials := read_serials(work, source, column)):
        if given is None:
            raise InputError(
                f'The column "{column}" of {source.title} holds numbers that may be a '
                "spreadsheet's dates, where 45292 is 2024-01-01. If they are, give `kinds` "
                f"{column}=interval. If they are amounts, give `kinds` {column}=ratio."
            )
        return serials
    try:
        for date_format in dict.fromkeys([source.date_format, None]):
            with suppress(ColumnValueError):
                return read_dates(work, source, column, date_format)
    except InputError as doubt:
        raise InputError(f"{doubt} If they are no dates, give `kinds` {column}=nominal.") from None
    try:
        return read_numbers(work, source, column, keep_codes=not is_measured)
    except ColumnValueError as error:
        if is_measured:
            raise
        if error.odd_one:
            work.notes.append(
                f'"{column}" is read as text, since among its numbers it holds "{error.odd_one}". '
                "If that stands for no value, give it as `missing`."
            )
    return as_it_is


def attribute_items(
    work: Workspace, source: Source, free: list[str], options: BasketOptions
) -> tuple[Typed, dict[str, Any]]:
    """A row's list of items, and the `kinds` and `bins` that make the same ones of other rows."""
    row_count = work.count(source.relation)
    bins = _by_column(source, options.bins or (), "bins")
    resolved: dict[str, Any] = {"kinds": dict.fromkeys(free, "ignore"), "bins": {}}
    left_out: dict[str, list[str]] = {"identifiers": [], "constant": []}
    gaps: dict[str, float] = {}
    items = []
    for attribute in read_attributes(work, source, free, options):
        column, distinct = attribute.name, attribute.counts.row_count
        if column in bins and not attribute.is_measured:
            raise InputError(
                f'`bins` names "{column}", which is {attribute.kind}. Only interval and ratio '
                "attributes have ranges: correct its values, or its kind in `kinds`."
            )
        if not attribute.is_given and column not in bins:
            if not distinct or (distinct == 1 and attribute.count == row_count):
                left_out["constant"].append(column)
                continue
            if attribute.is_identifier:
                left_out["identifiers"].append(column)
                continue
        if attribute.count <= _MOSTLY_FILLED * row_count and attribute.kind != "asymmetric_binary":
            gaps[column] = 1 - attribute.count / max(row_count, 1)
        edges = None
        if attribute.is_measured:
            edges = find_edges(work, attribute, bins.get(column, bins.get("")))
            resolved["bins"][column] = "values" if edges is None else list(edges)
        resolved["kinds"][column] = list(attribute.order or ()) or attribute.kind
        items.append((attribute, None if edges is None else range_tests(edges)))
    for reason, columns in left_out.items():
        if columns:
            work.notes.append(f"Left out as {reason}: {listing(columns)}. `kinds` can keep them.")
    if gaps and row_count and not getattr(options, "target", None):
        shares = listing(f"{column} ({share:.0%})" for column, share in gaps.items())
        work.notes.append(
            f"Often missing: {shares}. Those rows still count in N, so a rule that predicts such "
            f'an attribute has its confidence understated. `where` "{next(iter(gaps))} is not '
            'null" leaves them out.'
        )
    return Typed(render("inputs/attributes.items", attributes=items, yes=YES), "VARCHAR"), resolved
