"""A database that can hold results. What one system does its own way is in its subclass."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from sqlmine.databases.database import Database, Refusal, Row
from sqlmine.engine.locks import connection_lock
from sqlmine.engine.quoting import Name, Sql, folded
from sqlmine.engine.templates import declarations, render
from sqlmine.errors import InputError

TOKEN = re.compile(r"""--[^\n]*|'(?:[^']|'')*'|"(?:[^"]|"")*"|;""")  # Of a rendered template.
LOCK_SECONDS, RUN_SECONDS = 60, 3600  # The default `wait`: for any session, and for sqlmine's.


class Dialect(NamedTuple):
    """A system's files in sql/databases/. Its macros say what each statement does."""

    begin: str
    schemas: str
    tables: str
    columns: str
    foreign_keys: str
    create: str
    alter: str
    insert: str
    types: str


class Column(NamedTuple):
    type: str  # In the system's own words.
    comment: str | None = None
    is_computed: bool = False


def spelling(name: str, known: Collection[str]) -> str | None:
    """As in DuckDB, case matters only where two names differ by nothing else."""
    alike = [name] if name in known else [each for each in known if folded(each) == folded(name)]
    return alike[0] if len(alike) == 1 else None


class Store(Database):
    statements: Dialect
    longest_name: int | None = None  # In bytes.
    has_arrays = False
    has_schemas = True
    has_infinity = True
    has_decimals = True
    is_swapping = False  # Whether `reshaping` has sent a statement that publishes by itself.
    connection: Any

    @abstractmethod
    def connect(self, *, writing: bool) -> AbstractContextManager[Any]:
        """The driver's connection to an address or a file."""

    @abstractmethod
    def execute(self, statement: str) -> None: ...

    @abstractmethod
    def insert(self, statement: str, batch: Any) -> None:
        """Run the dialect's `insert` for an Arrow batch."""

    def snapshot(self) -> AbstractContextManager[None]:
        return self.transaction(writing=False)

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[None]:
        """Connect, and do all or nothing. A caller's open transaction is not rolled back."""
        with ExitStack() as stack:
            if self.is_borrowed:
                stack.enter_context(connection_lock(self.db))
                self.connection = self.db
            else:
                with self.explaining(connecting=True):
                    self.connection = stack.enter_context(self.connect(writing=writing))
            if self.is_borrowed and self.is_in_transaction():
                with self.savepoint():
                    yield
                if writing:
                    with self.explaining():
                        self.connection.commit()
                return
            try:
                self.run(self.statements.begin, writing=writing, wait=self.wait)
                yield
                self.run("databases/store.end", step=Sql("commit"))
            except BaseException:
                if self.is_borrowed:  # Closing rolls back, and waits for no rows still to come.
                    with suppress(Refusal):
                        self.run("databases/store.end", step=Sql("rollback"))
                raise

    def is_in_transaction(self) -> bool:
        return False

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        self.run("databases/store.savepoint")
        try:
            yield
        except BaseException:
            with suppress(Refusal):
                self.run("databases/store.release", undo=True)
            raise
        self.run("databases/store.release")

    def attempt(self, action: Callable[[], object], unless: str) -> bool:
        """Whether the action succeeds. A refusal of the kind `unless` does not end the rest."""
        try:
            with self.savepoint():
                action()
        except Refusal as error:
            if error.kind != unless:
                raise
            return False
        return True

    def sql(self, template: str, /, **values: Any) -> str:
        return str(render(template, **values))

    def run(self, template: str, /, **values: Any) -> None:
        """Run a template's statements, one at a time."""
        script = self.sql(template, **values)
        self.announce(script)
        ends = [token.start() for token in self.tokens(script) if token[0] == ";"]
        for start, end in zip([-1, *ends], [*ends, len(script)], strict=True):
            if statement := script[start + 1 : end].strip():
                with self.explaining():
                    self.execute(statement)

    def tokens(self, script: str) -> Iterator[re.Match[str]]:
        return TOKEN.finditer(script)

    def ask(self, template: str, /, **values: Any) -> list[Row]:
        return self.rows(self.sql(template, **values))

    def schemas(self) -> dict[str, bool]:
        """Each schema, and whether it is the current one."""
        return {name: bool(int(flag)) for name, flag in self.ask(self.statements.schemas)}

    def schema(self, wanted: str | None) -> tuple[str, bool]:
        """The schema's name, or that of the current one, and whether it exists."""
        known = self.schemas()
        wanted = wanted or next(filter(known.get, known), "public")
        found = spelling(wanted, known)
        return found or self.new_name(wanted), bool(found)

    def claim(self, schema: str) -> None:
        """Wait for other runs that are writing in the schema, and make later ones wait."""

    def tables(self, schema: str | None) -> dict[str, str]:
        """Each table and view in a schema, with its comment."""
        return dict(self.ask(self.statements.tables, schema=schema))

    def new_name(self, name: str) -> str:
        """The spelling under which a new table or schema can be queried as `name`, unquoted."""
        return name

    def columns(self, table: Name) -> dict[str, Column]:
        found = self.ask(self.statements.columns, table=table)
        return {name: Column(kind, text, bool(int(flag))) for name, kind, text, flag in found}

    def check_unreferenced(self, tables: Sequence[Name]) -> None:
        """Before tables of one schema are emptied or replaced, which a foreign key would follow."""
        own = {folded(table.parts[-1]): table for table in tables}
        for table, referrer in self.ask(self.statements.foreign_keys, schema=tables[0].parts[0]):
            if folded(table) in own:
                raise InputError(
                    f"{referrer} has a foreign key to {own[folded(table)]}, whose rows are to be "
                    "replaced. Drop the key, and join by an id such as rule_id, which stays the "
                    "same from run to run. The tables are as they were."
                )

    def type_for(self, leaf: str, depth: int) -> str:
        """The system's type for DuckDB's type `leaf`, inside `depth` lists."""
        known = declarations(self.statements.types)["written"]
        if depth > self.has_arrays:  # An array cannot be ragged.
            return str(known["lists"])
        family, *sizes = leaf.partition("(")
        return str(known.get(family, known["VARCHAR"])).format("".join(sizes)) + "[]" * depth

    def create(self, table: Name, columns: Mapping[str, Column], comment: str) -> None:
        self.run(self.statements.create, table=table, columns=columns, comment=comment)

    def take_over(self, table: Name) -> None:
        """Make an existing table ready for its rows to be replaced."""

    def lock_out_readers(self, tables: Sequence[Name]) -> None:
        """Before these tables' columns change."""

    def comment(self, table: Name, text: str, columns: Mapping[str, str]) -> bool:
        """Renew a table's comments, if this transaction can. Returns whether it did."""
        return False

    @contextmanager
    def reshaping(self, keep_rows: Mapping[Name, bool]) -> Iterator[Mapping[Name, Name]]:
        """Around creating or altering any of these tables. Yields where to write each."""
        yield {table: table for table in keep_rows}
