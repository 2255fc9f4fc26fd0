"""Which jobs wait for which, from what each reads and writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from sqlmine.engine.connect import database_name
from sqlmine.engine.parsing import parse_name
from sqlmine.engine.quoting import Name, name
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.jobs.reading import Reading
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
    reading: Reading
    looked_up: Sequence[Name]  # What its options name: a table, or a whole run by its `into`.

    def place(self, table: Name) -> Place:
        db = self.options.db
        paths = [*(self.options.attach or ()), *([db] if isinstance(db, str) else [])]
        files = {database_name(path).lower(): _resolved(path) for path in paths}
        *qualifiers, own = (part.lower() for part in table.parts)
        database = _resolved(db) if isinstance(db, str) else db
        if qualifiers and qualifiers[0] in files:
            database = files[qualifiers.pop(0)]
        return database, (qualifiers or ["main"])[-1], own

    def reads(self) -> set[Place]:
        files = map(_resolved, self.reading.files)
        return (
            {self.place(table) for table in self.reading.tables}
            | {("run", *self.place(table)) for table in self.looked_up}
            | {(file.parent, file.stem) for file in files}
        )

    def writes(self) -> dict[Place, str]:
        """Each place, and what a message calls it."""
        into = parse_name(str(self.options.into), "`into`")
        *qualifiers, prefix = into.parts
        places = {("run", *self.place(into)): f"{into}_*"}
        for table in (f"{prefix}_{kind}" for kind in self.verb.kinds(self.options)):
            places[self.place(name(*qualifiers, table))] = table
            for folder in (each["to"] for each in self.exports if "://" not in each["to"]):
                places[_resolved(folder), table] = f"{table} to {folder}"
        return places


Plan = dict[str, tuple[Task, set[str]]]  # In running order: each job, and those it waits for.


def arrange(tasks: Sequence[Task]) -> Plan:
    writers: dict[Place, str] = {}
    for task in tasks:
        for place, title in task.writes().items():
            if writers.setdefault(place, task.name) != task.name:
                raise InputError(
                    f'The jobs "{writers[place]}" and "{task.name}" both write {title}. '
                    "Give one of them another `into`."
                )
    plan: Plan = {}
    for task in tasks:
        check_jobs(task.after, [each.name for each in tasks], f'`after` in the job "{task.name}"')
        implied = {writers[place] for place in task.reads() if place in writers}
        plan[task.name] = task, (implied - {task.name}) | set(task.after)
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


def check_jobs(named: Sequence[str], known: Sequence[str], what: str) -> None:
    for job in named:
        if job not in known:
            raise InputError(
                f'{what} names no job "{job}".{did_you_mean(job, known)} '
                f"The jobs: {listing(known)}."
            )


def _resolved(path: str) -> Path:
    return Path(path).expanduser().resolve()
