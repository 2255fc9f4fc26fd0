"""Options that say how to open a source as a table."""

from sqlmine.options import kinds
from sqlmine.options.declare import Group, Options


class SourceOptions(Options):
    """How a source is read, whatever it holds."""

    where: str | None = Group.READ.option(
        kinds.CONDITION,
        "Read only the rows that meet this SQL condition, such as store = 'Hillside'.",
    )
    encoding: str | None = Group.FILES.option(
        kinds.text("NAME", "an encoding such as cp1252 or utf-16"),
        "A text file's encoding, such as cp1252 or utf-16. Default: UTF-8.",
    )
    sheet: str | None = Group.FILES.option(
        kinds.text("NAME", "a sheet's name"),
        "A workbook's sheet. Default: the one that has the named columns.",
    )
    skip_rows: int | None = Group.FILES.option(
        kinds.whole(0),
        "How many rows to skip at the top of a text file or sheet, such as a title. Default: those "
        "that are plainly above the header.",
    )
    header_rows: int | None = Group.FILES.option(
        kinds.whole(0),
        "How many rows the header of a text file or sheet has. With 0, the columns are named "
        "column_1, column_2 and so on. Default: 1, or 0 in a file of one list per line.",
    )
    skip_columns: int | None = Group.FILES.option(
        kinds.whole(0),
        "How many cells to skip at the start of each row of a text file or sheet, such as a row "
        "number.",
    )
    date_format: str | None = Group.FILES.option(
        kinds.text("FORMAT", "a format such as %d/%m/%Y"),
        "How dates are written, such as %d/%m/%Y, where the column does not make it clear.",
    )
    decimal: str | None = Group.FILES.option(
        kinds.choice("point", "comma"),
        "The decimal mark, where a column of numbers such as 1,234 does not make it clear.",
    )
