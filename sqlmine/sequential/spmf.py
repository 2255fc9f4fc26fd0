"""Files in the formats of other sequence miners.

SPMF has a sequence to a line, as in `1 2 -1 3 -1 -2`. cSPADE and R's arulesSequences have an
element to a line: an object, a time, a number of items and those items, as in `1 10 2 tea jam`.
"""

import os
import re
from collections.abc import Iterator
from typing import IO, Any

from sqlmine.engine.quoting import Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files import find_files, is_file
from sqlmine.inputs.source import describe
from sqlmine.inputs.table import Source
from sqlmine.options.sequences import SequenceOptions

_TEXT_FILE = re.compile(r"(\.(txt|text|dat|spmf|seq)|(^|[/\\])[^./\\]+)(\.gz)?$", re.IGNORECASE)


def is_event_file(source: object, options: SequenceOptions) -> bool:
    """A plain text file is taken for one if no column is named."""
    if options.shape:
        return options.shape in ("spmf", "cspade")
    is_named = options.item or options.time or options.object or options.separator
    if is_named or not isinstance(source, str | os.PathLike):
        return False
    path = os.fspath(source)
    is_path = is_file(source) or path.lower().endswith(".spmf")
    return is_path and bool(_TEXT_FILE.search(path))


def open_event_file(work: Workspace, source: object, options: SequenceOptions) -> Source:
    """A row per event: object, time, item and, if items are named, label."""
    title = describe(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"`shape` {options.shape} needs a file, not {title}.")
    file, *others = find_files(work, os.fspath(source), options.encoding)
    if others:
        raise InputError(f'"{title}" matches several files, but this format takes one. Name it.')
    with file.open() as stream:
        lines = work.store(numbered_lines(stream))
    stray, has_names = work.row("sequential/formats.spmf_survey", lines=lines)
    if options.shape == "cspade" or (stray and not options.shape):
        misfit = work.value("sequential/formats.cspade_stray", lines=lines)
        if not misfit:
            events = work.table("sequential/formats.cspade_events", lines=lines)
            return _as_source(work, title, lines, events)
        if options.shape or misfit > stray:
            raise InputError(
                f"Line {misfit:,} of {title} is not in the format of `shape` cspade: an object, a "
                "whole-number time, a number of items, and that many items. Correct it."
            )
    if stray:
        raise InputError(
            f"Line {stray:,} of {title} is not in SPMF's format, where -1 ends an element and -2 "
            "a sequence, and every element has a <time> or none does. Correct it or, for a table "
            "of events, give `object`, `time` and `item`. If each line is a list or a string, give "
            "`shape` lists or strings."
        )
    events = work.table("sequential/formats.spmf_events", lines=lines, has_names=has_names)
    return _as_source(work, title, lines, events)


def _as_source(work: Workspace, title: str, lines: Table, events: Table) -> Source:
    work.release(lines)
    return Source(title, events, work.columns(events), is_table=True)


def numbered_lines(stream: IO[str], characters: int = 2**22) -> Iterator[Any]:
    """The lines, as Arrow tables of about so many characters each. The last table is empty."""
    import numpy as np
    import pyarrow as pa

    from sqlmine.engine import arrays

    first, is_done = 1, False
    while not is_done:
        lines = [line.removesuffix("\n").encode() for line in stream.readlines(characters)]
        # From buffers, since pyarrow would import pandas to read a list.
        buffers = np.cumsum([0, *map(len, lines)], dtype=np.int64), b"".join(lines)
        texts = pa.LargeStringArray.from_buffers(len(lines), *map(pa.py_buffer, buffers))
        yield arrays.frame(number=first + np.arange(len(lines)), line=texts)
        first, is_done = first + len(lines), not lines
