"""Reading a jobs file, and checking all of it. A dbt model's keys get the same checks."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlmine.databases.opening import dialect_of
from sqlmine.engine.connect import default_database
from sqlmine.engine.parsing import parse_name
from sqlmine.engine.quoting import name, quote
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.integrations.exporting import writer_for
from sqlmine.jobs.plan import Schedule, Task, arrange, check_jobs
from sqlmine.jobs.reading import JobInputs, beside
from sqlmine.jobs.variables import Variables
from sqlmine.options import kinds
from sqlmine.options.declare import Option
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.verbs import VERBS
from sqlmine.verbs.verb import Verb

_JOB_KEYS = ("kind", "source", "export")
_DATABASES = ("db", "source_db")
_THRESHOLDS = ("min_support", "min_count", "top")
_AFTER = Option("after", kinds.several(kinds.text("JOB", "a job's name")))
_FILE = Option("file", kinds.path("the path of a jobs file"))


def read_jobs(
    path: str | os.PathLike[str],
    given: Mapping[str, object],
    db: Any = None,
    select: str | Sequence[str] | None = None,
) -> Schedule:
    """`given` holds the variables' values. `db` stands in for the file's own top-level one."""
    file = Path(_FILE.parse(path)).expanduser()
    with _within(os.fspath(path)):
        try:
            shared = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise InputError(f"{error.strerror}. Check the path.") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not valid TOML in UTF-8: {error}.") from None
        check_keys(shared, {"jobs", "vars", *_JOB_KEYS, *every_option()})
        jobs, variables = shared.pop("jobs", None), Variables(shared.pop("vars", {}), given)
        if not jobs or not isinstance(jobs, dict):
            raise InputError("There are no jobs. Add a [jobs.NAME] table with `kind` and `source`.")
    folder = file.absolute().parent
    if db is not None:
        shared.pop("db", None)
    fallback = default_database(folder) if db is None else db

    def task_of(job: str, shared: Mapping[str, Any]) -> Task:
        with _within(f'{os.fspath(path)}, job "{job}"'):
            return _task(job, jobs[job], shared, JobInputs(folder, variables), fallback)

    tasks = [task_of(job, shared) for job in jobs]
    if shared.pop("source_db", None):  # It could hold only a stale copy of what a job writes.
        tasks = [
            task_of(task.name, shared)
            if "source_db" not in jobs[task.name] and task.reads_a_job(tasks)
            else task
            for task in tasks
        ]
    with _within(os.fspath(path)):
        variables.check_used()
        plan = arrange(tasks)
    named = list(plan) if select is None else [select] if isinstance(select, str) else list(select)
    check_jobs(named, list(plan), "`select`")
    return {job: entry for job, entry in plan.items() if job in named}


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _task(job: str, own: object, shared: Mapping[str, Any], reading: JobInputs, db: Any) -> Task:
    if not isinstance(own, dict):
        raise InputError("A job is a table: [jobs.NAME], then its keys.")
    keys = {**shared, **own}
    if "kind" not in keys:
        check_keys(own, {"after", *_JOB_KEYS, *every_option()})
    verb = find_verb(keys.get("kind"))
    declared = verb.options.declared()
    check_keys(own, {"after", *_JOB_KEYS, *declared})
    if not own.keys().isdisjoint(_THRESHOLDS):  # Any threshold overrides the shared one.
        keys = {key: value for key, value in keys.items() if key in own or key not in _THRESHOLDS}
    places = {key: _value(declared[key], keys[key], reading) for key in keys if key in _DATABASES}
    reading.dialect = dialect_of(places.get("source_db") or places.get("db", db))
    source = reading.source(keys.get("source"), "`source`")
    reading.in_source = list(reading.tables)
    of_where = "duckdb" if source in reading.files else reading.dialect
    values = {k: _value(declared[k], keys[k], reading, of_where) for k in keys if k in declared}
    into = str(quote(name(job))) if re.search(r"[^\w -]", job) else job
    options = scheduled_options(verb, {"db": db, "into": into} | values)
    parse_name(str(options.into), "`into`")
    verb.tables(options)  # It refuses columns and measures that do not exist.
    verb.check_place(options)
    exports = _exports(reading.variables.fill(keys.get("export", [])), reading.folder)
    after = _AFTER.parse(own["after"]) if own.get("after") else ()
    return Task(job, verb, source, options, exports, after, reading)


def _value(option: Option, written: Any, reading: JobInputs, of_where: str = "duckdb") -> Any:
    what = f"`{option.name}`"
    if option.kind.parse is kinds.SOURCE.parse:
        return reading.source(written, what)
    if option.kind is kinds.CONDITION:
        dialect = of_where if option.name == "where" else "duckdb"
        return reading.condition(option.parse(written), what, dialect)
    value = reading.variables.fill(written)
    if option.kind.metavar != "PATH":
        return value
    if option.kind.repeats:
        return [beside(reading.folder, path) for path in option.parse(value)]
    return beside(reading.folder, option.parse(value))


def _exports(written: Any, folder: Path) -> list[dict[str, str]]:
    """The arguments of each export: a target alone, or a table of `to` and `format`."""
    exports = []
    for each in written if isinstance(written, list) else [written]:
        export = each if isinstance(each, dict) else {"to": each}
        if isinstance(to := export.get("to"), str) and to.strip():
            export = export | {"to": beside(folder, to)}
        with _within("`export`"):
            check_keys(export, ("to", "format"))
            writer_for(export.get("to", ""), export.get("format"))
        exports.append(export)
    return exports


def every_option() -> set[str]:
    return {option for verb in VERBS.values() for option in verb.options.declared()}


def check_keys(keys: Iterable[str], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            hint = did_you_mean(key, known) or f" The keys: {listing(sorted(known), 80)}."
            raise InputError(f'There is no key "{key}".{hint}')


def find_verb(kind: object) -> Verb:
    if not isinstance(kind, str) or kind not in VERBS:
        found = "is missing" if kind is None else f"is {kind!r}"
        raise InputError(f"`kind` {found}. Give one of: {listing(VERBS)}.")
    return VERBS[kind]


def scheduled_options(verb: Verb, values: Mapping[str, Any]) -> WarehouseOptions:
    """A run that repeats tracks its changes, unless it asks for its main table alone."""
    tracks = "changes" in verb.options.declared() and "columns" not in values
    return verb.options.parse({"changes": True, **values} if tracks else values)
