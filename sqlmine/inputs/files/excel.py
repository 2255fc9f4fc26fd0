"""A workbook's sheet, as the CSV file that it would be saved as."""

from collections.abc import Sequence
from typing import Any

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.inputs.files.textfile import File, scratch_file
from sqlmine.inputs.table import fold, note_once


def sheet_as_text(work: Workspace, file: File, sheet: str | None, named: Sequence[str]) -> File:
    import fastexcel
    import pyarrow.csv

    title = file.title
    try:
        book = fastexcel.read_excel(file.path.read_bytes())  # By path, it would go by the suffix.
        names = [each for each in book.sheet_names if not sheet or fold(each) == fold(sheet)]
        if sheet and not names:
            hint, known = did_you_mean(sheet, book.sheet_names, "sheet"), listing(book.sheet_names)
            raise InputError(f'{title} has no sheet "{sheet}".{hint} Its sheets: {known}.')
        sheets = [book.load_sheet(n, header_row=None, skip_rows=0, dtypes="string") for n in names]
        fits = [_fit(each, named) for each in sheets]
        chosen, *rivals = (each for each, fit in zip(sheets, fits, strict=True) if fit == max(fits))
        cells = chosen.to_arrow()
    except (fastexcel.FastExcelError, OSError) as error:
        cause = str(error).split("\n")[0]
        raise InputError(f"Cannot read {title} as a workbook. Save it again. {cause}") from None
    if rivals and chosen.height:
        tied = listing(each.name for each in (chosen, *rivals))
        raise InputError(f"{title} has data on several sheets: {tied}. Give `sheet`.")
    if len(sheets) > 1:
        note_once(work.notes, f'Read the sheet "{chosen.name}" of {title}.')
    with scratch_file(work) as copy:
        pyarrow.csv.write_csv(cells, str(copy), pyarrow.csv.WriteOptions(include_header=False))
    return File(copy, title, separator=",")


def _fit(sheet: Any, named: Sequence[str]) -> tuple[int, int, bool]:
    """The best sheet has the named columns, is a table and not notes, and is not hidden."""
    top = sheet.to_arrow().slice(0, 100).to_pydict().values()
    cells = {fold(cell) for column in top for cell in column if cell}
    return (
        len(cells.intersection(map(fold, named))),
        min(sheet.width, 2),
        sheet.visible == "visible",
    )
