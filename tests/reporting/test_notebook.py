import subprocess
import sys

import pytest

import sqlmine
from tests.support import COLUMNS, lines, missing, objects

BASKETS = [["<b>", "c"]] * 30 + [["<b>"]] * 10 + [["d"]] * 60


def displayed(result):
    try:
        from IPython.core.formatters import DisplayFormatter
    except ImportError:
        missing("needs IPython")
    return DisplayFormatter().format(result)[0]


def test_a_result_displays_its_best_rows_until_it_is_closed(con):
    with sqlmine.rules(lines(BASKETS), db=con, **COLUMNS) as result:
        before = objects(con)
        html = displayed(result)["text/html"]
        assert objects(con) == before
    assert "100 baskets" in html
    assert ">&lt;b&gt;</td>" in html
    assert "<b>" not in html
    assert list(displayed(result)) == ["text/plain"]
    with sqlmine.itemsets(lines(BASKETS), **COLUMNS) as result:
        assert "4 of the 4 rows" in displayed(result)["text/html"]
    assert list(displayed(result)) == ["text/plain"]


def test_a_result_plots():
    result = sqlmine.rules(lines(BASKETS), **COLUMNS)
    (dots,) = result.plot().data
    assert sorted(zip(dots.x, dots.y, strict=True)) == [(0.3, 0.75), (0.3, 1)]
    assert set(result.plot("network").data[-1].text) == {"&lt;b&gt;", "c"}
    bars = sqlmine.itemsets(lines([*BASKETS, ["w" * 60]]), min_count=1, **COLUMNS).plot()
    assert bars.data[0].x == (60, 40, 30, 30, 1)
    assert bars.layout.yaxis.ticktext[::4] == ("d", "w" * 50 + "<br>" + "w" * 10)


@pytest.mark.parametrize(
    ("options", "chart", "message"),
    [
        ({}, "pie", "only: scatter, network, bars"),
        ({"columns": "lift"}, None, "without support, confidence"),
        ({"min_count": 99}, None, "nothing to plot"),
    ],
)
def test_a_chart_that_cannot_be_drawn_says_why(options, chart, message):
    with pytest.raises(sqlmine.InputError, match=message):
        sqlmine.rules(lines(BASKETS), **COLUMNS, **options).plot(chart)


def test_plotting_and_psycopg_load_on_first_use():
    code = "import sqlmine, sys; sqlmine.report, sqlmine.export; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"plotly", "numpy", "psycopg"} & set(loaded)
