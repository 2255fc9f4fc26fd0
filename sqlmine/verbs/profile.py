"""The `profile` verb."""

import json
from dataclasses import dataclass

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.templates import subquery
from sqlmine.errors import InputError, counted
from sqlmine.inputs.attributes import read_attributes
from sqlmine.inputs.rows import counted_rows
from sqlmine.inputs.source import open_source
from sqlmine.inputs.typed import number
from sqlmine.options.attributes import StatisticOptions
from sqlmine.options.inputs import SourceOptions
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.profiling.statistics import describe
from sqlmine.verbs.verb import Job, Verb


@dataclass(frozen=True, kw_only=True)
class ProfileOptions(StatisticOptions, SourceOptions, WarehouseOptions):
    """The options of `profile`."""


def _tables(options: ProfileOptions) -> dict[str, dict[str, str]]:
    return {"profile": declared("profile")["columns"]}


def _build(job: Job, options: ProfileOptions) -> list[Output]:
    work, run = job.work, job.run
    work.observer.stage("Reading the source")
    named = [options.weight, *(column for column, kind in options.kinds or () if kind != "ignore")]
    with work.transaction():
        opened = open_source(work, job.source, options, list(filter(None, named)))
        if opened.present:
            raise InputError(f"{opened.title} has sparse columns. Profile its sparse.to_dense().")
        rows = counted_rows(work, opened, options.where, options.missing, numbered=False)
        source, weight = rows.source, None
        if options.weight:
            weight = number(work, source, source.column(options.weight, "weight"))
            if work.value("profiling/bad_weights", rows=source.relation, weight=weight):
                raise InputError(f'`weight` "{options.weight}" is below zero in a row. Correct it.')
        work.observer.stage("Profiling the columns")
        positions = {column: position for position, column in enumerate(source.types, 1)}
        profiles = [
            describe(work, attribute, rows.count, options.trim, weighted=bool(weight))
            | {"position": positions[attribute.name]}
            for attribute in read_attributes(work, source, list(source.types), options, weight)
        ]
    run.skipped, run.rows_skipped = rows.skipped, sum(rows.skipped.values())
    run.rows_read = rows.count + run.rows_skipped
    run.notes.insert(0, f"{counted(rows.count, 'row')}, {counted(len(profiles), 'attribute')}.")
    table = declared("profile")
    types = {column: kind for kind, columns in table["types"].items() for column in columns}
    structure = [{column: types.get(column, "DOUBLE") for column in table["columns"]}]
    query = subquery("profiling/rows", rows=json.dumps(profiles), structure=json.dumps(structure))
    return [Output("profile", query, table["columns"])]


VERB = Verb(
    name="profile",
    summary="Describe each column: its kind, its centre, its spread and its histogram.",
    options=ProfileOptions,
    tables=_tables,
    build=_build,
    unit="row",
)
