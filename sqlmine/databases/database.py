"""A database that can be read, and what its failures mean to a user."""

import re
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from sqlmine.databases.address import title_of
from sqlmine.engine.observer import Observer
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import declarations
from sqlmine.errors import InputError, WarehouseError

Row = tuple[Any, ...]
NUMERIC = "NUMERIC"  # Exact numbers that come as text. Their values decide their DuckDB type.
_BATCH_VALUES = 200_000
_OF_A_QUERY = (None, "no_column", "repeated")  # Kinds of refusal that are the SQL's fault.
_PASSWORD = re.compile(r"://[^:/]*:(.+)@|password=([^&]+)")
# What a driver puts around its server's words.
_WRAPPING = re.compile(
    r"^[A-Z_]+: |\[(libpq|SQLite)\] |Failed to \w+( query)?( '.*?')?: |Execution error \[\w+\]: "
    r"|could not begin COPY: |ERROR:  |\nLINE \d+:.*\n *\^|\s*(Query was:|\nquery:|\. SQLSTATE:).*",
    re.DOTALL,
)


class Refusal(WarehouseError):
    """The other database failed. `kind` is a key of sql/databases/failures.toml, if one fits."""

    def __init__(self, message: str, kind: str | None) -> None:
        super().__init__(message)
        self.kind = kind


class Database(ABC):
    system: str  # What messages call its kind.
    dialect: str  # sqlglot's name for its SQL.
    errors: tuple[type[Exception], ...] = ()  # Its driver's.
    passwords = ""  # Where its driver looks for one.

    def __init__(self, db: Any, option: str, wait: int | None) -> None:
        self.db, self.option, self.wait = db, option, wait
        self.is_borrowed = not isinstance(db, str)
        self.title = f"the {self.system} connection" if self.is_borrowed else title_of(db)
        self.observer = Observer()

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Connect. All that is read in here is from one moment."""

    @abstractmethod
    def batches(self, query: str) -> Generator[Any]:
        """A query's rows, as one or more Arrow batches."""

    def transfer(self, query: str) -> tuple[dict[str, str], Generator[Any]]:
        """`batches` that lose no value, and the DuckDB type of each column that came as another.
        Where the values decide that, it is `NUMERIC` or a key of sql/databases/readings.toml."""
        return {}, self.batches(query)

    def time_zone(self) -> str | None:
        """The session's, if times with a zone can come from it."""
        return None

    def check_query(self, query: str) -> None:  # noqa: B027
        """Refuse a user's SQL in which a name would be taken for text. The query has no rows."""

    def check_condition(self, where: str, meeting: Sql) -> None:  # noqa: B027
        """Refuse a `where` that would mislead here. `meeting` is the rows that meet it."""

    def announce(self, sql: str) -> None:
        self.observer.statement(f"-- To {self.system} ({self.option}):\n{sql.strip()}")

    def column_names(self, query: str) -> list[str]:
        """Those of a query that has no rows."""
        return list(list(self.batches(query))[-1].schema.names)

    def rows(self, query: str) -> list[Row]:
        return [row for batch in self.batches(query) for row in rows_of(batch)]

    @contextmanager
    def explaining(self, *, connecting: bool = False) -> Iterator[None]:
        """Turn the driver's error into one with the cause and the fix, and without the password."""
        try:
            yield
        except self.errors as error:
            said = _WRAPPING.sub("", self._words(error)).strip()
            signs = f"{getattr(error, 'sqlstate', None)} {said}"
            for found in _PASSWORD.finditer("" if self.is_borrowed else self.db):
                for secret in (found[1] or found[2], unquote(found[1] or found[2])):
                    said = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", said)
            said = re.sub(r"\s*\t\s*", " ", said)
            causes = "databases/connecting" if connecting else "databases/failures"
            for kind, entry in declarations(causes).items():
                if re.search(entry["signs"], signs):
                    words = {"option": self.option, "passwords": self.passwords}
                    cause = entry["cause"].format(system=self.system, **words)
                    text = f"{cause}\n{self.system} says: {said}"
                    raise (WarehouseError(text) if connecting else Refusal(text, kind)) from None
            raise Refusal(f"{self.system} says: {said}", None) from None

    def _words(self, error: Exception) -> str:
        return str(error)


def rows_of(batch: Any) -> Iterator[Row]:
    return zip(*(column.to_pylist() for column in batch.columns), strict=True)


def as_batch(rows: Sequence[Row], schema: Any) -> Any:
    return pa.RecordBatch.from_struct_array(pa.array(rows, pa.struct(list(schema))))


def batches_of(cursor: Any, schema: Any) -> Iterator[Any]:
    """The rows that are left in a cursor of Python's database API."""
    while rows := cursor.fetchmany(_BATCH_VALUES // len(schema)):
        yield as_batch(rows, schema)


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Around reading `what` a user named. If nothing else is at fault, their SQL is."""
    try:
        yield
    except Refusal as error:
        kind = InputError if error.kind in _OF_A_QUERY else WarehouseError
        raise kind(f"Cannot read {what}. {error}") from None
