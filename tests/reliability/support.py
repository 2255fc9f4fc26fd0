import duckdb

import sqlmine
from tests.support import COLUMNS, lines, objects

OLD, NEW = ["ab", "ab", "c"], ["xyz", "xy", "yz"]


def mine(db, baskets, verb="rules", **options):
    options = {"min_count": 1, "into": "x", "algorithm": "apriori"} | options
    with getattr(sqlmine, verb)(lines(baskets), **COLUMNS, db=db, **options) as result:
        return result.run


def state(con):
    """All that a run could leave behind on a connection, but for its log."""
    tables = objects(con) - {"sqlmine_runs", "sqlmine_levels"}
    return {
        "rows": {table: con.sql(f"from {table} order by all").fetchall() for table in tables},
        "settings": con.sql("select name, value from duckdb_settings()").fetchall(),
        "databases": con.sql("show databases").fetchall(),
    }


def rows_of(baskets, **options):
    with duckdb.connect() as con:
        mine(con, baskets, **options)
        return state(con)["rows"]


def files(folder):
    """Less DuckDB's write-ahead log, which is part of the database."""
    return {
        str(each.relative_to(folder))
        for each in folder.rglob("*")
        if each.is_file() and each.suffix != ".wal"
    }
