"""What the manual's prose and tables claim, beyond the examples that test_docs.py runs."""

import re
from pathlib import Path

import duckdb

import sqlmine
from sqlmine.engine.templates import declarations

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", (ROOT / "README.md").read_text("utf-8"))
    assert set(listed) == {path.name for path in ROOT.glob("docs/*.md")}


def test_each_measures_source_is_in_the_list_of_sources():
    listed = re.findall(r"^\| (.*?) \|", page("measures").split("## Sources")[1], re.M)
    cited = {measure["source"] for measure in declarations("association/measures").values()}
    assert cited - set(listed) == {"sqlmine's own"}


def test_the_worked_examples_have_the_demo_shops_figures(shop):
    with duckdb.connect(shop / "demo.duckdb") as con:
        rules = con.table("shop_rules")
        nappies = rules.filter("antecedent = ['Nappies'] and consequent = ['Baby wipes']")
        ((f11, f10, f01, f00, baseline),) = nappies.select(
            "f11, f10, f01, f00, baseline_count"
        ).fetchall()
        longest = rules.filter(
            "antecedent = ['Bananas', 'Parmesan', 'Tomato sauce'] and consequent = ['Spaghetti']"
        )
        ((confidence, improvement),) = longest.select("confidence, improvement").fetchall()
    assert f"| f11 = {f11} | f10 = {f10} | x = {f11 + f10} |" in page("measures")
    assert f"| f01 = {f01} | f00 = {f00:,} |" in page("measures")
    assert f"bananas | {confidence:.3f} | {improvement:.3f} | false" in page("measures")
    assert f"{f11} of the {f11 + f10} baskets with nappies" in page("tutorial")
    assert f"{f11} / {baseline:.1f} = {f11 / baseline:.1f}" in page("glossary")


def test_the_time_limits_example_is_on_each_boundary(con):
    events = "select * from (values (1, 'pasta'), (2, 'sauce'), (9, 'wine')) as t(day, item)"

    def occurs(**limits):
        options = {
            "time": "day",
            "item": "item",
            "counting": "cdist",
            "min_count": 1,
            "columns": ["label"],
        }
        found = sqlmine.sequences(events, db=con, **options, **limits).sequences
        return ("{pasta, sauce} -> {wine}",) in found.fetchall()

    loosest = {"window": 1, "min_gap": 7, "max_gap": 8, "max_span": 8}
    assert occurs(**loosest)
    for tighter in ({"window": 0}, {"min_gap": 8}, {"max_gap": 7}, {"max_span": 7}):
        assert not occurs(**loosest | tighter), tighter


def test_the_table_of_countings_has_the_right_counts(con):
    rows = re.findall(r"^\| `(c\w+)`[^|]*\|[^|]*\| (\d+) \|", page("sequences"), re.M)
    assert len(rows) == 5
    for counting, count in rows:
        options = {
            "counting": counting,
            "max_span": 2,
            "min_count": 1,
            "columns": ["label", "count"],
        }
        found = sqlmine.sequences(["aabb"], db=con, **options).sequences
        assert ("{a} -> {b}", int(count)) in found.fetchall(), counting
