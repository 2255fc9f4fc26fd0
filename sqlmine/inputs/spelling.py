"""Values that can be spelled in several ways."""

import re

from sqlmine.engine.quoting import Sql, Table, name, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted, listing
from sqlmine.inputs.table import Source

FLOATS = ("FLOAT", "DOUBLE")
_NAMED = 5


def one_spelling(work: Workspace, lines: Sql, types: dict[str, str]) -> Sql:
    """The lines, with one spelling for the values of these columns that DuckDB holds to be equal.

    Those are 0.0 and -0.0, 1 day and 24 hours, and texts under a collation. DuckDB would keep
    whichever it met first. NaN becomes NULL.
    """
    floats, intervals, texts = (
        [name(column) for column, kind in types.items() if kind in kinds]
        for kinds in (FLOATS, ("INTERVAL",), ("VARCHAR",))
    )
    answers = (
        work.row("inputs/lines/queries.compare_loosely", lines=lines, columns=texts)
        if texts
        else ()
    )
    loose = intervals + [text for text, is_loose in zip(texts, answers, strict=True) if is_loose]
    values = {"lines": lines, "floats": floats, "loose": {str(c): types[str(c)] for c in loose}}
    if loose:
        return quote(work.table("inputs/lines/one_spelling", **values))
    return subquery("inputs/lines/one_spelling", **values) if floats else lines


def note_key_spellings(work: Workspace, source: Source, key: str, unit: str) -> None:
    """Names that people type can split one customer in two. Codes are left alone."""
    first = work.run("inputs/rows/queries.head", source=source.relation, columns=[key], most=_NAMED)
    if all(re.search(r"\d", text) and "@" not in text for (text,) in first):
        return
    for group, count in work.run("inputs/key_spellings", source=source.relation, key=name(key)):
        spellings = listing((f'"{each}"' for each in group), _NAMED)
        work.notes.append(
            f"Keys that differ only in case, spacing or punctuation stay apart, in "
            f"{counted(count, 'case')}, such as {spellings}. "
            f"If they are one {unit}, spell them alike."
        )


def settle_spellings(work: Workspace, lines: Sql, items: Table | Sql, *, merge: bool) -> Sql | None:
    """Name the items that differ only in case, spacing, width or a closing full stop.

    To `merge` them, returns the lines with each in its commonest spelling.
    """
    groups = work.run("inputs/spelling_groups", items=items, most=_NAMED)
    if not groups:
        return None
    named = "; ".join(listing((f'"{item}"' for item in group), _NAMED) for group, _ in groups)
    found = counted(groups[0][1], "item")
    named += "; and more" if groups[0][1] > _NAMED else ""
    if merge:
        work.notes.append(f"Merged the spellings of {found}, under the first of each: {named}.")
        return subquery("inputs/respell", lines=lines, items=items)
    work.notes.append(
        f"Spellings that are nearly alike stay apart, for {found}: {named}. "
        "`ignore_case` merges them."
    )
    return None
