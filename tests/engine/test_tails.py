import pytest
from scipy import stats

from sqlmine.engine.templates import render


def evaluate(con, macro, **numbers):
    doubles = {name: f"{number}::double" for name, number in numbers.items()}
    return con.sql("select " + str(render(f"statistics/tails.{macro}", **doubles))).fetchall()


@pytest.mark.parametrize("z", [-40, -3, -0.5, 0, 1, 5, 60])
def test_the_normal_tail_holds_far_out(con, z):
    ((found,),) = evaluate(con, "log_normal_tail", z=z)
    assert found == pytest.approx(stats.norm.logsf(z), abs=2e-7)


@pytest.mark.parametrize(("count", "mean"), [(2, 1), (3, 0.01), (10, 1), (40, 10), (1200, 1000)])
def test_a_poisson_count_less_a_half_has_a_safe_and_close_tail(con, count, mean):
    ((z,),) = evaluate(con, "poisson_z", count=count - 0.5, mean=mean)
    assert 1 <= stats.norm.sf(z) / stats.poisson.sf(count - 1, mean) < 7
