"""Running sqlmine's own templates beside the baskets, in a DuckDB inside each task."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sqlglot.tokenizer_core import TokenType

from sqlmine.cluster.parts import Parts, Tables
from sqlmine.engine.executor import Executor
from sqlmine.engine.parsing import tokens_of
from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.options.warehouse import WarehouseOptions

T = TypeVar("T")
_SCRATCH = ("temp", "main")


@dataclass
class SparkExecutor(Executor):
    """Runs a template on each part. Only tasks have its tables: the driver cannot read them."""

    parts: Parts
    stored: Mapping[str, Name]  # What statements call each of a part's tables.
    _derived: dict[Name, Sql] = field(default_factory=dict)  # Made anew by each task.

    def table(self, work: Workspace, template: str, /, **values: Any) -> Table:
        table = self.define(work, template, **values)
        counts = self.map(work, _unchanged, "engine/tables.count", relation=table)
        return Table(table.parts, sum(count[0][0].as_py() for count in counts))

    def define(self, work: Workspace, template: str, /, **values: Any) -> Name:
        table = work.new_name(template)
        self._derived[table] = subquery(template, **values)
        return table

    def tally(self, work: Workspace, template: str, /, **values: Any) -> Table:
        return work.store(self.map(work, _unchanged, template, **values))

    def map(
        self,
        work: Workspace,
        task: Callable[[Any], T],
        template: str,
        /,
        *,
        only: int | None = None,
        **values: Any,
    ) -> Iterator[T]:
        """The task's answer to the template's rows in each part, as an Arrow table."""
        query = _Query(subquery(template, **values), task, self.stored)
        work.observer.statement(str(query.sql))
        self._provide(work, query, query.sql)
        return self.parts.map(query, only)

    def _provide(self, work: Workspace, query: "_Query[Any]", sql: Sql) -> None:
        """Give the query each table that this SQL reads, after those that they read."""
        stored = {table.parts for table in self.stored.values()}
        for table in _scratch_tables(sql):
            if table in self._derived:
                self._provide(work, query, self._derived[table])
                query.derived[table] = self._derived[table]
            elif table.parts not in stored and table not in query.sent:
                query.sent[table] = work.arrow("engine/tables.select", relation=table)


@dataclass(frozen=True)
class _Query(Generic[T]):
    """A statement and the tables that it reads, to be sent to each part."""

    sql: Sql
    task: Callable[[Any], T]
    stored: Mapping[str, Name]
    sent: dict[Name, Any] = field(default_factory=dict)  # Small tables from the driver.
    derived: dict[Name, Sql] = field(default_factory=dict)

    def __call__(self, tables: Tables) -> T:
        with task_workspace() as work:
            held = {self.stored[key]: rows for key, rows in tables.items()}
            for table, rows in (held | self.sent).items():
                work.connection.register(table.parts[-1], rows)
            for table, relation in self.derived.items():
                work.run("engine/tables.create", table=table, query=relation)
            rows = work.arrow("engine/tables.select", relation=self.sql)
        return self.task(rows)


@contextmanager
def task_workspace() -> Iterator[Workspace]:
    """A database in memory, on the one core that Spark gives a task."""
    work = Workspace(WarehouseOptions(threads=1))
    with work.connection, work:
        yield work


def _scratch_tables(sql: Sql) -> list[Name]:
    tokens = tokens_of(str(sql), "A statement")
    words = [token.text for token in tokens if token.token_type == TokenType.IDENTIFIER]
    triples = zip(words, words[1:], words[2:], strict=False)
    return [name(*triple) for triple in triples if triple[:2] == _SCRATCH]


def _unchanged(rows: Any) -> Any:
    return rows
