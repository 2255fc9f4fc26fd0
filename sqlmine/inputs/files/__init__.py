"""Finding the files that a source names, and choosing their reader."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.inputs.files.delimited import open_delimited
from sqlmine.inputs.files.excel import sheet_as_text
from sqlmine.inputs.files.textfile import TextFile
from sqlmine.inputs.table import Hints, Source
from sqlmine.options.source import SourceOptions

_FORMATS = {
    **dict.fromkeys(("csv", "tsv", "txt", "dat"), "text"),
    **dict.fromkeys(("parquet", "pq"), "Parquet"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "JSON"),
    **dict.fromkeys(("xlsx", "xlsm", "xlsb", "xls", "ods"), "Excel"),
}
_FILE_NAME = re.compile(rf"\.({'|'.join(_FORMATS)})(\.gz)?$|\.gz$", re.IGNORECASE)
_QUERY_START = re.compile(r"\s*(\(|--|/\*|(select|from|with)\s)", re.IGNORECASE)


def is_file(source: object) -> bool:
    """Whether the source is meant as a path, rather than as a table's name, a query or a frame."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    if _QUERY_START.match(source) or "\n" in source or "\0" in source or len(source) > 4096:
        return False
    return bool(_FILE_NAME.search(source) or re.fullmatch(r'[^"\s]*[/\\][^"]*', source))


def open_files(
    work: Workspace, path: str, options: SourceOptions, named: Sequence[str], hints: Hints
) -> Source:
    try:
        files = _find(path)
    except (OSError, RuntimeError) as error:  # The latter for ~ and an unknown user.
        raise InputError(f'Cannot read "{path}". Check the path. {error}') from None
    formats = {_FORMATS.get(_extension(file), "text") for file in files}
    if len(formats) > 1:
        raise InputError(f'"{path}" matches {listing(sorted(formats))} files. Narrow the pattern.')
    if len(files) > 1:
        work.notes.append(f"Read {len(files):,} files: {listing((f.name for f in files), 5)}.")
    paths = [glob.escape(str(file)) for file in files]
    if formats == {"Parquet"}:
        relation = subquery("inputs/files/parquet", paths=paths)
        return Source(path, relation, work.columns(relation))
    if formats == {"JSON"}:
        records = work.table("inputs/files/json", paths=paths)
        relation = subquery("inputs/files/unquote", records=records, types=work.columns(records))
        return Source(path, relation, work.columns(relation), is_table=True)
    texts = [
        sheet_as_text(work, file, title, options.sheet, named)
        if formats == {"Excel"}
        else TextFile(file, title, options.encoding)
        for file in files
        for title in [path if len(files) == 1 else str(file)]
    ]
    return replace(
        open_delimited(work, texts, path, named, hints), is_workbook=formats == {"Excel"}
    )


def _extension(file: Path) -> str:
    return file.name.lower().removesuffix(".gz").rpartition(".")[2]


def _pattern_in(folder: Path) -> Path:
    """One that matches the first data file in the folder, and its like."""
    for file in folder.rglob("*"):
        if (ending := _FILE_NAME.search(file.name)) and file.is_file():
            return folder / ("" if file.parent == folder else "**") / f"*{ending[0]}"
    return folder / "*.csv"


def _find(path: str) -> list[Path]:
    """The file of this very name or, if there is none, those that match it as a pattern."""
    file = Path(path).expanduser()
    if file.is_file():
        return [file]
    matches = map(Path, sorted(glob.glob(str(file), recursive=True)))  # noqa: PTH207
    # Excel keeps a ~$ file beside a workbook that is open.
    if files := [each for each in matches if each.is_file() and not each.name.startswith("~$")]:
        return files
    if file.is_dir():
        raise InputError(f'"{path}" is a folder. Name its files, such as "{_pattern_in(file)}".')
    near = [each.name for each in file.parent.glob("*")]
    cause = "matches no file" if re.search(r"[*?]", path) else "does not exist"
    raise InputError(f'"{path}" {cause}. Check the path.{did_you_mean(file.name, near)}')
