"""The README and the manual are run, not only read.

A page's blocks run in order, in a folder that holds the demo's database:

- `console`: each `$ sqlmine` or `$ python -c` line. It must print the lines that follow it, and
  exit with 2 if those start with "Error:".
- `python`: the code. It must print the `text` block, if one comes directly after.
- `toml`: saved as a file, if its first line is `# NAME.toml`.

In what is shown, `...` stands for any text.
"""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from docs.generate import regenerated
from tests.processes import command, python

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, ROOT / "benchmarks/README.md", ROOT / "warehouse/README.md"]
BLOCK = re.compile(r"^```(console|python|toml)\n(.*?)^```(?:\n\n```text\n(.*?)^```)?", re.M | re.S)
COMMAND = re.compile(r"^\$ (sqlmine|python -c) (.*)\n((?:[^$\n].*\n)*)", re.M)


def title(page):
    return str(page.relative_to(ROOT))


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


def assert_shows(printed, shown):
    rest = " ".join(printed.split())
    for part in shown.split("..."):
        part = " ".join(part.split())
        assert part in rest, printed
        rest = rest[rest.index(part) + len(part) :]


@pytest.mark.parametrize("page", [page for page in MANUAL if blocks(page)], ids=title)
@pytest.mark.slow
def test_the_examples_run_and_print_what_they_show(page, shop):
    for language, block, output in blocks(page):
        if language == "python":
            ran = python(block, cwd=shop)
            assert ran.returncode == 0, ran.stderr
            assert_shows(ran.stdout, output)
        elif language == "console":
            for program, line, shown in COMMAND.findall(block):
                ran = (command if program == "sqlmine" else python)(*shlex.split(line), cwd=shop)
                assert ran.returncode == (2 if shown.startswith("Error:") else 0), ran.stderr
                assert_shows(ran.stdout + ran.stderr, shown)
        elif named := re.match(r"# (\S+\.toml)\n", block):
            (shop / named[1]).write_text(block, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=title)
def test_generated_parts_are_current_and_links_resolve(page):
    text = page.read_text("utf-8")
    assert regenerated(text) == text, "run: make docs"
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join(p.parent.relative_to(ROOT).parts) for p in ROOT.glob("sqlmine/**/__init__.py")
    }
    assert set(listed) == found | {"sqlmine.sql"}
