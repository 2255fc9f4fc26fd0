"""Items that differ only in case or spacing."""

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted, listing

_NAMED = 5


def settle_spellings(work: Workspace, lines: Sql, items: Table, *, merge: bool) -> Sql | None:
    """Name such items. To `merge` them, returns the lines with each in its commonest spelling."""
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
        f"Spellings that differ only in case or spacing stay apart, for {found}: {named}. "
        "`ignore_case` merges them."
    )
    return None
