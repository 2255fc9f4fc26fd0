"""The query that is sent to another database. sqlglot builds it in that database's dialect.

The user's own SQL goes in as written, so that all of the dialect works and keeps its meaning.
"""

import re
from collections.abc import Iterable

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from sqlmine.databases.database import Database
from sqlmine.databases.store import Store, spelling
from sqlmine.engine.parsing import looks_like_statement, parse_condition, parse_name, parse_query
from sqlmine.engine.quoting import Name
from sqlmine.errors import InputError, did_you_mean, listing


def relation_of(database: Database, source: str) -> exp.Expr:
    """A table or one SELECT, to stand after FROM."""
    if looks_like_statement(source):
        return exp.alias_(exp.var(str(parse_query(source, database.dialect))), "source")
    return as_table(_find_table(database, source))


def as_table(table: Name) -> exp.Table:
    own, schema, catalog, *_ = *table.parts[::-1], "", ""
    return exp.table_(own, schema, catalog, quoted=True)


def select(
    database: Database, relation: exp.Expr, columns: Iterable[str] = (), where: str | None = None
) -> exp.Select:
    """These columns, or else all, of the rows that meet `where`."""
    listed = [exp.column(column, quoted=True) for column in columns]
    query = exp.select(*listed or "*").from_(exp.From(this=relation))
    if where:
        query = query.where(exp.var(str(parse_condition(where, "`where`", database.dialect))))
    return query


def name_in(source: str) -> Name:
    """A table's name, whose parts may be in double quotes or backticks."""
    quoted = re.sub("`([^`]+)`", lambda part: '"' + part[1].replace('"', '""') + '"', source)
    return parse_name(quoted, "The source")


def _find_table(database: Database, source: str) -> Name:
    *schema, table = name_in(source).parts
    if not isinstance(database, Store):  # So the database folds an unquoted name, by its own rule.
        return Name(tuple(part.name for part in _normalised(source, database.dialect).parts))
    if schema:
        schemas = database.schemas()
        if not (found := spelling(schema[-1], schemas)):
            raise InputError(
                f'{database.system} has no schema "{schema[-1]}", nor is "{source}" a file.'
                f"{did_you_mean(schema[-1], schemas) or f' Check `{database.option}`.'}"
            )
        schema[-1] = found
    known = database.tables(schema[-1] if schema else None)
    if found := spelling(table, known):
        return Name((*schema, found))
    namesakes = (
        database.ask("databases/store.namesakes", table=table) if database.has_schemas else []
    )
    hint = " or ".join(map(".".join, namesakes))
    own = sorted(each for each, comment in known.items() if "sqlmine " not in comment)
    raise InputError(
        f'{database.system} has no table "{source}" that this user can see, nor is that a file.'
        + (f" Did you mean {hint}?" if hint else did_you_mean(table, known))
        + (f" Its tables: {listing(own)}." if own else f" Check `{database.option}`." * (not hint))
    )


def _normalised(source: str, dialect: str) -> exp.Table:
    try:
        return normalize_identifiers(exp.to_table(source, dialect=dialect), dialect=dialect)
    except SqlglotError:
        return as_table(name_in(source))
