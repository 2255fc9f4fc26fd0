"""Options that say how to open a source as a table."""

from dataclasses import dataclass

from sqlmine.options import kinds
from sqlmine.options.declare import Options, option


@dataclass(frozen=True, kw_only=True)
class SourceOptions(Options):
    """How a source is read, whatever it holds."""

    where: str | None = option(
        kinds.text("CONDITION", "a SQL condition"), "Only lines that meet this SQL condition count."
    )
    encoding: str | None = option(
        kinds.text("NAME", "an encoding such as cp1252 or utf-16"),
        "A text file's encoding, such as cp1252 or utf-16. Default: UTF-8.",
    )
    sheet: str | None = option(
        kinds.text("NAME", "a sheet's name"),
        "A workbook's sheet. Default: the one that has the named columns.",
    )
    date_format: str | None = option(
        kinds.text("FORMAT", "a format such as %d/%m/%Y"),
        "How dates are written, such as %d/%m/%Y, where the column does not make it clear.",
    )
    decimal: str | None = option(
        kinds.choice("point", "comma"),
        "The decimal mark, where a column of numbers such as 1,234 does not make it clear.",
    )
