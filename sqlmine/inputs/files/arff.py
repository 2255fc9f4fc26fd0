"""Weka's ARFF format, as the CSV file that holds the same table."""

import csv
import re
from collections.abc import Iterator

from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.files.textfile import File, scratch_file

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}%]+")  # Or a remark, which runs to the line's end.
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def arff_as_text(work: Workspace, file: File) -> File:
    with scratch_file(work) as path, path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(_rows(file))
    return File(path, file.title, separator=",")


def _rows(file: File) -> Iterator[list[str]]:
    """The attributes' names, then each instance."""
    with file.open() as text:
        lines = enumerate(map(str.strip, file.lines(text)), 1)
        attributes = []
        for _, line in lines:
            if found := _ATTRIBUTE.match(line):
                attributes.append((_unquoted(found[1]), _left_out(found[2])))
            elif line.lower().startswith("@data") and attributes:
                break
        else:
            raise InputError(f"{file.title} lacks the @attribute and @data lines of ARFF.")
        yield [name for name, _ in attributes]
        defaults = {str(at): default for at, (_, default) in enumerate(attributes)}
        for number, line in lines:
            values = _values(line)
            if line.startswith("{"):  # Sparse: each position, then its value.
                given = dict(zip(values[::2], values[1::2], strict=False))
                values = [] if len(values) % 2 else list((defaults | given).values())
            elif not values:
                continue
            if len(values) != len(attributes):
                raise InputError(
                    f"Line {number:,} of {file.title} does not have one value for each of the "
                    f"{len(attributes):,} attributes. Correct it. Weights are not read."
                )
            yield values


def _left_out(attribute_type: str) -> str:
    """The value that a sparse instance omits. An attribute of one value, as in {t}, is absent."""
    if not attribute_type.startswith("{"):
        return "0" if re.match("numeric|real|integer", attribute_type, re.IGNORECASE) else ""
    values = _values(attribute_type)
    return values[0] if len(values) > 1 else ""


def _values(text: str) -> list[str]:
    words = (word for word in _VALUE.findall(text) if word[0] != "%")
    return ["" if word == "?" else _unquoted(word) for word in words]


def _unquoted(word: str) -> str:
    if not re.fullmatch(_QUOTED, word):
        return word
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), word[1:-1])
