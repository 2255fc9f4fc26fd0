"""Files as a source: finding them, and choosing their reader."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, listing
from sqlmine.inputs.files.arff import arff_as_text
from sqlmine.inputs.files.delimited import open_delimited
from sqlmine.inputs.files.excel import sheet_as_text
from sqlmine.inputs.files.finding import File, find_files, is_file, looks_like_path
from sqlmine.inputs.files.records import open_json, open_parquet
from sqlmine.inputs.files.textfile import TextFile
from sqlmine.inputs.table import Hints, Source
from sqlmine.options.source import SourceOptions

__all__ = ["is_file", "looks_like_path", "open_files", "text_files"]


def open_files(
    work: Workspace, path: str, options: SourceOptions, named: Sequence[str], hints: Hints
) -> Source:
    files = find_files(work, path)
    title = files[0].title if len(files) == 1 else path
    file_format, *others = formats = sorted({file.format for file in files})
    if others:
        raise InputError(f'"{path}" matches {listing(formats)} files. Narrow the pattern.')
    if file_format == "Parquet":
        return open_parquet(work, [file.path for file in files], title, named)
    if file_format == "JSON":
        return open_json(work, [file.path for file in files], title)
    if file_format == "XML":
        raise InputError(f"{title} is XML or HTML, which is not read. Save it as .xlsx or .csv.")
    if file_format == "Excel":
        texts = [sheet_as_text(work, file, options.sheet, named) for file in files]
    elif file_format == "ARFF":
        texts = [arff_as_text(work, _as_text(file, options)) for file in files]
        options, hints = replace(options, skip_rows=None, header_rows=1), Hints()
    else:
        texts = [_as_text(file, options) for file in files]
    source = open_delimited(work, texts, title, options, named, hints)
    return replace(source, find_line=None) if file_format == "ARFF" else source


def text_files(work: Workspace, path: str, options: SourceOptions) -> list[TextFile]:
    """The files at a path, unparsed, for a format that has a reader of its own."""
    return [_as_text(file, options) for file in find_files(work, path)]


def _as_text(file: File, options: SourceOptions) -> TextFile:
    return TextFile(file.path, file.title, options.encoding, suffix=file.suffix)
