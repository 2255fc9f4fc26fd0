import pytest

from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.baskets import read_baskets
from sqlmine.inputs.widths import note_overview
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.warehouse import WarehouseOptions
from tests.support import COLUMNS, lines, random_baskets


@pytest.mark.parametrize("sampled", [False, True])
def test_repeated_lines_mislead_no_figure(con, sampled):
    baskets = [[0, *basket] * 2 for basket in random_baskets(1, 3000, 8, 5)]
    baskets += [[item] * 9000 for item in range(100, 106)] + [range(200, 220)]
    with Workspace(WarehouseOptions(db=con)) as work:
        read = read_baskets(work, lines(baskets), BasketOptions.parse(COLUMNS))
        note_overview(work, read, sample=4000 if sampled else 100_000)
    notes = " ".join(work.notes)
    mean = sum(len(set(basket)) for basket in baskets) / len(baskets)
    shown = notes.split("1 to 20 items, " + "about " * sampled)[1].split()[0]
    assert float(shown) == pytest.approx(mean, abs=0.3 if sampled else 0.05)
    shares = [(i, sum(i in basket for basket in baskets) / len(baskets)) for i in range(5)]
    assert "Most common: " + ", ".join(f"{i} ({share:.1%})" for i, share in shares) in notes
