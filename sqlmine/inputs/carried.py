"""The columns that are kept beside each line, such as those of `by`, `value` and `customer`."""

from collections.abc import Sequence

from sqlmine.engine.quoting import Sql, name, quote
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.orders import LACKS_AMOUNT
from sqlmine.inputs.roles import Carry
from sqlmine.inputs.stored import Rows
from sqlmine.inputs.table import WHOLE_NUMBERS, Reading
from sqlmine.inputs.typed import amount, computed


def read_carried(work: Workspace, rows: Rows, carry: Sequence[Carry]) -> list[Reading]:
    """Each carried column's value on a row."""
    source, readings = rows.source, []
    is_stream = any(option == "batch" for option, _, _ in carry)  # Its state holds doubles.
    for option, text, is_amount in carry:
        if is_amount:
            reading = amount(work, source, text, exact=not is_stream)
            if LACKS_AMOUNT in rows.added:
                reading = Reading(
                    Sql(f"if({quote(LACKS_AMOUNT)}, null, {reading.sql})"), reading.type
                )
        elif column := source.find(text):
            reading = Reading(quote(name(column)), source.types[column])
        elif option == "across":  # It names a column of the taxonomy.
            reading = Reading(Sql("null::varchar"), "VARCHAR")
        else:
            reading = computed(work, source, text, option)
        readings.append(reading)
    return readings


def check_amounts(
    work: Workspace, lines: Sql, title: str, carry: Sequence[Carry], readings: Sequence[Reading]
) -> None:
    """Refuse NaN, infinity, and any amount too large for an exact sum."""
    for place, (option, text, is_amount) in enumerate(carry, 1):
        if is_amount and readings[place - 1].type not in WHOLE_NUMBERS:
            with work.blame(f'Cannot work out `{option}` "{text}" in {title}.'):
                column = name(f"carried_{place}")
                stray = work.value("inputs/lines/queries.bad_amount", lines=lines, column=column)
            if stray:
                raise InputError(
                    f'`{option}` "{text}" is {stray} on a line of {title}, which cannot be added '
                    "up. Correct it, or leave that line out with `where`."
                )
