"""Options that every verb takes: where results go, and what the run may use."""

import re
from typing import Any

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group, Options
from sqlmine.options.places import is_address

_FILE = re.compile(r"[/\\]|\.(csv|parquet|xlsx|duckdb|sqlite)$", re.IGNORECASE)


class WarehouseOptions(Options):
    db: Any = Group.WRITE.option(
        kinds.DATABASE,
        "The database that holds the source and gets the results: a DuckDB or SQLite file, a "
        "postgresql:// or mysql:// address or, in Python, an open DuckDB or ADBC connection. "
        "Default: $SQLMINE_DB, else warehouse.duckdb; in Python, one in memory.",
    )
    source_db: Any = Group.READ.option(
        kinds.DATABASE,
        "The database with the source and the look-ups, if that is not `db`. It is only read.",
    )
    into: str | None = Group.WRITE.option(
        kinds.text("NAME", "a name such as cross_sell or analytics.cross_sell"),
        "The name that the result tables start with: shop gives shop_rules and so on. It may have "
        "a schema and a database, as in analytics.shop. Default: the source's name; in Python, "
        "temporary tables.",
    )
    allow_empty: bool | None = Group.WRITE.option(
        kinds.SWITCH,
        "Let an empty source replace the tables, and their exports, with empty ones. Without it, "
        "such a run fails and the earlier rows stay.",
    )
    attach: tuple[str, ...] | None = Group.READ.option(
        kinds.several(kinds.path("the path of a DuckDB file")),
        "Another DuckDB file to read from, opened read-only for the run. The tables of "
        "shop.duckdb are then shop.TABLE. Only where `db` is DuckDB.",
    )
    wait: int | None = Group.METHOD.option(
        kinds.whole(0),
        "The seconds to wait for a database that another process has locked. Default: an hour "
        "for another sqlmine run, and 10 for any other program; outside DuckDB, 60.",
    )
    threads: int | None = Group.METHOD.option(
        kinds.whole(), "The most threads to use. Default: DuckDB's."
    )
    memory_limit: int | None = Group.METHOD.option(
        kinds.SIZE,
        "The memory for the whole process, such as 2GB. Default: DuckDB's, which is 80% of the "
        "machine's or the container's.",
    )

    def check(self) -> None:
        super().check()
        unquoted = re.sub('"[^"]*"', "", self.into or "")
        if _FILE.search(unquoted) or is_address(unquoted):
            raise InputError(
                "`into` names tables, such as analytics.shop, and takes no path or address. Give "
                "the database as `db`. For files, here or on S3, mine and then run sqlmine export. "
                "If it is a name, put it in double quotes."
            )
