"""Which jobs wait for which, from what each reads and writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from sqlmine.databases.address import is_elsewhere, location, system_of, title_of
from sqlmine.engine.connect import database_name
from sqlmine.engine.parsing import parse_name
from sqlmine.engine.quoting import Name, folded, name
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.inputs.lakes.s3 import is_s3
from sqlmine.jobs.reading import JobInputs
from sqlmine.options.matches import PATTERN_TABLES
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.verbs.verb import Verb

Place = tuple[object, ...]  # A table's database, schema and name; or a file's folder and stem.


@dataclass(frozen=True)
class Task:
    """A job, checked and ready to run."""

    name: str
    verb: Verb
    source: str
    options: WarehouseOptions
    exports: Sequence[dict[str, Any]]
    after: Sequence[str]
    reading: JobInputs

    @cached_property
    def into(self) -> Name:
        return parse_name(str(self.options.into), "`into`")

    def place(self, table: Name, db: Any = None) -> Place:
        db = db or self.options.db
        if is_elsewhere(db):
            return _place_elsewhere(db, table)
        paths = [*(self.options.attach or ()), *([db] if isinstance(db, str) else [])]
        files = {folded(database_name(path)): _resolved(path) for path in paths}
        *qualifiers, own = map(folded, table.parts)
        database = _resolved(db) if isinstance(db, str) else db
        if qualifiers and qualifiers[0] in files:
            database = files[qualifiers.pop(0)]
        return database, (qualifiers or ["main"])[-1], own

    def tables_read(self) -> set[Place]:
        places = {self.place(table, self.options.source_db) for table in self.reading.tables}
        if applied := getattr(self.options, "rules", None):  # It names a run, by its `into`.
            tables = _under(parse_name(applied, "`rules`"), ["items", *PATTERN_TABLES])
            places.update(map(self.place, tables))
        return places

    def reads_a_job(self, tasks: Sequence["Task"]) -> bool:
        """Whether its source names a table that another job writes in this one's `db`."""
        written = {job.place(table) for job in tasks if job is not self for table in job.tables()}
        named = [table for table in self.reading.tables if self.place(table) in written]
        is_source = any(table in self.reading.in_source for table in named)
        if named and not is_source and self.options.source_db != self.options.db:
            raise InputError(
                f'The job "{self.name}" would look for {named[0]} in `source_db`, but a job writes '
                "it in `db`. Export it and name the file, or give this job its own `source_db`."
            )
        return is_source

    def files_read(self) -> set[Place]:
        return {(file.parent, file.stem) for file in map(_resolved, self.reading.files)}

    def tables(self) -> list[Name]:
        return _under(self.into, self.verb.kinds(self.options))

    def copies(self, table: Name) -> dict[Place, str]:
        """The files that its exports make of a table, and what a message calls each."""
        folders, stem = (each["to"] for each in self.exports), table.parts[-1]
        folders = (to for to in folders if "://" not in to or is_s3(to))
        return {(_resolved(to), stem): f"{stem} to {to}" for to in folders}


# In running order: each job, and those it waits for, with whether it needs their exports too.
Schedule = dict[str, tuple[Task, dict[str, bool]]]


def arrange(tasks: Sequence[Task]) -> Schedule:
    writers = _copiers(tasks) | _writers(tasks)
    plan: Schedule = {}
    for task in tasks:
        check_jobs(task.after, [each.name for each in tasks], f'`after` in the job "{task.name}"')
        needs: dict[str, bool] = {}
        for places, is_export in (task.tables_read(), False), (task.files_read(), True):
            for jobs in (writers.get(place, []) for place in places):
                if task.name not in jobs:
                    needs |= dict.fromkeys(jobs, is_export)
        plan[task.name] = task, needs | dict.fromkeys(task.after, True)
    sorter = TopologicalSorter[str]()
    for job in plan:  # First alone, so that unrelated jobs keep the file's order.
        sorter.add(job)
    for job, (_, needs) in plan.items():
        sorter.add(job, *sorted(needs))
    try:
        return {job: plan[job] for job in sorter.static_order()}
    except CycleError as error:
        circle = " -> ".join(error.args[1])
        raise InputError(f"These jobs wait for each other: {circle}. Change a source.") from None


def _writers(tasks: Sequence[Task]) -> dict[Place, list[str]]:
    """Who writes each table and file. Jobs with one `into` each keep their own segments."""
    writers: dict[Place, list[Task]] = {}
    for task in tasks:
        for table in task.tables():
            may_share = [table] == _under(task.into, ["segments"])
            for place, title in {task.place(table): table.parts[-1], **task.copies(table)}.items():
                for other in writers.setdefault(place, []):
                    if not (may_share and _share_a_name(task, other)):
                        raise InputError(
                            f'The jobs "{other.name}" and "{task.name}" both write {title}. '
                            "Give one of them another `into`."
                        )
                writers[place].append(task)
    return {place: [task.name for task in found] for place, found in writers.items()}


def _copiers(tasks: Sequence[Task]) -> dict[Place, list[str]]:
    """An export copies every table under its job's name, whichever job wrote it."""
    copiers: dict[Place, list[str]] = {}
    for task in (task for task in tasks if task.exports):
        for table in (t for other in tasks if _share_a_name(task, other) for t in other.tables()):
            for file in task.copies(table):
                copiers.setdefault(file, []).append(task.name)
    return copiers


def _share_a_name(one: Task, other: Task) -> bool:
    return one.place(one.into) == other.place(other.into)


def _under(into: Name, kinds: Sequence[str]) -> list[Name]:
    *qualifiers, prefix = into.parts
    return [name(*qualifiers, f"{prefix}_{kind}") for kind in kinds]


def check_jobs(named: Sequence[str], known: Sequence[str], what: str) -> None:
    for job in named:
        if job not in known:
            raise InputError(
                f'{what} names no job "{job}".{did_you_mean(job, known)} '
                f"The jobs: {listing(known)}."
            )


def _place_elsewhere(db: Any, table: Name) -> Place:
    """Two logins to one server name one database. In MySQL, a database is a schema."""
    *qualifiers, own = map(folded, table.parts)
    database, schema = db, "public"
    if system_of(db) == "sqlite":
        database, schema = _resolved(location(db)), "main"
    elif system_of(db) == "mysql":
        database, _, schema = location(title_of(db)).partition("/")
    elif isinstance(db, str):
        database = location(title_of(db))
    return database, (qualifiers or [folded(schema)])[-1], own


def _resolved(path: str) -> Path:
    return Path(path).expanduser().resolve()
