"""Where the lines of some baskets are kept."""

from typing import Any

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace


class Executor:
    """The run's own database. On a cluster, a template runs on each part of the baskets."""

    def table(self, work: Workspace, template: str, /, **values: Any) -> Table:
        """Rows that each come from one basket. They stay at the executor."""
        return work.table(template, **values)

    def define(self, work: Workspace, template: str, /, **values: Any) -> Name:
        """The same, where nothing needs the number of rows."""
        return work.table(template, **values)

    def tally(self, work: Workspace, template: str, /, **values: Any) -> Name | Sql:
        """Counts for any statement to read. It must add up the rows that share a key."""
        return subquery(template, **values)


LOCAL = Executor()
