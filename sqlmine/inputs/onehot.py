"""The `onehot` shape: a column per item, holding a flag or a quantity."""

from dataclasses import dataclass

from sqlmine.engine.templates import render, subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.table import Source, Typed
from sqlmine.options.inputs import BasketOptions
from sqlmine.profiling.attribute import NO, YES, is_key_name

_SEVERAL_ROWS = 4
_MANY_ROWS = 20  # No item has a different whole quantity in each of this many baskets.


@dataclass(frozen=True)
class _FlagSurvey:
    """What a column that may hold flags or quantities does hold."""

    stray: str | None  # A value that is no flag and no quantity.
    distinct_count: int
    is_flags: bool
    is_whole: bool
    counts_up: bool  # Its values are consecutive numbers, in any order.


def is_one_hot(work: Workspace, source: Source, columns: list[str]) -> bool:
    """Whether every column holds nothing but true and false, or 1 and 0."""
    kinds = {source.types[column] for column in columns}
    if len(columns) < 2 or kinds == {"BOOLEAN"}:
        return len(columns) >= 2
    with work.blame(f"Cannot read {source.title}."):
        cells = subquery("inputs/onehot.cells", source=source.relation, columns=columns)
        return bool(work.value("inputs/onehot.only_flags", cells=cells))


def one_hot_items(
    work: Workspace, source: Source, free: list[str], options: BasketOptions
) -> Typed:
    given, row_count = _given_kinds(source, options), work.count(source.relation)
    columns = [c for c in free if c != source.present and given.get(c) != "ignore"]
    unsure = [column for column in columns if source.types[column] != "BOOLEAN"]
    surveys = {}
    if unsure:
        cells = subquery("inputs/onehot.cells", source=source.relation, columns=unsure)
        answers = work.run("inputs/onehot.flag_survey", cells=cells, words=YES + NO)
        surveys = {unsure[position]: _FlagSurvey(*figures) for position, *figures in answers}
    keys = [c for c in surveys if c not in given and _names_rows(source, row_count, c, surveys)]
    for column, survey in surveys.items():
        if survey.stray is not None and column not in keys:
            raise InputError(
                f'The column "{column}" of {source.title} holds "{survey.stray}", which is neither '
                "a flag nor a quantity. If it names the basket, give it as `basket`. For an "
                "ordinary table, give `shape` attributes."
            )
    if keys:
        work.notes.append(f"Left out, as it names the rows: {listing(keys)}.")
    columns = [column for column in columns if column not in keys]
    may_be_total = len(columns) > 2 and columns[-1] in surveys and columns[-1] not in given
    if may_be_total and _is_total(work, source, columns, surveys[columns[-1]], options):
        work.notes.append(f"Left out, as it adds up the other columns: {columns.pop()}.")
    by_type: dict[str, list[str]] = {}
    for column in columns:
        by_type.setdefault(source.types[column], []).append(column)
    return Typed(render("inputs/onehot.items", by_type=by_type, source=source, yes=YES), "VARCHAR")


def _given_kinds(source: Source, options: BasketOptions) -> dict[str, str]:
    """`kinds` can say that a column is an item, or that it is none."""
    given = {}
    for column, kind in options.kinds or ():
        if kind not in ("asymmetric_binary", "ignore"):
            raise InputError(
                f'In the shape onehot, `kinds` can only make "{column}" asymmetric_binary, which '
                "is an item, or ignore it. For other kinds, give `shape` attributes."
            )
        if kind != "ignore" or source.find(column):
            given[str(source.column(column, "kinds"))] = str(kind)
    return given


def _names_rows(
    source: Source, row_count: int, column: str, surveys: dict[str, _FlagSurvey]
) -> bool:
    """Whether a column is the rows' id: it differs in every row, as no item's quantity would."""
    own = surveys[column]
    if own.distinct_count < row_count or own.is_flags:
        return False
    if own.stray is not None:
        return row_count > 1 or is_key_name(column)
    if not own.is_whole:
        return False
    counts_rows = own.counts_up and column == next(iter(source.types))
    stands_out = all(survey.is_flags for other, survey in surveys.items() if other != column)
    if row_count >= (_SEVERAL_ROWS if counts_rows or stands_out else _MANY_ROWS):
        return True
    if counts_rows and stands_out and row_count > 2:
        return True
    if is_key_name(column) or (counts_rows and row_count > 2):
        raise InputError(
            f'The column "{column}" of {source.title} has another number in every row. If it '
            f"names the basket, give `basket` {column}. If it is an item, give `shape` onehot and "
            f"`kinds` {column}=asymmetric_binary."
        )
    return False


def _is_total(
    work: Workspace, source: Source, columns: list[str], last: _FlagSurvey, options: BasketOptions
) -> bool:
    """Whether the last column is each row's total, as in a pivot table."""
    if options.totals == "keep" or (last.is_flags and "total" not in columns[-1].lower()):
        return False
    values = {"source": source.relation, "columns": columns}
    adds_up, sums_of_several, says_total = work.row("inputs/onehot.total_column", **values)
    if not adds_up or not (sums_of_several or says_total):
        return False
    is_sure = sums_of_several > 1 and (says_total or "of totals" in source.skipped)
    if not is_sure and not options.totals:
        raise InputError(
            f'The column "{columns[-1]}" of {source.title} may be each row\'s total, or it '
            "may be an item. Give `totals` skip or `totals` keep."
        )
    return True
