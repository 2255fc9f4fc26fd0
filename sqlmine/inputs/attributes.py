"""An ordinary table's columns as attributes, and the `attributes` shape: items are column=value."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import compress
from typing import Any, TypeVar

from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.table import Source, Typed, names
from sqlmine.inputs.text_columns import typed_columns
from sqlmine.options.attributes import AttributeOptions, Given
from sqlmine.options.inputs import BasketOptions
from sqlmine.profiling.attribute import YES, Attribute, examine
from sqlmine.profiling.bins import Edges, find_edges, range_tests

T = TypeVar("T")
_MOSTLY_FILLED = 0.75
_CELLS_AT_ONCE = 250_000


def read_attributes(
    work: Workspace,
    source: Source,
    row_count: int,
    columns: list[str],
    options: AttributeOptions,
    weight: Sql | None = None,
) -> Iterator[list[Attribute]]:
    """The attributes, in batches of one type. A batch's counts last until the next is asked for.

    A short column costs less than a statement does, so such columns share their statements.
    """
    # A column to ignore need not be there, so that one run's kinds serve for other rows.
    entries = [(c, kind) for c, kind in options.kinds or () if kind != "ignore" or source.find(c)]
    kinds = _by_column(source, entries, "kinds")
    columns = [column for column in columns if kinds.get(column) != "ignore"]
    step = max(_CELLS_AT_ONCE // max(row_count, 1000), 1)
    for first in range(0, len(columns), step):
        given = {column: kinds.get(column) for column in columns[first : first + step]}
        collated = _collated(work, source, list(given))
        batches: defaultdict[tuple[str, Given | None, str], dict[str, Sql]] = defaultdict(dict)
        for column, typed in typed_columns(work, source, given).items():
            batches[typed.type, given[column], column * (column in collated)][column] = typed.sql
        for (column_type, kind, _), batch in batches.items():
            named = listing(f'"{column}"' for column in batch)
            with work.blame(
                f"Cannot read the column{'s' * (len(batch) > 1)} {named} of {source.title}."
            ):
                attributes = examine(
                    work, (source.relation, row_count), batch, column_type, kind, weight
                )
            yield attributes
            work.release(attributes[0].batch)


def _collated(work: Workspace, source: Source, columns: list[str]) -> set[str]:
    """Those with a collation. Stacked with others, they would lose it or pass it on."""
    texts = [column for column in columns if source.types[column] == "VARCHAR"]
    if source.is_text or len(texts) < 2:
        return set()
    answers = work.row(
        "inputs/spelling.compare_loosely", lines=source.relation, columns=names(texts)
    )
    return set(compress(texts, answers))


def _by_column(source: Source, entries: Iterable[tuple[str, T]], option: str) -> dict[str, T]:
    return {column and str(source.column(column, option)): value for column, value in entries}


def attribute_items(
    work: Workspace, source: Source, free: list[str], options: BasketOptions
) -> tuple[Source, Typed, dict[str, Any]]:
    """The rows, a row's list of items, and the `kinds` and `bins` that make the same of others."""
    row_count = work.count(source.relation)
    bins = _by_column(source, options.bins or (), "bins")
    reasons: dict[str, str | None] = {}
    kept: dict[str, Attribute] = {}
    edges: dict[str, Edges | None] = {}
    for batch in read_attributes(work, source, row_count, free, options):
        reasons |= {each.name: _why_left_out(each, row_count, bins) for each in batch}
        useful = [each for each in batch if not reasons[each.name]]
        kept |= {each.name: each for each in useful}
        cut = [(each, bins.get(each.name, bins.get(""))) for each in useful if each.is_measured]
        edges |= find_edges(work, cut)

    resolved: dict[str, Any] = {"kinds": dict.fromkeys(free, "ignore"), "bins": {}}
    gaps: dict[str, float] = {}
    items = []
    for attribute in (kept[column] for column in free if column in kept):
        column, own = attribute.name, edges.get(attribute.name)
        if attribute.count <= _MOSTLY_FILLED * row_count and attribute.kind != "asymmetric_binary":
            gaps[column] = 1 - attribute.count / max(row_count, 1)
        if attribute.is_measured:
            resolved["bins"][column] = "values" if own is None else list(own)
        resolved["kinds"][column] = list(attribute.order or ()) or attribute.kind
        items.append((attribute, None if own is None else range_tests(own)))
    for reason in ("identifiers", "constant"):
        if columns := [column for column in free if reasons.get(column) == reason]:
            work.notes.append(f"Left out as {reason}: {listing(columns)}. `kinds` can keep them.")
    if gaps and row_count and not options.has_target:
        shares = listing(f"{column} ({share:.0%})" for column, share in gaps.items())
        work.notes.append(
            f"Often missing: {shares}. Those rows still count in N, so a rule that predicts such "
            f'an attribute has its confidence understated. `where` "{next(iter(gaps))} is not '
            'null" leaves them out.'
        )
    rows = subquery("inputs/attributes.with_values", attributes=items, source=source.relation)
    listed = Typed(render("inputs/attributes.items", attributes=items, yes=YES), "VARCHAR")
    return replace(source, relation=rows), listed, resolved


def _why_left_out(attribute: Attribute, row_count: int, binned: Container[str]) -> str | None:
    if attribute.name in binned and not attribute.is_measured:
        raise InputError(
            f'`bins` names "{attribute.name}", which is {attribute.kind}. Only interval and ratio '
            "attributes have ranges: correct its values, or its kind in `kinds`."
        )
    if attribute.is_given or attribute.name in binned:
        return None
    if not attribute.distinct or (attribute.distinct == 1 and attribute.count == row_count):
        return "constant"
    return "identifiers" if attribute.is_identifier else None
