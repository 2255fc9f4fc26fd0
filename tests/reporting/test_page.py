"""The report, in a real browser."""

import duckdb
import pytest

import sqlmine
from tests.support import COLUMNS, command, lines, store

BASKETS = [["a", "b"]] * 30 + [["a"]] * 10 + [["b"]] * 5 + [["c"]] * 55
HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(2)>",
    "<a href='x'>%{x}</a>",
    "<b>&amp;</b> $x$",
    "<!-- {{ 7 * 7 }}",
    "__proto__",
]


def mine(db, baskets=BASKETS, **options):
    return sqlmine.rules(lines(baskets), db=db, **{"into": "t", "min_count": 2} | COLUMNS | options)


@pytest.fixture
def report(con, tmp_path, visit):
    return lambda name="t": visit(sqlmine.report(name, output=tmp_path / "report.html", db=con))


def rows(page, within):
    return page.locator(f"{within} tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def point_at(page, dot):
    dot.scroll_into_view_if_needed()
    box = dot.bounding_box()
    middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.move(*middle)
    page.wait_for_selector(".hovertext")
    return middle


def test_the_demos_report_can_be_searched_sorted_and_clicked(demo_run, visit):
    ran, folder = demo_run
    assert "demo-report.html" in ran.stderr.splitlines()[-1]
    page = visit(folder / "demo-report.html")
    with duckdb.connect(folder / "demo.duckdb", read_only=True) as con:
        [(total,)] = con.sql("select count(*) from shop_rules").fetchall()
        shortlist = "select antecedent_label, consequent_label from shop_top_rules"
        top = con.sql(f"{shortlist} order by rank").fetchall()
        by_lift = con.sql(f"{shortlist} order by lift desc, rank limit 12").fetchall()

    def listed():
        return [tuple(row[1:3]) for row in rows(page, "#rules .rows")]

    assert f"{total:,} rules" in page.text_content("#summary")
    assert top[0][0] in page.locator("#network .textpoint").all_text_contents()
    assert listed() == top[:12]
    page.click("#rules footer >> text=Next")
    assert listed() == top[12:24]
    page.click("#rules th >> text=Lift")
    assert listed() == by_lift
    page.fill("#rules input", "CURRY")
    assert set(listed()) == {rule for rule in top if "Curry" in "".join(rule)} != set()
    page.click("#rules >> text=All rules")
    assert f"best 2,000 of the {total:,} rows, by leverage" in page.text_content("#rules footer")
    page.mouse.click(*point_at(page, page.locator("#scatter .point").last))
    assert page.text_content("#rules aside h3") == " → ".join(top[0])
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 390")


def test_a_rule_is_said_in_words_beside_its_counts(con, report):
    mine(con)
    page = report()
    page.click("#rules >> text=All rules")
    page.locator("#rules .rows tbody tr", has_text="75.0%").click()
    assert page.text_content("#rules .sentence") == (
        "Baskets with a also hold b in 75.0% of cases (30 of 40). "
        "That is 2.1 times the rate among all baskets."
    )
    assert rows(page, ".contingency") == [
        ["With a", "30", "10", "40"],
        ["The rest", "5", "55", "60"],
        ["All", "35", "65", "100"],
    ]


def test_hostile_names_stay_text(con, report):
    name = "<i>{{ 7 }}"
    mine(con, [HOSTILE[i : i + 2] for i in (0, 2, 4)] * 30, into=name, changes=True)
    page = report(name)
    assert page.text_content("h1") == name
    assert {row[0] for row in rows(page, "#items")} == set(HOSTILE)
    assert {side for row in rows(page, "#rules .rows") for side in row[1:3]} == set(HOSTILE)
    labels = "".join(page.locator("#network .textpoint").all_text_contents())
    assert "<b>&amp;</b> $x$" in labels
    assert "%{x}" in labels
    point_at(page, page.locator("#scatter .point").last)
    hover = "".join(page.text_content(".hovertext").split())
    assert sum("".join(item.split()) in hover for item in HOSTILE) == 2
    assert page.locator("main img, main a[href], .chart text a").count() == 0
    assert page.locator("main script:not([type='application/json'])").count() == 0


def test_what_changed_and_a_failed_run(con, report):
    mine(con, [["a", "b"]] * 3 + [["c", "d"]] * 2, changes=True)
    mine(con, [["a", "b"]] * 4 + [["a"]] * 4 + [["e", "f"]] * 3, min_count=3)
    with pytest.raises(sqlmine.InputError):
        mine(con, item="absent")
    page = report()
    assert "did not finish (failed)" in page.text_content("#summary")
    assert "from a count of 2 to 3" in page.text_content("#changes .remark")
    assert [row[:2] for row in rows(page, "#changes")] == [["e", "f"], ["f", "e"]]
    page.click("#changes .tabs >> text=Dropped")
    assert [row[:2] for row in rows(page, "#changes")] == [["c", "d"], ["d", "c"]]
    page.click("#changes .tabs >> text=Kept")
    assert rows(page, "#changes")[0][:6] == ["a", "b", "3", "4", "100.0%", "50.0%"]


def test_what_changed_opens_with_what_moved(con, report):
    mine(con, [["a", "b"]] * 80 + [["c"]] * 200, changes=True)
    mine(con, [["x", "y"]] * 80 + [["c"]] * 200)
    page = report()
    assert [row[:4] for row in rows(page, "#changes")] == [
        ["x", "y", "", "80"],
        ["y", "x", "", "80"],
    ]
    page.click("#changes .tabs >> text=Weaker")
    assert rows(page, "#changes")[0][:4] == ["a", "b", "80", "0"]


def test_segments_lead_the_table_and_filter_it(con, report):
    con.register("lines", lines(BASKETS))
    source = 'select * from (values (2024), (null)) as stores("<store>"), lines'
    for min_count in (2, 3):
        options = {"by": "<store>", "order_fields": "none", "min_count": min_count, "changes": True}
        sqlmine.rules(source, db=con, into="t", **options, **COLUMNS)
    page = report()
    page.click("#rules >> text=All rules")
    assert len(rows(page, "#rules .rows")) == 4
    page.select_option("#rules select", "<store> = 2024")
    assert [row[:3] for row in rows(page, "#rules .rows")] == [
        ["2024", "b", "a"],
        ["2024", "a", "b"],
    ]
    assert page.locator("article").count() == 1
    assert "2 to 3 where <store> = (none)" in page.text_content("#changes .remark")
    assert page.text_content("#rules aside .segment") == "<store> = 2024"


def test_a_run_with_columns_says_what_is_missing_and_mixes_in_no_old_rules(con, report):
    mine(con)
    mine(con, [["x", "y"]] * 2, columns=["lift", "antecedent", "consequent"])
    page = report()
    assert "written without support, confidence" in page.text_content("#scatter")
    assert "written without f11" in page.text_content("#rules .remark")
    assert rows(page, "#rules .rows") == [["1.00", "x", "y"], ["1.00", "y", "x"]]
    assert page.locator("article, #rules .tabs").count() == 0
    assert "From another run" in page.text_content("#itemsets .remark")


def test_a_name_without_rules_shows_its_other_tables(con, report):
    sqlmine.itemsets(lines(BASKETS), db=con, into="t", min_count=2, **COLUMNS)
    page = report()
    assert "no rules table" in page.text_content("#summary")
    assert [row[0] for row in rows(page, "#itemsets")] == ["c", "a", "b", "a, b"]


def test_a_profile_has_a_histogram_per_column(con, report):
    source = """select if(range < 30, '<b>x</b>', 'y') as "<i>",
        range % 7 * 1.5 as size from range(40)"""
    sqlmine.profile(source, db=con, into="t")
    page = report()
    assert page.locator("#profile .gtitle").all_text_contents() == ["<i>", "size"]
    assert page.locator("#profile .ytick").all_text_contents()[:2] == ["<b>x</b>", "y"]
    drawn = page.locator("#profile .chart").evaluate_all("all => all.map(chart => chart.data[0])")
    assert (drawn[0]["x"], sum(drawn[1]["y"])) == ([30, 10], 40)
    assert [row[0] for row in rows(page, "#profile")] == ["<i>", "size"]


def test_an_empty_result_says_why(con, report):
    mine(con, min_confidence=0.99)
    assert "none reaches" in report().text_content("#rules")


def test_the_command_never_writes_over_a_database(shop):
    before = (shop / "demo.duckdb").read_bytes()
    line = ("report", "shop", "--db", "demo.duckdb", "--output")
    refused = command(*line, "demo.duckdb", cwd=shop)
    assert (refused.returncode, "in the way" in refused.stderr) == (2, True)
    assert command(*line, "site/shop.html", cwd=shop).returncode == 0
    assert [file.name for file in (shop / "site").iterdir()] == ["shop.html"]
    assert (shop / "demo.duckdb").read_bytes() == before


def test_a_null_segment_is_named_and_totals_are_shown(con, report):
    source = "select *, null::varchar as store, 2 as price, basket as who from lines"
    store(con, BASKETS)
    options = {"by": "store", "value": "price", "customer": "who", "min_count": 2}
    sqlmine.rules(source, db=con, into="t", **COLUMNS, **options)
    page = report()
    assert "among the segment's baskets" in page.text_content("#rules .sentence")
    assert "all baskets" not in page.inner_text("#summary").lower()
    for section in ("#rules", "#itemsets", "#items"):
        assert rows(page, f"{section} .rows")[0][0] == "(none)"
        headings = page.locator(f"{section} .rows th").all_text_contents()
        assert {"Value", "Basket value", "Customer count"} <= set(headings)


def test_a_name_that_is_not_about_rules_does_not_miss_them(con, report):
    sqlmine.negative(lines(BASKETS), db=con, into="t", **COLUMNS)
    assert "no rules table" not in report().text_content("#summary")
