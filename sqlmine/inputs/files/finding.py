"""The files that a source names: a path, folder or pattern, here or on S3, or standard input."""

import fnmatch
import glob
import os
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO
from weakref import WeakKeyDictionary

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean, listing, redact
from sqlmine.inputs.files.textfile import File, scratch_file
from sqlmine.inputs.lakes import s3
from sqlmine.inputs.lakes.copies import copy_all
from sqlmine.inputs.lakes.formats import refuse_inside_table, table_format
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
# Writers leave the likes of _SUCCESS and .part-1.crc beside the data.
_NOT_DATA = re.compile(r"[/\\](\.|_[^=/\\]*([/\\]|$))")
_MOST_IN_A_FOLDER = 50_000
_COPIED: WeakKeyDictionary[Workspace, dict[str, list[File]]] = WeakKeyDictionary()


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
    if looks_like_path(source) or os.path.isfile(source):  # noqa: PTH113 (it never raises)
        return True
    return bool(source and table_format(source))


def is_named_file(text: str) -> bool:
    """`is_file`, where a bare word is a table's name even if a file has it too."""
    return looks_like_path(text) or ("." in text and is_file(text))


def looks_like_path(text: str) -> bool:
    """Whether the text is spelled as a path, whether or not a file is there."""
    if _QUERY_START.match(text) or "\n" in text or "\0" in text or len(text) > 4096:
        return False
    return bool(_FILE_NAME.search(text) or re.fullmatch(r'-|[^"\s]*([/\\][^"]*|\*\S*)', text))


def name_in_address(address: str) -> str:
    """The last part that names the data, less any suffix: orders, in s3://lake/orders/day=*/*."""
    place = re.sub(r"\?[\w-]+=.*|/metadata/[^/]*\.metadata\.json$", "", redact(address))
    parts = place.partition("://")[2].rpartition("@")[2].split("/")
    plain = [part for part in parts if re.fullmatch(r"[^=*?[]+", part)]
    return _FILE_NAME.sub("", plain[-1].removesuffix(".zip")) if plain else ""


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
    if "://" in path or path == "-" or file.is_fifo():
        copied = _COPIED.setdefault(work, {})  # A run may open its source twice.
        if path not in copied:
            copied[path] = _on_s3(work, path) if "://" in path else _piped(work, path)
        return copied[path]
    if file.is_file():
        return _unzipped(work, File(file, path))
    if file.is_dir():
        every = glob.iglob(f"{glob.escape(str(file))}/**/*", recursive=True)  # noqa: PTH207
        under = list(map(Path, islice(every, _MOST_IN_A_FOLDER + 1)))
        if len(under) > _MOST_IN_A_FOLDER:
            raise InputError(
                f'The folder "{path}" has over {_MOST_IN_A_FOLDER:,} files and folders in it. Give '
                "one that holds only the data, or a pattern such as orders/**/*.parquet."
            )
        sizes = {str(each): each.stat().st_size for each in under if each.is_file()}
        matches = _data_in(f"{file}{os.sep}", sizes)
    else:
        matches = sorted(glob.glob(str(file), recursive=True))  # noqa: PTH207
    # Excel keeps a ~$ file beside a workbook that is open.
    if files := [f for f in map(Path, matches) if f.is_file() and not f.name.startswith("~$")]:
        refuse_inside_table(str(each.resolve()) for each in files)
        return [member for each in files for member in _unzipped(work, File(each, str(each)))]
    if file.is_dir():
        raise InputError(f'The folder "{path}" holds no data. Check the path.')
    if archive := next(filter(zipfile.is_zipfile, file.parents), None):
        return _unzipped(work, File(archive, str(archive)), file.relative_to(archive).as_posix())
    raise _not_found(path, file.name, [each.name for each in file.parent.glob("*")])


def _data_in(folder: str, sizes: Mapping[str, int]) -> list[str]:
    """Those of a folder's files that hold data. Each path in `sizes` starts with `folder`."""
    data = (path for path in sizes if not _NOT_DATA.search("/" + path.removeprefix(folder)))
    return sorted(path for path in data if sizes[path])


def _on_s3(work: Workspace, path: str) -> list[File]:
    """Copies of the object at this address or, if there is none, of a pattern's or a folder's."""
    address, *member = re.split(r"(?<=\.zip)/", s3.SCHEME + s3.key_of(path), maxsplit=1)
    addresses = _objects_at(address)
    if not addresses:
        parent, _, last = address.rpartition("/")
        raise _not_found(path, last, s3.names_in(parent))
    with scratch_file(work) as folder:
        copies = copy_all(addresses, folder)
    files = (
        File(each.path, each.address, copy=each if each.is_parquet else None) for each in copies
    )
    return [each for file in files for each in _unzipped(work, file, *member)]


def _objects_at(address: str) -> list[str]:
    refusal = None
    try:
        if s3.is_object(address):
            return [address]
    except InputError as error:  # S3 says that a key is absent only to those who may list all.
        refusal = error
    found = s3.matching(address) or _data_in(f"{address}/", s3.objects_in(address))
    if refusal and not found:
        raise refusal
    refuse_inside_table(found)
    return found


def _not_found(path: str, last_part: str, near: list[str]) -> InputError:
    cause = "matches no file" if re.search(r"[*?]", path) else "does not exist"
    return InputError(f'"{path}" {cause}. Check the path.{did_you_mean(last_part, near)}')


def _piped(work: Workspace, path: str) -> list[File]:
    """A copy of what a pipe gives."""
    if path != "-":
        with Path(path).expanduser().open("rb") as pipe:
            return _unzipped(work, File(_copy(work, pipe), path))
    if not hasattr(sys.stdin, "buffer"):
        raise InputError("There is no standard input to read. Give a file.")
    return _unzipped(work, File(_copy(work, sys.stdin.buffer), "standard input"))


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
