"""Files as a source: finding them, and choosing their reader."""

from dataclasses import replace

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.files.arff import arff_as_text
from sqlmine.inputs.files.delimited import open_delimited
from sqlmine.inputs.files.excel import sheet_as_text
from sqlmine.inputs.files.finding import (
    find_files,
    format_of,
    is_file,
    is_named_file,
    looks_like_path,
    name_in_address,
)
from sqlmine.inputs.files.records import open_json, open_parquet
from sqlmine.inputs.lakes.tables import open_lake_table
from sqlmine.inputs.table import Hints, Source
from sqlmine.options.source import SourceOptions

__all__ = [
    "find_files",
    "is_file",
    "is_named_file",
    "looks_like_path",
    "name_in_address",
    "open_files",
]


def open_files(work: Workspace, path: str, options: SourceOptions, hints: Hints) -> Source:
    if table := open_lake_table(work, path):
        return table
    files = find_files(work, path, options.encoding)
    title = files[0].title if len(files) == 1 else path
    file_format, *others = formats = sorted(set(map(format_of, files)))
    if others:
        raise InputError(
            f'"{path}" matches {listing(formats)} files. Give a narrower pattern, as in f/*.csv.'
        )
    if file_format == "Parquet":
        return open_parquet(work, files, title, hints.named)
    if file_format == "JSON":
        return open_json(work, files, title)
    if file_format == "XML":
        raise InputError(f"{title} is XML or HTML, which is not read. Save it as .xlsx or .csv.")
    if file_format == "ARFF":
        files = [arff_as_text(work, file) for file in files]
        options = replace(options, skip_rows=None, header_rows=1)
        return replace(open_delimited(work, files, title, options, Hints()), find_line=None)
    if file_format == "Excel":
        files = [sheet_as_text(work, file, options.sheet, hints.named) for file in files]
    return open_delimited(work, files, title, options, hints)
