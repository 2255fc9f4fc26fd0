"""A source or a look-up in another database. Only the rows and columns that a run needs travel."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from sqlmine.databases.database import Database, blaming
from sqlmine.databases.fetch import fetch
from sqlmine.databases.query import relation_of, select
from sqlmine.engine.parsing import looks_like_statement
from sqlmine.engine.quoting import Sql
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files import is_named_file
from sqlmine.inputs.roles import QUANTITY_NAMES
from sqlmine.inputs.source import open_table
from sqlmine.inputs.table import Source, fold
from sqlmine.options.source import SourceOptions


class Origin:
    """The database in which a run's tables and queries are read."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._look_ups: dict[str, Source] = {}

    def open(
        self, work: Workspace, text: str, options: SourceOptions, named: Sequence[str]
    ) -> Source:
        """The source. Its look-ups come with it, so that one short snapshot serves them all."""
        if text in self._look_ups:
            return self._look_ups[text]
        labels, taxonomy = (getattr(options, option, None) for option in ("labels", "taxonomy"))
        with blaming(_title(text)), self._database.snapshot():
            source = self._fetch(work, text, partial(_needed, text, options, named), options.where)
            for option, look_up in ("labels", labels), ("taxonomy", taxonomy):
                if isinstance(look_up, str) and not is_named_file(look_up):
                    pick = partial(_item_and_label, options) if option == "labels" else list
                    with blaming(f"`{option}`"):
                        self._look_ups[look_up] = self._look_up(work, look_up, pick)
        return source

    def _look_up(
        self, work: Workspace, text: str, pick: Callable[[list[str]], list[str]]
    ) -> Source:
        """A table that `source_db` lacks may be in the DuckDB that mines."""
        try:
            return self._fetch(work, text, pick, None)
        except InputError as error:
            if self._database.option == "db" or looks_like_statement(text):
                raise
            with suppress(InputError):
                local = open_table(work, text)
                work.notes.append(f"Read {text} in `db`, as `source_db` has no such table.")
                return local
            raise InputError(
                f"{error} A look-up is read in `source_db`, or else in a DuckDB `db`. It may also "
                "be a file."
            ) from None

    def _fetch(
        self, work: Workspace, text: str, pick: Callable[[list[str]], list[str]], where: str | None
    ) -> Source:
        database, title = self._database, _title(text)
        relation = relation_of(database, text)
        no_rows = select(database, relation).limit(0).sql(database.dialect)
        columns = pick(database.column_names(no_rows))
        meeting = select(database, relation, (), where)
        database.check_query(meeting.limit(0).sql(database.dialect))
        if where:
            database.check_condition(where, Sql(meeting.sql(database.dialect)))
        query = select(database, relation, columns, where).sql(database.dialect)
        zone = database.time_zone()  # So that an expression means here what it does in `where`.
        is_zone_known = not zone or work.use_time_zone(zone)
        rows = fetch(work, database, query, title)
        types = work.columns(rows)
        if not is_zone_known and any("TIME ZONE" in kind for kind in types.values()):
            raise InputError(
                f'{title} has times in the zone "{zone}", which DuckDB does not know. '
                "Set PGTZ to a name such as Europe/Paris."
            )
        headings = dict(zip(types, columns, strict=True))
        return Source(
            title,
            rows,
            types,
            is_table=True,
            is_filtered=True,
            has_loose_types=database.dialect == "sqlite",
            headings=headings,
        )


def _title(text: str) -> str:
    return "the query" if looks_like_statement(text) else text


def _item_and_label(options: SourceOptions, columns: list[str]) -> list[str]:
    """The columns among which `labels` finds its two."""
    item = fold(getattr(options, "item", None) or "item")
    return [each for place, each in enumerate(columns) if place < 2 or fold(each) == item]


def _needed(
    title: str, options: SourceOptions, named: Sequence[str], columns: list[str]
) -> list[str]:
    """If the options name the item, the columns that they mention. Otherwise all may hold items."""
    if not getattr(options, "item", None):
        return columns
    given, source = list(_texts(options)), Source(_title(title), Sql(), dict.fromkeys(columns, ""))
    for column in named:
        source.column(column, next((option for option, text in given if text == column), "by"))
    for option, text in given:
        if option == "order_fields" and _mentions(options.where or "", text):
            raise InputError(
                f'`where` is applied in the database, before `order_fields` fills in "{text}". '
                "Fill it in there instead, in a SELECT as the source."
            )
    words = "\n".join([*named, *QUANTITY_NAMES, *(text for _, text in given)])
    return [column for column in columns if _mentions(words, column)]


def _texts(options: SourceOptions) -> Iterator[tuple[str, str]]:
    """Each option that names columns, or holds an expression on them, with each of its values."""
    for name, option in options.declared().items():
        value = getattr(options, name)
        if value and option.kind.metavar == "COLUMN" and name != "columns":
            for each in value if isinstance(value, tuple) else [value]:
                yield name, str(each)


def _mentions(text: str, column: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(fold(column))}(?!\w)", fold(text)))
