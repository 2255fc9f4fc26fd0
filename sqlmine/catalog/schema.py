"""The result tables, as each package declares them in its sql/*/tables.toml.

A table has a `comment`, and `columns` in order with theirs. The texts become COMMENTs and the
manual's reference. `view_of` marks a view, and names the table that it reads. The command prints
the `shown` columns in `order` (a minus descends), from the table's `shortlist` if that has rows.
Those `also_shown` follow, if the table has them.
The user's own columns break ties or, if the table is `grouped`, sort first.
A table that `stands_in_for` another is declared as that one is: see
`Destination.with_own_side_tables`.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import takewhile
from typing import Any

from sqlmine.engine.templates import declarations, folders_with
from sqlmine.errors import InputError, did_you_mean, listing


@cache
def result_tables() -> dict[str, Any]:
    """Every kind of result table: NAME_rules is of the kind "rules"."""
    files = (declarations(f"{folder}/tables") for folder in folders_with("tables.toml"))
    found = {kind: entry for file in files for kind, entry in file.items()}
    return {
        kind: found.get(entry.get("stands_in_for"), {}) | entry for kind, entry in found.items()
    }


def declared(kind: str) -> dict[str, Any]:
    return dict(result_tables()[kind])


def own_columns(kind: str) -> set[str]:
    """Every column that sqlmine may name in a table of this kind."""
    totals = declarations("frequent/totals").values() if kind in ("itemsets", "rules") else ()
    return {*declared(kind)["columns"], *declarations("association/measures")}.union(*totals)


def writable_columns(kind: str) -> set[str]:
    """`own_columns`, and those that a table takes from the rules or from a sample."""
    return {*own_columns(kind), *own_columns("rules"), "is_estimate"}


def leading_columns(kind: str, columns: Iterable[str]) -> list[str]:
    """Those of a table's columns that are the user's: its segment, or its basket's key."""
    own = own_columns(kind)
    return list(takewhile(lambda column: column not in own, columns))


def check_keys_free(keys: Iterable[str], own: Collection[str]) -> None:
    """Refuse a key of the user's that has the name of one of a table's `own` columns."""
    for column in keys:
        if column.lower() in own:
            raise InputError(
                f'The key "{column}" has the name of a result column. Rename it in a SELECT.'
            )


def sort_keys(order: Iterable[str], columns: Collection[str]) -> list[tuple[str, bool]]:
    """Those of an `order` such as ["-lift", "label"] that a table has, and if they descend."""
    return [(key.lstrip("-"), key[0] == "-") for key in order if key.lstrip("-") in columns]


def pick_columns(wanted: Iterable[str], known: Mapping[str, str], kind: str) -> dict[str, str]:
    """The `columns` option, checked against the columns that a table can have."""
    picked = [column.strip().lower() for column in wanted]
    for column in picked:
        if column not in known:
            raise InputError(
                f'The {kind} table has no column "{column}".'
                f"{did_you_mean(column, known, 'columns')} Its columns: {listing(known, 60)}."
            )
    return {column: known[column] for column in picked}
