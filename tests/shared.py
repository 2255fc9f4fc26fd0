"""The verbs, on one database in memory that the tests share: `shared.rules(source, ...)`.

Starting a database is half of a tiny run. Each run still opens its own connection, whose temporary
results no other can see.
"""

from functools import cache, partial

import duckdb

import sqlmine

_NAME = ":memory:shared"


@cache
def _held_open():
    """Compiled code gets two threads. DuckDB takes both for the caller's, and starts none."""
    return duckdb.connect(_NAME).execute("set threads = 2; set external_threads = 2")


def database():
    """A value for `db`."""
    _held_open()
    return _NAME


def _run(verb, *arguments, **options):
    needs_its_own = any(map(options.get, ("into", "memory_limit", "threads")))
    db = options.pop("db", None) or (None if needs_its_own else database())
    return verb(*arguments, db=db, **options)


def __getattr__(verb):
    if verb not in sqlmine.VERBS:
        raise AttributeError(verb)
    return partial(_run, getattr(sqlmine, verb))
