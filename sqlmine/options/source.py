"""Options that say how to open a source as a table."""

from dataclasses import dataclass

from sqlmine.options import kinds
from sqlmine.options.declare import Group, Options, option


@dataclass(frozen=True, kw_only=True)
class SourceOptions(Options):
    """How a source is read, whatever it holds."""

    GROUP = Group.FILES

    where: str | None = option(
        kinds.text("CONDITION", "a SQL condition"),
        "Read only the rows that meet this SQL condition, such as store = 'Hillside'.",
        group=Group.READ,
    )
    encoding: str | None = option(
        kinds.text("NAME", "an encoding such as cp1252 or utf-16"),
        "A text file's encoding, such as cp1252 or utf-16. Default: UTF-8.",
    )
    sheet: str | None = option(
        kinds.text("NAME", "a sheet's name"),
        "A workbook's sheet. Default: the one that has the named columns.",
    )
    skip_rows: int | None = option(
        kinds.whole(0),
        "How many rows to skip at the top of a text file or sheet, such as a title. Default: those "
        "that are plainly above the header.",
    )
    header_rows: int | None = option(
        kinds.whole(0),
        "How many rows the header of a text file or sheet has. With 0, the columns are named "
        "column_1, column_2 and so on. Default: 1, or 0 in a file of one list per line.",
    )
    skip_columns: int | None = option(
        kinds.whole(0),
        "How many cells to skip at the start of each row of a text file or sheet, such as a row "
        "number.",
    )
    date_format: str | None = option(
        kinds.text("FORMAT", "a format such as %d/%m/%Y"),
        "How dates are written, such as %d/%m/%Y, where the column does not make it clear.",
    )
    decimal: str | None = option(
        kinds.choice("point", "comma"),
        "The decimal mark, where a column of numbers such as 1,234 does not make it clear.",
    )
