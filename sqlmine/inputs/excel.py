"""A workbook's sheet, as the CSV file that it would be saved as."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.inputs.table import fold
from sqlmine.inputs.textfile import TextFile, scratch_file


def sheet_as_text(
    work: Workspace, path: Path, title: str, sheet: str | None, named: Sequence[str]
) -> TextFile:
    import fastexcel
    import pyarrow.csv

    try:
        book = fastexcel.read_excel(path)
        names = [_find(book.sheet_names, sheet, title)] if sheet else book.sheet_names
        sheets = [book.load_sheet(n, header_row=None, skip_rows=0, dtypes="string") for n in names]
        chosen = max(sheets, key=lambda each: _fit(each, named))
        cells = chosen.to_arrow()
    except fastexcel.FastExcelError as error:
        cause = str(error).split("\n")[0]
        raise InputError(f"Cannot read {title} as a workbook. Save it again. {cause}") from None
    if sum(bool(each.height) for each in sheets) > 1:
        work.notes.append(
            f'Read the sheet "{chosen.name}" of {title}. `sheet` chooses among {listing(names)}.'
        )
    copy = scratch_file(work)
    pyarrow.csv.write_csv(cells, str(copy), pyarrow.csv.WriteOptions(include_header=False))
    return TextFile(copy, title, separator=",")


def _find(names: list[str], sheet: str, title: str) -> str:
    for each in names:
        if fold(each) == fold(sheet):
            return each
    hint = did_you_mean(sheet, names, "sheet")
    raise InputError(f'{title} has no sheet "{sheet}".{hint} Its sheets: {listing(names)}.')


def _fit(sheet: Any, named: Sequence[str]) -> tuple[int, bool, bool]:
    """The first visible sheet with data is read, unless another has more of the named columns."""
    top = sheet.to_arrow().slice(0, 100).to_pydict().values()
    cells = {fold(cell) for column in top for cell in column if cell}
    return len(cells.intersection(map(fold, named))), bool(cells), sheet.visible == "visible"
