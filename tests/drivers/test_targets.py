"""Reading `target`, and refusing one that cannot be explained."""

import pytest

import sqlmine
from tests.support import COLUMNS, command, reported

ROWS = """plan,region,left,paid-late,spend,income,joined
basic,north,yes,TRUE,"1.234,5",>=50K,2024-01-05
basic,south,Yes,true,"10,5",<50K,2024-02-05
plus,north,no,false,2,<50K,2025-01-05
plus,south,no,false,"2,0",<50K,2025-03-05
plus,north,,,,,
"""
LINES = """
    select * from (values
        (1, 'a', 1, 5), (1, 'b', null, 6), (2, 'a', 0, 7), (3, 'a', null, 8), (3, 'b', null, 9)
    ) as lines(basket, item, y, amount)
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "rows.csv").write_text(ROWS)
    return tmp_path / "rows.csv"


@pytest.mark.parametrize(
    ("target", "column", "mean"),
    [
        ("left", "left", 1),
        ("paid-late=true", "paid-late", 1),
        ("spend", "spend", 622.5),
        ("income=>=50K", "income", 0.5),
        ("Income = '<50K'", "income", 0.5),
        ("year(joined) = 2025", "joined", 0),
    ],
)
def test_each_form_of_target(con, file, target, column, mean):
    result = sqlmine.explain(file, db=con, target=target, min_count=1, max_size=1)
    means = dict(result.drivers.select("label, mean").fetchall())
    assert means["plan=basic"] == mean
    assert not any(label.startswith(column) for label in means)
    assert (result.run.basket_count, result.run.skipped) == (4, {"with no target": 1})


def test_only_rows_with_a_target_decide_the_ranges(con):
    source = "select range / 2 as x, if(range < 100, range % 7, null) as y from range(400)"
    whole, known = (
        sqlmine.explain(source, db=con, target="y", where=where) for where in (None, "y >= 0")
    )
    assert whole.drivers.fetchall() == known.drivers.fetchall() != []


def test_a_basket_needs_its_target_on_only_one_line(con):
    result = sqlmine.explain(LINES, db=con, **COLUMNS, target="y", min_count=1)
    assert sorted(result.drivers.select("label, count, mean").fetchall()) == [
        ("a", 2, 0.5),
        ("a, b", 1, 1),
        ("b", 1, 1),
    ]
    assert (result.run.basket_count, result.run.skipped) == (2, {"with no target": 2})


def test_a_one_hot_column_is_the_target_and_no_item(con):
    source = "select range % 2 as tea, range % 2 as milk, range % 3 // 2 as jam from range(60)"
    result = sqlmine.explain(source, db=con, target="milk=1.0")
    assert result.top_drivers.select("label, mean").fetchall() == [("tea", 1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give `target`"),
        ({"target": "spnd"}, "Did you mean `target` spend?"),
        ({"target": "plan"}, 'say which value to explain, as in `target` "plan=plus"'),
        ({"target": "plan=Plus"}, 'is never "Plus". Its commonest values: plus, basic'),
        ({"target": "upper(plan)"}, "must give numbers or booleans"),
        ({"target": "left", "where": "plan = 'plus'"}, "the same in every basket"),
        ({"target": "left", "by": "plan"}, "one value in each segment"),
        ({"target": "spend", "basket": "plan", "item": "region"}, "is both 2 and|is both 10.5 and"),
        ({"target": "spend", "value": "spend"}, "Give a yes-or-no `target`"),
        ({"target": "left", "value": "spend - spend"}, "totals 0 where the target is no"),
        ({"target": "spend * 1e40"}, "cannot be averaged"),
    ],
)
def test_what_cannot_be_explained_is_refused(con, file, options, message):
    with pytest.raises(sqlmine.InputError, match=message):
        sqlmine.explain(file, db=con, **options)


def test_a_job_exports_its_drivers_and_the_report_shows_them(file):
    folder = file.parent
    job = 'kind = "explain"\nsource = "rows.csv"\ntarget = "left"\nmin_count = 1'
    export = 'export = { to = "out", format = "csv" }'
    (folder / "jobs.toml").write_text(f'db = "w.duckdb"\n[jobs.churn]\n{job}\n{export}')
    for arguments in (
        ["run", "jobs.toml"],
        ["report", "churn", "--db", "w.duckdb", "--output", "a.html"],
    ):
        ran = command(*arguments, cwd=folder)
        assert ran.returncode == 0, ran.stderr
    assert "plan=basic" in (folder / "out/churn_drivers.csv").read_text()
    assert "plan=basic" in reported(folder / "a.html")


def test_a_change_that_rests_on_one_basket_is_named():
    source = """
        select i as basket, i % 2 = 1 as late, item, if(i = 0 and item = 'b', 9000, 10) as amount
        from range(400) as t(i), unnest(['a', 'b', 'c', 'd', 'e']) as u(item)
        where if(item = 'b', i % 2 = 0 or i % 10 = 1, hash(i, item) % 4 > 0)
    """
    result = sqlmine.explain(source, **COLUMNS, target="late", value="amount", max_size=1)
    assert result.drivers.filter("label = 'b'").select("largest_value").fetchall() == [(9000,)]
    assert any(note.startswith("b has 9,000.00 in one basket") for note in result.run.notes)
