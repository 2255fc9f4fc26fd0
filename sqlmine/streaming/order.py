"""Which batches are the latest."""

from contextlib import suppress
from dataclasses import replace

from sqlmine.engine.quoting import Name, Sql, quote
from sqlmine.engine.templates import render
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.table import ColumnValueError, Source
from sqlmine.inputs.typed import read_ordered


def batch_order(work: Workspace, source: Source, column: Name, batches: Sql) -> Sql:
    """What to sort `batches` by, earliest first. They have the source's `column`.

    A wrong order would expire the wrong batches, so text whose order is in doubt is refused.
    """
    if work.columns(batches)[str(column)] != "VARCHAR":
        return quote(column)
    named = replace(source, relation=batches, types={str(column): "VARCHAR"})
    with suppress(ColumnValueError):
        return read_ordered(work, named, column, source.date_format).sql
    if doubtful := work.value("streaming/doubtful_batch", batches=batches, column=column):
        raise InputError(
            f'`last` needs the order of the batches, but those of "{column}", such as '
            f'"{doubtful}", are not all dates or all numbers. Correct them, give `date_format`, '
            "or make them dates or numbers in a SELECT."
        )
    return render("streaming/natural_order", column=column)
