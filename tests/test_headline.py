import re
from pathlib import Path

import pytest

from benchmarks.page import PAGE, record, recorded
from docs import headline

TABLES = """<!-- measured: command -->
| Job | Rows | Ratio | Target |
|---|--:|--:|--:|
| a & b | 1,000 | 2.00x | 2x |
| c |  | 8.00x | 2x |
<!-- end -->

Words between.

<!-- measured: other -->
| Job | Ratio |
|---|--:|
| d | 99.00x |
<!-- end -->
"""


@pytest.fixture
def page(tmp_path):
    (tmp_path / "README.md").write_text(TABLES)
    return tmp_path / "README.md"


def test_the_chart_is_current():
    stored = Path(headline.__file__).with_name("speed.svg").read_text("utf-8")
    assert stored == headline.chart(), "run: make docs"


def test_the_headline_comes_from_the_command_table_alone(page):
    assert headline.ratios("command", page) == [("a & b", 2), ("c", 8)]
    assert "4.0 times the speed" in headline.sentence(page)
    assert "a &amp; b" in headline.chart(page)


def test_recording_replaces_one_table_and_nothing_else(page):
    record("command", ["| Job |", "|---|", r"| e \1 |"], page)
    assert recorded("command", page) == [{"Job": r"e \1"}]
    assert page.read_text().endswith(TABLES[TABLES.index("<!-- end -->") :])


def test_every_suite_has_a_table():
    # The suites import their rivals, which the tests do not install.
    code = "".join(path.read_text("utf-8") for path in PAGE.parent.glob("suites/*.py"))
    suites = ", ".join(re.findall(r"^SUITES = \[(.*)\]", code, re.M)).split(", ")
    assert sorted(suites) == sorted(re.findall(r"<!-- measured: (\w+)", PAGE.read_text("utf-8")))
