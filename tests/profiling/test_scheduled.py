"""Profiles and attributes in a jobs file and in dbt."""

import pytest

from tests.jobs.test_warehouse import dbt, dbt_process, failures, query, warehouse  # noqa: F401
from tests.support import command

PEOPLE = "select i * 3 as age, ['S', 'L'][i % 2 + 1] as size from range(20) as t(i)"
ITEMS = [("age=(-inf, 18)", 6), ("age=[18, inf)", 14), ("size=L", 10), ("size=S", 10)]
JOBS = f"""
db = "demo.duckdb"
kinds = {{ size = ["S", "L"] }}

[jobs.people]
kind = "profile"
source = "{PEOPLE}"

[jobs.traits]
kind = "itemsets"
source = "{PEOPLE}"
bins = {{ age = [18] }}
min_count = 1
"""


def check(folder, profile, itemsets):
    medians = query(folder, f"select kind, median_label from {profile} order by position")
    assert medians == [("ratio", "28.5"), ("ordinal", "S")]
    assert sorted(query(folder, f"select label, count from {itemsets} where size = 1")) == ITEMS


def test_jobs(warehouse):  # noqa: F811
    (warehouse / "people.toml").write_text(JOBS)
    ran = command("run", "people.toml", cwd=warehouse)
    assert ran.returncode == 0, ran.stderr
    check(warehouse, "people_profile", "traits_itemsets")


@pytest.mark.slow
def test_dbt(warehouse, dbt):  # noqa: F811
    shared = "materialized='sqlmine', kinds={'size': ['S', 'L']}"
    configs = {
        "people": "kind='profile'",
        "traits": "kind='itemsets', bins={'age': [18]}, min_count=1",
    }
    for model, config in configs.items():
        text = f"{{{{ config({shared}, {config}) }}}}\n{PEOPLE}"
        (warehouse / f"models/{model}.sql").write_text(text)
    assert failures(dbt("run", "--select", *configs)) == {}
    check(warehouse, "marts.people", "marts.traits")
