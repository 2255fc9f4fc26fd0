"""The README and the manual are run, not only read."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from docs.generate import regenerated
from tests.processes import command, python

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(console|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_the_examples_run_and_print_what_they_show(page, shop):
    for language, block in blocks(page):
        if language == "python":
            ran = python(block, cwd=shop)
            assert ran.returncode == 0, ran.stderr
            continue
        for line, shown in re.findall(r"^\$ sqlmine (.*)\n((?:[^$\n].*\n)*)", block, re.M):
            ran = command(*shlex.split(line), cwd=shop)
            assert ran.returncode == 0, ran.stderr
            assert " ".join(shown.split()) in " ".join((ran.stdout + ran.stderr).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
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
