"""README.md's tables. Each suite's lies between <!-- measured: SUITE --> and <!-- end -->."""

import re
from pathlib import Path

PAGE = Path(__file__).with_name("README.md")


def _around(suite: str, text: str) -> tuple[str, str, str]:
    """The text before a suite's table, the table, and the text after it."""
    found = re.fullmatch(rf"(.*?<!-- measured: {suite} -->\n)(.*?)(<!-- end -->.*)", text, re.S)
    if not found:
        raise LookupError(f"The page has no <!-- measured: {suite} -->.")
    return found[1], found[2], found[3]


def recorded(suite: str, page: Path = PAGE) -> list[dict[str, str]]:
    """The rows of a suite's table, each as its cells by heading."""
    _, table, _ = _around(suite, page.read_text("utf-8"))
    lines = re.findall(r"^\|(.*)\|$", table, re.M)
    headings, _, *rows = ([cell.strip() for cell in line.split("|")] for line in lines)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def record(suite: str, lines: list[str], page: Path = PAGE) -> None:
    before, _, after = _around(suite, page.read_text("utf-8"))
    page.write_text(before + "".join(f"{line}\n" for line in lines) + after, "utf-8")
