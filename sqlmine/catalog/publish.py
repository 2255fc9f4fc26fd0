"""Swapping all of a run's tables, and its log row, in one transaction."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlmine.catalog import changes, emptying, marks, runlog
from sqlmine.catalog.destination import Destination
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.schema import declared, result_tables
from sqlmine.engine.locks import lock
from sqlmine.engine.quoting import Name, Sql, folded
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import SqlmineError, listing

UNCHANGED = "Nothing has changed, so nothing was published."


@dataclass(frozen=True)
class Macro:
    """A table macro to store as NAME_`kind`. `definition` starts at its parameters."""

    kind: str
    definition: Sql
    comment: str


@dataclass(frozen=True)
class Output:
    """A table to publish as NAME_`kind`: `columns`, each with its comment, out of `query`."""

    kind: str
    query: Sql
    columns: Mapping[str, str]
    macros: Sequence[Macro] = ()
    alongside: Callable[[], None] | None = None  # Further writes, for the same transaction.
    recount: changes.Recount | None = None  # For rules: how NAME_changes counts the dropped ones.


def publish(
    work: Workspace,
    destination: Destination,
    run: Run,
    outputs: Sequence[Output],
    *,
    with_changes: bool = False,
) -> dict[str, Name]:
    """Replace the tables and log the run, all or nothing. Returns the tables written, by kind.

    NAME_changes is written if `with_changes` asks for it, or if an earlier run wrote it.
    """
    work.observer.stage("Writing the tables")
    with lock("into", str(destination.table("")).lower()), _all_or_nothing(work):
        kinds = [output.kind for output in outputs]
        destination = destination.refreshed(work).with_own_side_tables(kinds)
        emptying.check(work, destination, run, kinds)
        comparison = None
        if changes.RULES in kinds and (with_changes or destination.writer(changes.KIND)):
            comparison = changes.Comparison(work, destination)
            kinds.append(changes.KIND)
        destination.check_free(kinds)
        lost_its_view = _settle_leftovers(work, destination, kinds)
        macros = [macro for output in outputs for macro in output.macros]
        if macros or lost_its_view:
            _drop_macros(work, destination, kinds, [macro.kind for macro in macros])
        for output in outputs:
            if output.alongside:
                output.alongside()
            _write(work, destination, run, output)
        mark = str(destination.mark(run.run_id))
        for macro in macros:
            place = destination.table(macro.kind)
            work.run("catalog/objects.create_macro", place=place, macro=macro, mark=mark)
        if comparison:
            rules = outputs[kinds.index(changes.RULES)]
            # The table is quicker to read than its query, unless `columns` left the id out.
            new = destination.table(changes.RULES) if "rule_id" in rules.columns else rules.query
            query, columns = comparison.against(new, run, rules.recount)
            _write(work, destination, run, Output(changes.KIND, query, columns))
            comparison.remark()
        run.finish("done")
        runlog.append(work, destination, run)
    return {kind: destination.table(kind) for kind in kinds}


def leave_as_they_are(
    work: Workspace, destination: Destination, run: Run, kinds: Sequence[str]
) -> dict[str, Name]:
    """Log a run that found its tables up to date. Returns them, by kind."""
    for kind in kinds:
        if "view_of" not in declared(kind):
            run.row_counts[kind] = work.count(destination.table(kind))
    run.notes.append(UNCHANGED)
    run.finish("done")
    with work.transaction():
        runlog.append(work, destination, run)
    return {kind: destination.table(kind) for kind in kinds}


@contextmanager
def _all_or_nothing(work: Workspace) -> Iterator[None]:
    """DuckDB has no savepoints, so a caller's transaction must not outlive half of a swap."""
    try:
        with work.transaction():
            yield
    except BaseException:
        if work.in_callers_transaction:
            with suppress(SqlmineError):
                work.run("catalog/objects.abort")
        raise


def _write(work: Workspace, destination: Destination, run: Run, output: Output) -> None:
    entry, table = declared(output.kind), destination.table(output.kind)
    comment, mark = entry["comment"], destination.mark(run.run_id)
    row_count = marks.create(
        work, table, output.query, output.columns, comment, mark, is_view="view_of" in entry
    )
    if row_count is not None:
        run.row_counts[output.kind] = row_count


def _drop_macros(
    work: Workspace, destination: Destination, replaced: list[str], coming: list[str]
) -> None:
    """Drop the macros that fit only the `replaced` tables, and make way for the `coming` ones."""
    outdated = {destination.writer(kind) for kind in replaced}
    macros, prefix = destination.of_macros(work), f"{folded(destination.prefix)}_"
    macros.check_free(coming)
    for kind in (macro.removeprefix(prefix) for macro in macros.existing):
        if (writer := macros.writer(kind)) and (writer in outdated or kind in coming):
            work.run("catalog/objects.drop_macro", place=destination.table(kind))


def _settle_leftovers(work: Workspace, destination: Destination, kinds: list[str]) -> bool:
    """Deal with the tables of earlier runs that this one does not write. Returns if a view went.

    A table stays, and is named in a note. A view over a replaced table would break, so it goes.
    """
    dropped = False
    stale, broken_up = [], {destination.writer(kind) for kind in kinds}
    replaced = set(map(destination.table, kinds))
    for kind, entry in result_tables().items():
        if destination.table(kind) in replaced or not destination.writer(kind):
            continue
        if entry.get("view_of") in kinds:
            work.run("catalog/objects.drop", table=destination.table(kind), is_view=True)
            dropped = True
        elif destination.writer(kind) in broken_up:
            stale.append(destination.table(kind).parts[-1])
    if stale:
        work.notes.append(f"Left as an earlier run wrote them: {listing(stale)}.")
    return dropped
