"""The `profile` verb."""

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.errors import InputError, counted
from sqlmine.inputs.attributes import read_attributes
from sqlmine.inputs.roles import Roles
from sqlmine.inputs.rows import data_rows, meeting_where
from sqlmine.inputs.source import open_source, unapplied
from sqlmine.inputs.typed import number
from sqlmine.options.attributes import StatisticOptions
from sqlmine.options.inputs import RowOptions
from sqlmine.options.warehouse import WarehouseOptions
from sqlmine.profiling.statistics import profile_table
from sqlmine.verbs.verb import Job, Verb


class ProfileOptions(StatisticOptions, RowOptions, WarehouseOptions):
    """The options of `profile`."""


def _tables(options: ProfileOptions) -> dict[str, dict[str, str]]:
    return {"profile": declared("profile")["columns"]}


def _build(job: Job, options: ProfileOptions) -> list[Output]:
    work, run = job.work, job.run
    work.observer.stage("Reading the source")
    named = [options.weight, *(column for column, kind in options.kinds or () if kind != "ignore")]
    with work.transaction():
        opened = open_source(work, job.source, options, list(filter(None, named)))
        options = unapplied(options, opened)
        if opened.present:
            raise InputError(f"{opened.title} has sparse columns. Profile its sparse.to_dense().")
        rows = data_rows(work, opened, Roles(), options)
        source = meeting_where(work, rows, options.where, options.missing, numbered=False)
        row_count, weight = work.count(source.relation), None
        if options.weight:
            weight = number(work, source, source.column(options.weight, "weight"))
            if work.value("profiling/statistics.bad_weights", rows=source.relation, weight=weight):
                raise InputError(f'`weight` "{options.weight}" is below zero in a row. Correct it.')
        work.observer.stage("Profiling the columns")
        columns = list(source.types)
        batches = read_attributes(work, source, row_count, columns, options, weight)
        query = profile_table(
            work, batches, columns, row_count, options.trim, weighted=bool(weight)
        )
    run.skipped, run.rows_skipped = source.skipped, sum(source.skipped.values())
    run.rows_read = row_count + run.rows_skipped
    run.notes.append(f"{counted(row_count, 'row')}, {counted(len(columns), 'column')}.")
    return [Output("profile", query, declared("profile")["columns"])]


VERB = Verb(
    name="profile",
    summary="Describe each column: its kind, its centre, its spread and its histogram.",
    options=ProfileOptions,
    tables=_tables,
    build=_build,
)
