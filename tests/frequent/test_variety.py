import pytest

from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.variety import varied
from sqlmine.options.warehouse import WarehouseOptions


@pytest.mark.parametrize(("exempt", "kept"), [(set(), [1, 2, 3]), ({0}, [1, 2, 3, 4, 5])])
def test_an_item_is_shown_three_times_unless_it_is_exempt(con, exempt, kept):
    rules = "select i as place, 1 as segment, [0, 0, i] as codes, i as rule from range(1, 6) t(i)"
    with Workspace(WarehouseOptions.parse({"db": con})) as work:
        ranked = work.store([con.sql(rules).to_arrow_table()])
        rows = work.run("engine/tables.select", relation=varied(work, ranked, exempt))
    assert sorted(rows) == [(rule, rule) for rule in kept]
