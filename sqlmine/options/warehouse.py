"""Options that every verb takes: where results go, and what the run may use."""

from dataclasses import dataclass
from typing import Any

from sqlmine.options import kinds
from sqlmine.options.declare import Options, option


@dataclass(frozen=True, kw_only=True)
class WarehouseOptions(Options):
    db: Any = option(
        kinds.DATABASE,
        "The DuckDB database: a path or, in Python, an open connection. Python's default is in "
        "memory; the command's is $SQLMINE_DB, else warehouse.duckdb.",
    )
    into: str | None = option(
        kinds.text("NAME", "a name such as cross_sell or analytics.cross_sell"),
        "The prefix of the result tables: [database.][schema.]NAME. The command's default is the "
        "source's name. In Python, without it, results are temporary.",
    )
    allow_empty: bool | None = option(
        kinds.SWITCH,
        "Let a source with no rows, or none that count, empty the tables and their exports. "
        "Without it, such a run fails if it would replace any rows.",
    )
    attach: tuple[str, ...] | None = option(
        kinds.several(kinds.path("the path of a DuckDB file")),
        "Another DuckDB file to read from, opened read-only for the run. The tables of "
        "shop.duckdb are then shop.TABLE.",
    )
    wait: int | None = option(
        kinds.whole(0),
        "The seconds to wait for a DuckDB file that another process has locked. Default: an hour "
        "for another sqlmine run, and 10 for any other program.",
    )
    threads: int | None = option(kinds.whole(), "The most threads to use. Default: DuckDB's.")
    memory_limit: int | None = option(
        kinds.SIZE,
        "The memory for the whole process, such as 2GB. Default: DuckDB's, which is 80% of the "
        "machine's or the container's.",
    )


@dataclass(frozen=True, kw_only=True)
class ChangeOptions(Options):
    """Taken by every verb that writes rules."""

    changes: bool | None = option(
        kinds.SWITCH,
        "Also write NAME_changes, which compares the rules with those of the run before. Jobs and "
        "dbt do by default. Once that table exists, every run keeps it current.",
    )
