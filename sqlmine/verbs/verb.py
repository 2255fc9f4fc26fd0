"""What a verb is, and the frame that every run shares: check, build, publish, log."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, Signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlmine.catalog import changes, runlog
from sqlmine.catalog.destination import Destination, resolve
from sqlmine.catalog.publish import Output, leave_as_they_are, publish
from sqlmine.catalog.result import Presenter, Result, drop_temporary
from sqlmine.catalog.runlog import Run
from sqlmine.databases.address import is_elsewhere
from sqlmine.databases.opening import open_database
from sqlmine.engine.interrupts import uninterrupted
from sqlmine.engine.observer import Observer
from sqlmine.engine.parsing import looks_like_statement
from sqlmine.engine.quoting import Name
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, SqlmineError, needing_threads
from sqlmine.inputs.files import is_file
from sqlmine.inputs.source import describe
from sqlmine.options.declare import Option
from sqlmine.options.kinds import SOURCE as ANY_SOURCE
from sqlmine.options.places import NOT_FILES, SCHEME
from sqlmine.options.warehouse import WarehouseOptions

if TYPE_CHECKING:
    from sqlmine.inputs.baskets import Baskets
    from sqlmine.inputs.remote import Origin
    from sqlmine.integrations.elsewhere import Elsewhere
    from sqlmine.sequential.model import Events

SOURCE = Option(
    "source",
    ANY_SOURCE,
    "A table or view, one SELECT, a file or glob, a frame, a relation, or a list of lists.",
)


@dataclass(frozen=True)
class Job:
    """One run, as a verb's `build` sees it. It fills in `run` as it learns the figures."""

    work: Workspace
    source: object
    destination: Destination
    run: Run

    def record_reading(self, read: "Baskets | Events") -> None:
        run, reading = self.run, read.reading
        run.basket_count, run.item_count = read.count, read.item_count
        run.rows_read, run.skipped = reading.rows_read, reading.skipped
        run.rows_skipped = sum(reading.skipped.values())
        if reading.resolved:  # So that `recommend` can make the same items.
            run.options = json.dumps(json.loads(run.options) | reading.resolved, ensure_ascii=False)


