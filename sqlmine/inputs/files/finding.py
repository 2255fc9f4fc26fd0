"""The files that a source names: by a path or a pattern, in a zip file, or on standard input."""

import fnmatch
import glob
import os
import re
import shutil
import sys
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import IO
from weakref import WeakKeyDictionary

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing
from sqlmine.inputs.files.textfile import File, scratch_file
from sqlmine.inputs.table import note_once

_FORMATS = {
    **dict.fromkeys(("csv", "tsv", "txt", "dat"), "text"),
    **dict.fromkeys(("parquet", "pq"), "Parquet"),
    **dict.fromkeys(("json", "jsonl", "ndjson"), "JSON"),
    **dict.fromkeys(("xlsx", "xlsm", "xlsb", "xls", "ods"), "Excel"),
    "arff": "ARFF",
}
# How a file starts, for one whose suffix does not tell its format.
_SIGNATURES = {
    "Parquet": rb"PAR1",
    "Excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "XML": rb"\s*<(\?xml|!doctype|html|table)\b",
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[',
    "ARFF": rb"(\s|%.*\n)*@relation\s",
}
_FILE_NAME = re.compile(rf"\.({'|'.join(_FORMATS)})(\.gz)?$|\.gz$", re.IGNORECASE)
_QUERY_START = re.compile(r"\s*(\(|--|/\*|(select|from|with)\s)", re.IGNORECASE)
_MEMBER = re.compile(r"(^|/)[^./][^/]*$")  # Neither a folder, nor a hidden file that macOS adds.
_PIPED: WeakKeyDictionary[Workspace, dict[str, Path]] = WeakKeyDictionary()


def format_of(file: File) -> str:
    if file.suffix in _FORMATS and file.suffix != "xls":  # Web shops call anything .xls.
        return _FORMATS[file.suffix]
    with file.open_bytes() as stream:
        start = stream.read(1 << 16).removeprefix(b"\xef\xbb\xbf")
    return next((k for k, sign in _SIGNATURES.items() if re.match(sign, start, re.I)), "text")


def is_file(source: object) -> bool:
    """Whether the source is meant as a path, rather than as a table's name, a query or a frame."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    return looks_like_path(source) or os.path.isfile(source)  # noqa: PTH113 (it never raises)


def looks_like_path(text: str) -> bool:
    """Whether the text is spelled as a path, whether or not a file is there."""
    if _QUERY_START.match(text) or "\n" in text or "\0" in text or len(text) > 4096:
        return False
    return bool(_FILE_NAME.search(text) or re.fullmatch(r'-|[^"\s]*([/\\][^"]*|\*\S*)', text))


def find_files(work: Workspace, path: str, encoding: str | None) -> list[File]:
    try:
        files = _find(work, path)
    except (OSError, RuntimeError) as error:  # The latter for ~ and an unknown user.
        raise InputError(f'Cannot read "{path}". Check the path. {error}') from None
    if len(files) > 1:
        names = (Path(file.title).name for file in files)
        note_once(work.notes, f"Read {len(files):,} files: {listing(names, 5)}.")
    return [replace(file, encoding=encoding) for file in files]


def _find(work: Workspace, path: str) -> list[File]:
    """The file of this very name or, if there is none, those that match it as a pattern."""
    file = Path(path).expanduser()
    if path == "-" or file.is_fifo():
        return _unzipped(work, File(_piped(work, path), "standard input" if path == "-" else path))
    if file.is_file():
        return _unzipped(work, File(file, path))
    matches = map(Path, sorted(glob.glob(str(file), recursive=True)))  # noqa: PTH207
    # Excel keeps a ~$ file beside a workbook that is open.
    if files := [each for each in matches if each.is_file() and not each.name.startswith("~$")]:
        return [member for each in files for member in _unzipped(work, File(each, str(each)))]
    if file.is_dir():
        raise InputError(f'"{path}" is a folder. Name its files, such as "{_pattern_in(file)}".')
    if archive := next(filter(zipfile.is_zipfile, file.parents), None):
        return _unzipped(work, File(archive, str(archive)), file.relative_to(archive).as_posix())
    near = [each.name for each in file.parent.glob("*")]
    cause = "matches no file" if re.search(r"[*?]", path) else "does not exist"
    raise InputError(f'"{path}" {cause}. Check the path.{did_you_mean(file.name, near)}')


def _pattern_in(folder: Path) -> Path:
    """One that matches the first data file in the folder, and its like."""
    for file in folder.rglob("*"):
        if (ending := _FILE_NAME.search(file.name)) and file.is_file():
            return folder / ("" if file.parent == folder else "**") / f"*{ending[0]}"
    return folder / "*.csv"


def _piped(work: Workspace, path: str) -> Path:
    """A copy of what a pipe gives, since a run may open its source twice."""
    copies = _PIPED.setdefault(work, {})
    if path not in copies:
        if path != "-":
            with Path(path).expanduser().open("rb") as pipe:
                copies[path] = _copy(work, pipe)
        elif hasattr(sys.stdin, "buffer"):
            copies[path] = _copy(work, sys.stdin.buffer)
        else:
            raise InputError("There is no standard input to read. Give a file.")
    return copies[path]


def _unzipped(work: Workspace, file: File, pattern: str | None = None) -> list[File]:
    """A zip file's one member, or those that match the pattern. Any other file as it is."""
    if file.suffix in _FORMATS or not zipfile.is_zipfile(file.path):
        if file.suffix == "zip":
            raise InputError(f"{file.title} is no zip file, or is cut short. Fetch it again.")
        return [file]
    try:
        with zipfile.ZipFile(file.path) as archive:
            names = sorted(filter(_MEMBER.search, archive.namelist()))
            if {"[Content_Types].xml", "mimetype"}.intersection(names):  # A workbook.
                return [file]
            chosen = [pattern] if pattern in names else fnmatch.filter(names, pattern or "*")
            if not chosen or (len(chosen) > 1 and not pattern):
                raise InputError(
                    f"{file.title} holds {listing(names) or 'nothing'}. Name the files to read "
                    f'as in a folder, such as "{file.title}/{next(iter(names), "orders.csv")}".'
                )
            return [File(_copy(work, archive.open(n)), f"{file.title}/{n}") for n in chosen]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"Cannot unzip {file.title}. Unzip it yourself. {error}") from None


def _copy(work: Workspace, stream: IO[bytes]) -> Path:
    with scratch_file(work) as path, path.open("wb") as out:
        shutil.copyfileobj(stream, out)
    return path
