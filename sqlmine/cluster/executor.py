"""Running sqlmine's own templates beside the baskets, in a DuckDB inside each task."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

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
        query = subquery(template, **values)
        work.observer.statement(str(query))
        needed, stored = self._read_by(query), {table.parts for table in self.stored.values()}
        derived = {table: self._derived[table] for table in needed if table in self._derived}
        sent = {
            table: work.arrow("engine/tables.select", relation=table)
            for table in needed
            if table not in derived and table.parts not in stored
        }
        return self.parts.map(partial(_on_part, task, query, self.stored, sent, derived), only)

    def _read_by(self, sql: Sql) -> list[Name]:
        """Each scratch table that this SQL reads, after those that it is derived from."""
        tokens = tokens_of(str(sql), "A statement")
        words = [token.text for token in tokens if token.token_type == TokenType.IDENTIFIER]
        triples = zip(words, words[1:], words[2:], strict=False)
        found = []
        for table in (name(*triple) for triple in triples if triple[:2] == _SCRATCH):
            found += self._read_by(self._derived[table]) if table in self._derived else []
            found.append(table)
        return list(dict.fromkeys(found))


def _on_part(
    task: Callable[[Any], T],
    query: Sql,
    stored: Mapping[str, Name],
    sent: Mapping[Name, Any],
    derived: Mapping[Name, Sql],
    tables: Tables,
) -> T:
    """Run a query on one part's `tables`, beside small ones `sent` from the driver."""
    with task_workspace() as work:
        for table, rows in {**{stored[key]: tables[key] for key in tables}, **sent}.items():
            work.connection.register(table.parts[-1], rows)
        for table, relation in derived.items():
            work.run("engine/tables.create", table=table, query=relation)
        rows = work.arrow("engine/tables.select", relation=query)
    return task(rows)


@contextmanager
def task_workspace() -> Iterator[Workspace]:
    """A database in memory, on the one core that Spark gives a task."""
    work = Workspace(WarehouseOptions(threads=1))
    with work.connection, work:
        yield work


def _unchanged(rows: Any) -> Any:
    return rows
