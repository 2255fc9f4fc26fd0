"""What `into` names, and which tables there are sqlmine's to replace.

A table's comment ends with the run that wrote it and the `into` it was written under. The mark
goes when the table goes, so a user's table of the same name is never taken for sqlmine's.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sqlmine.engine.parsing import parse_name
from sqlmine.engine.quoting import Name, name
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, WarehouseError

_MARK = re.compile(r"Written by sqlmine run ([0-9a-f-]{36}) into (.*)\.\Z", re.DOTALL)


@dataclass(frozen=True)
class Existing:
    """A table, view or macro that is in the warehouse now."""

    comment: str


@dataclass(frozen=True)
class Destination:
    database: str
    schema: str
    prefix: str

    @property
    def is_temporary(self) -> bool:
        return self.database == "temp"

    def beside(self, table: str) -> Name:
        return name(self.database, self.schema, table)

    def table(self, kind: str) -> Name:
        return self.beside(f"{self.prefix}_{kind}")

    def mark(self, run_id: str) -> str:
        return f"Written by sqlmine run {run_id} into {self.prefix}."

    def existing(self, work: Workspace) -> dict[str, Existing]:
        """What is in the schema, by name in lower case."""
        rows = work.run("catalog/existing", database=self.database, schema=self.schema)
        return {table.lower(): Existing(comment or "") for table, comment in rows}

    def existing_macros(self, work: Workspace) -> dict[str, Existing]:
        rows = work.run("catalog/existing_macros", database=self.database, schema=self.schema)
        return {macro.lower(): Existing(comment or "") for macro, comment in rows}

    def writer(self, existing: dict[str, Existing], kind: str) -> str | None:
        """The run that wrote a table, if sqlmine wrote it under this prefix."""
        table = existing.get(self.table(kind).parts[-1].lower())
        return self.marked_by(table.comment) if table else None

    def marked_by(self, comment: str) -> str | None:
        """The run whose mark ends a comment, if it wrote under this prefix."""
        mark = _MARK.search(comment)
        return mark[1] if mark and mark[2].lower() == self.prefix.lower() else None

    def check_free(self, existing: dict[str, Existing], kinds: Iterable[str]) -> None:
        for kind in kinds:
            table = self.table(kind).parts[-1]
            if table.lower() in existing and not self.writer(existing, kind):
                raise InputError(
                    f'"{table}" is in the way: sqlmine did not write it into "{self.prefix}", and '
                    "will not replace it. Choose another `into`, or rename or drop it."
                )


def resolve(work: Workspace, into: str | None, *, writing: bool = True) -> Destination:
    """Where `into` points. Without it, temporary tables under a name of their own."""
    if into is None:
        return Destination(*work.new_name("result").parts)
    *qualifiers, prefix = parse_name(into, "`into`").parts
    rows = work.run("catalog/databases")
    current, current_schema = rows[0][3:]
    attached = {row[0].lower(): row for row in rows}
    schemas: dict[tuple[str, str], str] = {(row[0].lower(), row[1].lower()): row[1] for row in rows}
    match qualifiers:
        case [database, schema]:
            pass
        case [schema] if (
            current.lower(),
            schema.lower(),
        ) in schemas or schema.lower() not in attached:
            database = current
        case [database]:
            schema = "main"
        case _:
            database, schema = current, current_schema
    if database.lower() not in attached:
        raise InputError(f'`into` names the database "{database}", which is not attached.')
    if database.lower() == "system" or schema.lower() in ("information_schema", "pg_catalog"):
        raise InputError(f'`into` "{into}" is in DuckDB\'s own catalog. Choose another schema.')
    database, _, read_only, *_ = attached[database.lower()]
    if writing and read_only:
        raise WarehouseError(
            f'The database "{database}" is read-only. Open it for writing, point `into` at a '
            "writable database, or in Python leave `into` out for temporary results."
        )
    spelled = schemas.get((database.lower(), schema.lower()))
    return Destination(database, spelled or schema, prefix)
