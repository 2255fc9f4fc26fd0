"""What `into` names, and which tables there are sqlmine's to replace: those with its mark."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from sqlmine.catalog import restored
from sqlmine.catalog.marks import Existing, Mark
from sqlmine.catalog.schema import result_tables
from sqlmine.engine.parsing import parse_name
from sqlmine.engine.quoting import Name, folded, name
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, WarehouseError


@dataclass(frozen=True)
class Destination:
    """Where a run's tables go: each is `database`.`schema`.`prefix`_KIND."""

    database: str
    schema: str
    prefix: str
    # The schema's tables and views, by folded name, when it was resolved or last refreshed.
    existing: Mapping[str, Existing] = field(default_factory=dict)
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # See `with_own_side_tables`.

    @property
    def is_temporary(self) -> bool:
        return self.database == "temp"

    def beside(self, table: str) -> Name:
        return name(self.database, self.schema, table)

    def table(self, kind: str) -> Name:
        return self.beside(f"{self.prefix}_{self.stand_ins.get(kind, kind)}")

    def mark(self, run_id: str) -> Mark:
        return Mark(run_id, self.prefix)

    def refreshed(self, work: Workspace) -> Self:
        """The destination with the tables and views that are there now."""
        found = {}
        rows = work.run("catalog/destination.tables", database=self.database, schema=self.schema)
        for table, comment, definition, is_view in rows:
            mark = Mark.in_comment(comment) or Mark.in_definition(definition)
            found[folded(table)] = Existing(self.beside(table), comment, definition, is_view, mark)
        return replace(self, existing=found | restored.recognised(work, found))

    def of_macros(self, work: Workspace) -> Self:
        """The destination with the schema's macros in place of its tables."""
        found = {}
        rows = work.run("catalog/destination.macros", database=self.database, schema=self.schema)
        for macro, comment, run_id in rows:
            mark = Mark(run_id, macro.rpartition("_")[0]) if run_id else None
            found[folded(macro)] = Existing(self.beside(macro), comment, "", False, mark)
        return replace(self, existing=found)

    def writer(self, kind: str) -> str | None:
        """The run that wrote a table, if sqlmine wrote it under this prefix."""
        table = self.existing.get(folded(self.table(kind).parts[-1]))
        return self._run_of(table.mark) if table else None

    def marked_by(self, comment: str) -> str | None:
        """The run whose mark ends a comment, if it wrote under this prefix."""
        return self._run_of(Mark.in_comment(comment))

    def _run_of(self, mark: Mark | None) -> str | None:
        return mark.run_id if mark and folded(mark.prefix) == folded(self.prefix) else None

    def with_own_side_tables(self, kinds: Sequence[str]) -> Self:
        """The destination of a result with these `kinds` of table, the main one first.

        Results of several verbs may share one NAME. NAME_segments and NAME_items stay with the one
        that wrote them. Another's table takes a stand-in name, such as NAME_sequence_segments, and
        keeps it from then on.
        """
        usual = replace(self, stand_ins={})
        declared = {kind: entry for kind, entry in result_tables().items() if "beside" in entry}
        other_results = {
            usual.writer(main)
            for entry in declared.values()
            if kinds[0] not in entry["beside"]
            for main in entry["beside"]
            if main not in kinds
        } - {None}
        stand_ins = {
            entry["stands_in_for"]: kind
            for kind, entry in declared.items()
            if kinds[0] in entry["beside"]
            if usual.writer(kind) or usual.writer(entry["stands_in_for"]) in other_results
        }
        return replace(usual, stand_ins=stand_ins)

    def check_free(self, kinds: Iterable[str]) -> None:
        """Refuse to go on if a table of the user's has the name of one of these kinds."""
        for kind in kinds:
            table = self.table(kind).parts[-1]
            if folded(table) in self.existing and not self.writer(kind):
                raise InputError(
                    f'"{table}" is in the way: sqlmine did not write it into "{self.prefix}", and '
                    "will not replace it. Choose another `into`, or rename or drop it."
                )


def resolve(work: Workspace, into: str | None, *, writing: bool = True) -> Destination:
    """Where `into` points. Without it, temporary tables under a name of their own."""
    if into is None:
        return Destination("temp", "main", work.new_name("result").parts[-1])
    *qualifiers, prefix = parse_name(into, "`into`").parts
    rows = work.run("catalog/destination.schemas")
    current, current_schema = rows[0][4:]
    attached = {folded(row[0]): row for row in rows}
    schemas = {(folded(row[0]), folded(row[1])): row[1] for row in rows}
    local = {schema for database, schema in schemas if database == folded(current)}
    match qualifiers:
        case [database, schema]:
            pass
        case [schema] if folded(schema) in local or folded(schema) not in attached:
            database = current
        case [database]:
            schema = "main"
        case _:
            database, schema = current, current_schema
    if folded(database) not in attached:
        raise InputError(f'`into` names the database "{database}", which is not attached.')
    if folded(database) == "system" or folded(schema) in ("information_schema", "pg_catalog"):
        raise InputError(f'`into` "{into}" is in DuckDB\'s own catalog. Choose another schema.')
    database, _, read_only, system, *_ = attached[folded(database)]
    if writing and system not in ("duckdb", "motherduck"):
        raise InputError(
            f'`into` "{into}" is in the {system} catalog "{database}", which cannot hold the '
            "comments, views and macros of a result. Start `into` with a DuckDB database, as in "
            f"memory.{prefix}, and copy the tables that you need."
        )
    if writing and read_only:
        raise WarehouseError(
            f'The database "{database}" is read-only. Open it for writing, point `into` at a '
            "writable database, or in Python leave `into` out for temporary results."
        )
    spelled = schemas.get((folded(database), folded(schema)))
    return Destination(database, spelled or schema, prefix).refreshed(work)
