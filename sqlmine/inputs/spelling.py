"""Values that can be spelled in several ways."""

import re

from sqlmine.engine.quoting import Sql, Table, name, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted, listing
from sqlmine.inputs.table import FLOATS, Source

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
        work.row("inputs/spelling.compare_loosely", lines=lines, columns=texts) if texts else ()
    )
    loose = intervals + [text for text, is_loose in zip(texts, answers, strict=True) if is_loose]
    values = {"lines": lines, "floats": floats, "loose": {str(c): types[str(c)] for c in loose}}
    if loose:
        return quote(work.table("inputs/spelling.one_spelling", **values))
    return subquery("inputs/spelling.one_spelling", **values) if floats else lines


def note_key_spellings(work: Workspace, source: Source, key: str, unit: str) -> None:
    """Names that people type can split one customer in two. Codes are left alone."""
    first = work.run("inputs/rows.head", source=source.relation, columns=[key], most=_NAMED)
    if all(re.search(r"\d", text) and "@" not in text for (text,) in first):
        return
    for group, count in work.run("inputs/spelling.keys", source=source.relation, key=name(key)):
        spellings = listing((f'"{each}"' for each in group), _NAMED)
        work.notes.append(
            f"Keys that differ only in case, spacing or punctuation stay apart, in "
            f"{counted(count, 'case')}, such as {spellings}. "
            f"If they are one {unit}, spell them alike."
        )


def settle_spellings(work: Workspace, items: Table, *, merge: bool) -> bool:
    """Note the items that differ only in case, spacing, width or a closing full stop.

    Returns whether the caller is to `merge` any.
    """
    groups = work.run("inputs/spelling.groups", items=items, most=_NAMED)
    if not groups:
        return False
    named = "; ".join(listing((f'"{item}"' for item in group), _NAMED) for group, _ in groups)
    found = counted(groups[0][1], "item")
    named += "; and more" if groups[0][1] > _NAMED else ""
    if merge:
        work.notes.append(f"Merged the spellings of {found}, under the first of each: {named}.")
    else:
        work.notes.append(
            f"Spellings that are nearly alike stay apart, for {found}: {named}. "
            "`ignore_case` merges them."
        )
    return merge
