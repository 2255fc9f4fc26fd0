"""What a job reads: files, which are found from the jobs file's folder, and tables."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from sqlglot import exp

from sqlmine.engine.parsing import (
    found_in,
    looks_like_statement,
    parse_condition,
    parse_name,
    parse_query,
    parse_select,
)
from sqlmine.engine.quoting import Name, name, quote
from sqlmine.errors import InputError
from sqlmine.inputs.files import looks_like_path
from sqlmine.inputs.source import tables_read
from sqlmine.jobs.variables import Variables
from sqlmine.options import kinds
from sqlmine.options.declare import Option
from sqlmine.options.places import NOT_FILES, is_address

_WHERE = "select 1 where "
_SOURCE = Option("source", kinds.SOURCE)
_FILE = Option("source", kinds.path("a path that this system can look up"))


def beside(folder: Path, path: str) -> str:
    """A path from the folder. An address, or a database in memory, stays as it is."""
    return path if is_address(path) or path.startswith((*NOT_FILES, "~")) else str(folder / path)


@dataclass
class JobInputs:
    """Makes one job's sources and conditions ready to run, and notes what they name."""

    folder: Path
    variables: Variables
    dialect: str = "duckdb"  # That of the database which holds the job's tables.
    tables: list[Name] = field(default_factory=list)
    in_source: list[Name] = field(default_factory=list)  # Those of `tables` that the source names.
    files: list[str] = field(default_factory=list)

    def source(self, written: object, what: str) -> str:
        if not isinstance(written, str) or not written.strip() or "\0" in written:
            raise InputError(f"{what} must be a table's name, one SELECT, or a file.")
        if not looks_like_path(written) and looks_like_statement(written):
            query = self.variables.fill_sql(_SOURCE.parse(written), what, self.dialect)
            if self.dialect == "duckdb":
                parse_select(query)
            else:
                parse_query(query, self.dialect)
            return self._query(query, self.dialect)
        text: str = _SOURCE.parse(self.variables.fill(written))
        if self._is_file(text):
            return self._file(text)
        if looks_like_statement(text):
            raise InputError(f"A variable would turn {what} into SQL. Write the query in the file.")
        self.tables.append(parse_name(text, what))
        return text

    def condition(self, written: str, what: str, dialect: str) -> str:
        condition = self.variables.fill_sql(written, what, dialect)
        parse_condition(condition, what, dialect)
        return self._query(_WHERE + condition, dialect).removeprefix(_WHERE)

    def _is_file(self, text: str) -> bool:
        """A bare word is a table's name, even if a file beside the job has it too."""
        return looks_like_path(text) or ("." in text and os.path.isfile(beside(self.folder, text)))  # noqa: PTH113

    def _file(self, path: str) -> str:
        self.files.append(path if "://" in path else _FILE.parse(beside(self.folder, path)))
        return self.files[-1]

    def _query(self, query: str, dialect: str) -> str:
        self.tables += [name(*(part.name for part in t.parts)) for t in tables_read(query, dialect)]
        if dialect != "duckdb":  # No other reads files.
            return query
        paths = [each for each in _possible_paths(query) if looks_like_path(each.name)]
        for path in sorted(paths, key=lambda each: -each.meta["start"]):
            before, after = query[: path.meta["start"]], query[path.meta["end"] + 1 :]
            query = f"{before}{quote(self._file(path.name))}{after}"
        return query


def _possible_paths(query: str) -> Iterator[exp.Expr]:
    """Where a path may stand: from 'a.csv', and first in read_csv('a.csv') or its like."""
    for table in found_in(query, exp.Table):
        if isinstance(table.this, exp.Identifier) and not table.db:
            yield table.this
        elif isinstance(table.this, exp.Func):
            for first in islice(table.this.iter_expressions(), 1):
                listed = first.expressions if isinstance(first, exp.Array) else [first]
                yield from (each for each in listed if each.is_string)
