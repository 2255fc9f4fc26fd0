"""Telling a lake's table from a plain folder of Parquet files.

A table's folder keeps the files of rows that were deleted or overwritten. Only its log says which
files count.
"""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from sqlmine.errors import InputError
from sqlmine.inputs.lakes import s3

ICEBERG_VERSION = re.compile(r"(?:v|(?=\d+-))(\d+)[^/]*\.metadata\.json(?:\.gz)?")
# Each format's folder within a table's, and the name of some file in that.
LOGS = {
    "Delta": ("_delta_log", re.compile(r"\d+\..*")),
    "Iceberg": ("metadata", ICEBERG_VERSION),
    "Hudi": (".hoodie", re.compile(r"hoodie\.properties")),
}
_FOLDER_END = re.compile(r"(?<=[^/:])[/\\]")
Lister = Callable[[str], Iterable[str]]  # The names in a folder. None, if it is not there.


def names_in(folder: str) -> list[str]:
    if s3.is_s3(folder):
        return s3.names_in(folder)
    with suppress(OSError, ValueError):
        return os.listdir(folder)  # noqa: PTH208
    return []


def table_format(folder: str, list_names: Lister = names_in) -> str | None:
    for kind, (log, entry) in LOGS.items():
        if any(map(entry.fullmatch, list_names(f"{folder}/{log}"))):
            return kind
    return None


def refuse_inside_table(
    files: Iterable[str], list_names: Lister = names_in, fix: str = "Give that folder itself."
) -> None:
    """Refuse any Parquet file that belongs to a table. `files` are absolute paths or addresses."""
    parquet = [file for file in files if file.lower().endswith(".parquet")]
    above = {file[: end.start()] for file in parquet for end in _FOLDER_END.finditer(file)}
    for folder in sorted(above):
        # There may be thousands such as day=7, and one of them stands for all.
        is_partition = re.search(r"=[^/\\]*$", folder) and not parquet[0].startswith(folder)
        if not is_partition and (kind := table_format(folder, list_names)):
            raise InputError(
                f'The Parquet files in "{folder}" are those of a table in the {kind} format, and '
                f"may hold rows that it has deleted or overwritten. {fix}"
            )
