"""Finding the files that a source names, and choosing their reader."""

import glob
import re
from collections.abc import Sequence
from pathlib import Path

from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, did_you_mean
from sqlmine.inputs.delimited import open_delimited
from sqlmine.inputs.table import Source
from sqlmine.options.inputs import SourceOptions

_FILE_NAME = re.compile(r"\.(csv|tsv|txt|dat|parquet|pq|json|jsonl|ndjson|xlsx?)(\.gz)?$", re.I)
_QUERY_START = re.compile(r"\s*(\(|--|/\*|(select|from|with)\s)", re.IGNORECASE)


def is_file(source: str) -> bool:
    """Whether the text is meant as a path, rather than as a table's name or a query."""
    if _QUERY_START.match(source) or "\n" in source or "\0" in source or len(source) > 4096:
        return False
    return bool(_FILE_NAME.search(source) or re.fullmatch(r'[^"\s]*[/\\][^"]*', source))


def open_files(work: Workspace, path: str, options: SourceOptions, named: Sequence[str]) -> Source:
    file = Path(path).expanduser()
    if not file.is_file():
        near = [each.name for each in file.parent.glob("*")] if file.parent.is_dir() else []
        cause = "is a folder, not a file" if file.is_dir() else "does not exist"
        raise InputError(f'"{path}" {cause}. Check the path.{did_you_mean(file.name, near)}')
    if file.suffix.lower() in (".parquet", ".pq"):
        relation = subquery("inputs/read_parquet", path=glob.escape(str(file)))
        return Source(path, relation, work.columns(relation))
    return open_delimited(work, file, path, options.encoding, named)
