"""Numbers written as text. The column as a whole tells which mark is the decimal one."""

from sqlmine.engine.quoting import Name, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Row, Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.table import ColumnValueError, Source, Typed

_MONEY = r"([ \x{a0}]?(\p{Sc}|USD|EUR|GBP|CHF)[ \x{a0}]?)?"


def _pattern(decimal: str, grouping: str) -> str:
    gap = rf"[{grouping}' \x{{2019}}\x{{a0}}\x{{202f}}\x{{2009}}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({gap}\d{{3}})+|[1-9]\d?({gap}\d\d)+{gap}\d{{3}})"
    digits = rf"({whole}([{decimal}]\d+)?|[{decimal}]\d+)([eE][-+]?\d\d?)?"
    unsigned = rf"{_MONEY}{digits}{_MONEY}([ \x{{a0}}]?%)?"
    return rf"{_MONEY}[-+\x{{2212}}]?{unsigned}|{unsigned}-|\({unsigned}\)"


def survey_numbers(work: Workspace, source: Source, columns: list[Name]) -> dict[Name, Row]:
    """What `read_numbers` must know of each of these columns, from one statement."""
    patterns = {"with_point": _pattern(".", ","), "with_comma": _pattern(",", ".")}
    with work.blame(f"Cannot read {source.title}."):
        rows = work.run(
            "inputs/numerals.survey", source=source.relation, columns=columns, **patterns
        )
    return dict.fromkeys(columns, (None,) * 9) | {columns[row[0]]: row[1:] for row in rows}


def read_numbers(
    work: Workspace,
    source: Source,
    column: Name,
    *,
    signs_only: bool = False,
    keep_codes: bool = False,
    survey: Row | None = None,
) -> Typed:
    """A text column as numbers.

    With `signs_only`, it does not matter what 1,234 means. With `keep_codes`, 007 is no number.
    """
    *facts, currencies = survey or survey_numbers(work, source, [column])[column]
    not_point, not_comma, neither, marked, is_plain, is_whole, mostly, has_codes = facts
    subject = f'The column "{column}" of {source.title}'
    strays = {".": not_point, ",": not_comma}
    fitting = [mark for mark, stray in strays.items() if stray is None]
    if not fitting:
        held = f'"{neither:.60}"' if neither else f'both "{not_point}" and "{not_comma}"'
        raise ColumnValueError(
            f"{subject} must hold numbers, but holds {held}. Correct that value.",
            odd_one=(neither or not_point) if mostly else None,
        )
    if len(currencies or ()) > 1 and not signs_only:
        raise ColumnValueError(
            f"{subject} holds amounts in {listing(currencies)}. Convert them to one currency."
        )
    if keep_codes and has_codes:
        raise ColumnValueError(f"{subject} holds codes.")
    # Only files with semicolons between their cells are apt to write a thousand as 1.000.
    in_doubt = len(fitting) == 2 and marked and ("," in marked or source.separator == ";")
    if in_doubt and not source.decimal and not signs_only:
        raise InputError(
            f'{subject} holds "{marked}", where the mark may set off decimals or thousands. '
            "Give `decimal` point or `decimal` comma."
        )
    mark = "," if source.decimal == "comma" and "," in fitting else fitting[0]
    kind = "BIGINT" if is_whole else "DOUBLE"
    values = {
        "is_plain": (is_plain and mark == ".") or is_whole,
        "grouping": ".,".replace(mark, ""),
    }
    return Typed(render("inputs/numerals.number", column=quote(column), type=kind, **values), kind)
