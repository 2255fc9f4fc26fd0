"""Copying results from another database into the DuckDB that mines, as sqlmine wrote them.

After that, whatever reads or replaces results finds them as it would in a DuckDB file.
"""

from collections.abc import Collection
from functools import partial

from sqlmine.catalog import marks, runlog
from sqlmine.catalog.destination import Destination
from sqlmine.catalog.holdings import LISTED, RUNS, Holdings, Record, declared_types, split_name
from sqlmine.catalog.marks import Mark
from sqlmine.catalog.schema import result_tables
from sqlmine.databases.fetch import fetch
from sqlmine.databases.store import Store
from sqlmine.engine.quoting import Name, folded, name, quote
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing


def local_name(text: str) -> str:
    """A name in the other database, as that of its copy in memory."""
    schema, prefix = split_name(text)
    return str(quote(name("memory", schema or "main", prefix)))


def pull_result(work: Workspace, store: Store, text: str, kinds: Collection[str]) -> None:
    """Copy these kinds of table, of the result that `text` names, from one snapshot."""
    schema, prefix = split_name(text)
    with store.snapshot():
        if zone := store.time_zone():  # So that a time is shown as its run showed it.
            work.use_time_zone(zone)
        holdings = Holdings(store, schema)
        if not (held := kinds_held(holdings, prefix)):
            names = [each for each in holdings.prefixes() if kinds_held(holdings, each)]
            raise InputError(
                f'sqlmine has written nothing under the name "{prefix}" in {holdings.schema} of '
                f"{store.title}.{did_you_mean(prefix, names)} "
                + (f"The names there: {listing(names)}." if names else "Check `db`, or mine first.")
            )
        pull(work, holdings, Destination("memory", schema or "main", prefix), held, kinds)


def kinds_held(holdings: Holdings, prefix: str) -> list[str]:
    return [kind for kind in result_tables() if holdings.mark(f"{prefix}_{kind}", prefix)]


def pull(
    work: Workspace,
    holdings: Holdings,
    destination: Destination,
    kinds: Collection[str],
    whole: Collection[str],
) -> list[Name]:
    """Copy these kinds of table and their runs, unless they are here already.

    Of one that is not wanted `whole`, a stub has only its mark, and a row if it has any. Returns
    the stubs.
    """
    prefix, destination = destination.prefix, destination.refreshed(work)
    titles = {f"{prefix}_{kind}": kind for kind in kinds}
    titles = {
        title: kind for title, kind in titles.items() if folded(title) not in destination.existing
    }
    if not titles:
        return []
    runlog.prepare(work, destination)
    records, stubs = holdings.records(titles, prefix), []
    for title, kind in titles.items():
        table, record = destination.beside(title), records.get(title) or as_found(holdings, title)
        mark = destination.mark(record.run_id)
        if kind in whole:
            types = {column: kind for column, kind in record.types.items() if kind}
            columns = types or record.types
            query = holdings.store.sql(
                "databases/store.select", table=holdings.table(title), columns=columns
            )
            rows = fetch(work, holdings.store, query, title, types)
            comments = {column: record.comments.get(column, "") for column in columns}
            marks.create(work, table, rows, comments, record.description, mark)
            work.release(rows)
        else:
            stub = subquery("catalog/pull.stub", has_rows=holdings.has_values(title))
            marks.create(work, table, stub, {"stub": ""}, "", mark)
            stubs.append(table)
    if holdings.has(RUNS):
        holdings.store.attempt(partial(_pull_runs, work, holdings, destination), unless="denied")
    return stubs


def as_found(holdings: Holdings, title: str) -> Record:
    """A table with no row in sqlmine_tables, such as an early export, keeps the server's types."""
    comment, columns = str(holdings.comment(title)), holdings.store.columns(holdings.table(title))
    mark = Mark.in_comment(comment)
    assert mark
    description = LISTED.sub("", comment).removesuffix(str(mark)).rstrip()
    comments = {column: about.comment or "" for column, about in columns.items()}
    return Record(mark.run_id, description, dict.fromkeys(columns), comments)


def _pull_runs(work: Workspace, holdings: Holdings, destination: Destination) -> None:
    types, table = declared_types(RUNS), holdings.table(RUNS)
    query = holdings.store.sql(
        "databases/store.runs", table=table, columns=types, prefix=destination.prefix
    )
    rows = fetch(work, holdings.store, query, RUNS, types)
    work.run("catalog/pull.add_runs", log=destination.beside(RUNS), rows=rows)