@dataclass(frozen=True)
class Verb:
    name: str
    summary: str
    options: type[WarehouseOptions]
    # The kinds of table that these options write, the main one first, each with its columns.
    # It runs before the database is opened, and refuses options that name what cannot exist.
    tables: Callable[[Any], Mapping[str, Collection[str]]]
    build: Callable[[Job, Any], Sequence[Output]]  # Empty if the tables are up to date.
    first_argument: str | None = None  # An option that comes before the source.

    def kinds(self, options: WarehouseOptions) -> list[str]:
        """The kinds of table that these options ask for, the main one first."""
        tracks = getattr(options, "changes", False)
        return [*self.tables(options), *([changes.KIND] if tracks else [])]

    @needing_threads()
    def execute(
        self, source: object, options: WarehouseOptions, observer: Observer | None = None
    ) -> Result:
        if isinstance(source, Result):
            raise InputError(
                f"A result is no source. Give {self.name} the data itself, such as the baskets: "
                "it finds the frequent patterns that it needs."
            )
        kinds = self.kinds(options)
        _check_database(SOURCE.parse(source), options)
        self.check_place(options)
        given, observer = options, observer or Observer()
        origin, elsewhere = _origin(options, observer), _elsewhere(options, observer)
        if elsewhere:
            options = elsewhere.in_memory(options)
        with ExitStack() as unless_done:
            work = Workspace(options, observer)
            work.origin = origin
            if not work.borrowed:
                unless_done.callback(work.connection.close)
            with work:
                job = self._begin(work, source, options, kinds)
                if elsewhere:
                    job.run.options = given.to_json()
                    elsewhere.begin(work, job.destination, kinds)
                if options.into is None:  # Ctrl-C may come once they are written.
                    unless_done.callback(drop_temporary, work.connection, job.run.run_id)
                tables = self._build_and_publish(job, options, kinds, elsewhere)
            unless_done.pop_all()
        levels, home = list(job.run.levels), given.db if elsewhere else None
        result = Result(job.run, levels, tables, work.connection, work.borrowed, _notebook, home)
        result._titles = elsewhere.titles if elsewhere else {}
        return result

    def check_place(self, options: WarehouseOptions) -> None:
        if self.name == "stream" and is_elsewhere(options.db):
            raise InputError(
                "A stream keeps its state in DuckDB. Give `db` a DuckDB file, and this database as "
                "`source_db`. Then sqlmine export can copy the results back."
            )

    def _begin(
        self, work: Workspace, source: object, options: WarehouseOptions, kinds: Sequence[str]
    ) -> Job:
        """Check all that can be checked before mining, and start the run's record."""
        destination = resolve(work, options.into)
        if options.into is not None:
            destination = destination.with_own_side_tables(kinds)
            destination.check_free(kinds)
            runlog.prepare(work, destination)
        run = Run(
            name=destination.prefix,
            verb=self.name,
            source=describe(source),
            options=options.to_json(),
            notes=work.notes,
        )
        return Job(work, source, destination, run)

    def _build_and_publish(
        self,
        job: Job,
        options: WarehouseOptions,
        kinds: Sequence[str],
        elsewhere: "Elsewhere | None",
    ) -> dict[str, Name]:
        work, destination, run = job.work, job.destination, job.run
        try:
            outputs = self.build(job, options)
            if not outputs:
                return leave_as_they_are(work, destination, run, kinds)
            tracks = changes.KIND in kinds
            write = partial(publish, work, destination, run, outputs, with_changes=tracks)
            if elsewhere and not destination.is_temporary:
                return elsewhere.publish(work, destination, run, kinds, write)
            return write()
        except BaseException as error:
            if not destination.is_temporary:
                with uninterrupted(), suppress(SqlmineError):
                    runlog.append_failure(work, destination, run, error)
                    if elsewhere:
                        elsewhere.log(work, run)
            raise

    def function(self) -> Callable[..., Result]:
        """The verb for Python, with a signature and a docstring from its options."""
        positional = [*filter(None, [self.first_argument]), "source"]

        def call(*arguments: object, **options: Any) -> Result:
            given = dict(zip(positional, arguments, strict=False))
            if len(arguments) > len(positional) or "source" not in given | options:
                raise InputError(f"Call it as {self.name}({', '.join(positional)}, option=value).")
            options |= given
            return self.execute(options.pop("source"), self.options.parse(options))

        options = [each for group in self.options.grouped().values() for each in group]
        named = {each.name: each for each in [SOURCE, *options]}
        leading = [named.pop(each) for each in positional]
        parameters = [
            Parameter(each.name, Parameter.POSITIONAL_OR_KEYWORD, annotation=each.kind.hint)
            for each in leading
        ] + [
            Parameter(
                each.name,
                Parameter.KEYWORD_ONLY,
                default=each.shown_default,
                annotation=f"{each.kind.hint} | None",
            )
            for each in named.values()
        ]
        call.__signature__ = Signature(parameters, return_annotation=Result)  # type: ignore[attr-defined]
        call.__name__ = call.__qualname__ = self.name
        call.__module__ = "sqlmine"
        helps = (f"    {each.name}: {each.full_help}" for each in [*leading, *named.values()])
        call.__doc__ = "\n".join([self.summary, "", "Args:", *helps])
        return call


def _notebook() -> Presenter:
    from sqlmine.reporting import notebook  # On first use: most runs are never drawn.

    return notebook


def _elsewhere(options: WarehouseOptions, observer: Observer) -> "Elsewhere | None":
    if not is_elsewhere(options.db):
        return None
    from sqlmine.integrations.elsewhere import Elsewhere

    return Elsewhere(options, observer)


def _origin(options: WarehouseOptions, observer: Observer) -> "Origin | None":
    """The database of the source, unless the run mines in that very DuckDB."""
    option = "db" if options.source_db in (None, options.db) else "source_db"
    if option == "db" and not is_elsewhere(options.db):
        return None
    from sqlmine.inputs.remote import Origin

    database = open_database(getattr(options, option), option, options.wait)
    database.observer = observer
    return Origin(database)


def _check_database(source: object, options: WarehouseOptions) -> None:
    """A new database has no table to mine, so do not create one."""
    db = options.db
    is_path = isinstance(db, str) and not db.startswith(NOT_FILES) and not SCHEME.match(db)
    is_new = is_path and options.source_db is None and not Path(db).expanduser().exists()
    is_table = isinstance(source, str) and not is_file(source) and not looks_like_statement(source)
    if is_new and is_table and not options.attach and not getattr(options, "spark", None):
        raise InputError(
            f'There is no file "{source}", and no database "{db}" to hold a table of that name. '
            "Check the source, and `db`."
        )
