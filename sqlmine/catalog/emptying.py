"""An empty source, such as a failed load leaves, empties no result unless the user has asked."""

import json
from collections.abc import Callable, Sequence

from sqlmine.catalog import runlog
from sqlmine.catalog.destination import Destination
from sqlmine.catalog.runlog import Run
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted


def check_export(run: Run | None, target: str, has_rows: Callable[[], bool]) -> None:
    """Refuse to replace an exported copy that has rows with the tables of an empty source."""
    if run and _is_guarded(run) and has_rows():
        raise _refusal(run, target)


def check(work: Workspace, destination: Destination, run: Run, kinds: Sequence[str]) -> None:
    """Refuse to replace these kinds of table, if that would lose a result to an empty source."""
    if not _is_guarded(run):
        return
    writers = {kind: writer for kind in kinds if (writer := destination.writer(kind))}
    logged = runlog.read(work, destination, list(writers.values()))
    for kind, writer in writers.items():
        table = destination.table(kind)
        was_empty = writer in logged and _had_no_data(logged[writer])  # A profile still has rows.
        if not was_empty and work.count(table):
            raise _refusal(run, table.parts[-1])


def _refusal(run: Run, kept: str) -> InputError:
    skipped = ", ".join(f"{counted(rows, 'row')} {why}" for why, rows in run.skipped.items())
    cause = "The source has no rows" + " that meet `where`" * ("where" in json.loads(run.options))
    if run.rows_read:
        cause = f"No row of the source counts{f' (skipped: {skipped})' if skipped else ''}"
    return InputError(
        f'{cause}, so "{kept}" stays as it was, with the other tables. Check the source or, if an '
        "empty result is right, mine with `allow_empty`."
    )


def _is_guarded(run: Run) -> bool:
    return _had_no_data(run) and not json.loads(run.options).get("allow_empty")


def _had_no_data(run: Run) -> bool:
    if run.basket_count is None:
        return run.rows_read is not None and run.rows_read == run.rows_skipped
    return 0 in (run.basket_count, run.item_count)
