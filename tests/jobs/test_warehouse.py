"""The example in warehouse/, and dbt through it."""

import importlib.util
import multiprocessing
import shutil
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

import sqlmine
from tests.jobs.dbt_process import serve
from tests.processes import fork
from tests.support import command, missing

ROOT = Path(__file__).parents[2]
SUCCESS = ("success", "pass")
BUILT = ("*.duckdb*", "dbt_packages", "exports", "logs", "package-lock.yml", "target")
LINES = "select 1 as b, unnest(['it''s \"\"\" \\ 🍌', 'x']) as i"
MINED = "materialized='sqlmine', basket='b', item='i', min_count=1"


@pytest.fixture
def warehouse(shop):
    for folder in ("warehouse", "dbt_sqlmine"):
        shutil.copytree(ROOT / folder, shop / folder, ignore=shutil.ignore_patterns(*BUILT))
    shutil.move(shop / "demo.duckdb", shop / "warehouse")
    return shop / "warehouse"


@pytest.fixture(scope="module")
def dbt_process():
    if not importlib.util.find_spec("dbt_common"):
        missing("needs dbt: pip install 'sqlmine[dbt]'")
    ours, theirs = multiprocessing.Pipe()
    process = fork(serve, theirs)
    theirs.close()
    yield ours
    process.kill()


@pytest.fixture
def dbt(warehouse, dbt_process, tmp_path_factory):
    """Runs dbt, and returns each node's status and message by name."""
    target = tmp_path_factory.getbasetemp() / "dbt_target"  # Shared, for the parsed project.

    def run(*arguments):
        dbt_process.send((warehouse, arguments))
        results, error = dbt_process.recv()
        assert not error
        return results

    run("deps")
    return lambda *arguments: run(*arguments, "--target-path", str(target))


def query(warehouse, sql):
    with duckdb.connect(warehouse / "demo.duckdb", read_only=True) as con:
        return con.sql(sql).fetchall()


def failures(results):
    return {node: said for node, (status, said) in results.items() if status not in SUCCESS}


def test_the_jobs_run_and_every_query_finds_rows(warehouse):
    earlier = {"where": "month(ordered_at) in (1, 2)", "basket": "order_id", "item": "product"}
    sqlmine.rules("order_lines", db=warehouse / "demo.duckdb", into="cross_sell", **earlier).close()
    ran = command("run", "warehouse/jobs.toml", cwd=warehouse.parent)
    assert ran.returncode == 0, ran.stderr
    assert (warehouse / "exports/csv/cross_sell_changes.csv").exists()
    answers = {f.stem: query(warehouse, f.read_text()) for f in warehouse.glob("queries/*.sql")}
    assert all(answers.values())
    assert ("Nappies", "Baby wipes") not in answers["product_pages"]  # They share a category.
    assert ("Gin", "Limes") in answers["product_pages"]
    verdicts = {frozenset(row[:2]): row[2] for row in answers["rules_that_travel"]}
    assert verdicts[frozenset({"Chicken sandwich", "Crisps"})] == "chance"  # A local habit.
    assert verdicts[frozenset({"Nappies", "Baby wipes"})] == "holds"
    ranks = "select distinct rank from cart_offers_recommendations order by rank"
    assert query(warehouse, ranks) == [(1,), (2,), (3,)]
    assert answers["offers_for_a_product"][0][0] == "Tonic water"
    assert {row[0] for row in answers["offers_for_a_basket"][:2]} == {"Tomato sauce", "Eggs"}
    assert ("Crisps", "Chicken sandwich") in [row[:2] for row in answers["local_habits"]]


def test_dbt_builds_the_example_twice(warehouse, dbt):
    for status in ("new", "kept"):
        results = dbt("build")
        assert failures(results) == {}
        assert query(warehouse, "select status from marts.rule_turnover") == [(status,)]
    options = {"basket": "order_id", "item": "product", "min_support": 0.002, "min_confidence": 0.2}
    with sqlmine.rules("order_lines", db=warehouse / "demo.duckdb", **options) as direct:
        expected = sorted(direct.rules.fetchall())
    assert sorted(query(warehouse, "from marts.product_affinity")) == expected
    comment = "select comment from duckdb_views() where view_name = 'product_affinity'"
    assert query(warehouse, comment) == [("Which products sell together.",)]
    first = "select related_item from marts.companions where item = 'Gin' and rank = 1"
    assert query(warehouse, first) == [("Tonic water",)]
    counts = "select sum(count) from marts.product_affinity_top_rules"
    assert query(warehouse, "select count(*) from marts.rule_orders") == query(warehouse, counts)
    held = "select holds from marts.harbour_elsewhere where rank = 1"
    assert query(warehouse, held) == [(True,)]
    assert query(warehouse, "select count(*) > 10 from marts.station_pairs") == [(True,)]
    best = "select label from marts.store_drivers where position = 1"
    assert query(warehouse, best) == [("Chicken sandwich, Crisps",)]


SEQUENCES_MODEL = """
{{ config(materialized='sqlmine', kind='sequences', object='who', time='day', item='i',
          min_count=1, min_size=2, max_gap='30 days') }}
select 1 as who, date '2024-01-01' + unnest([0, 9, 90]) as day, unnest(['x', 'y', 'z']) as i
"""
PYTHON_MODEL = """
import sqlmine

def model(dbt, session):
    dbt.config(materialized="table", pre_hook="select 1", post_hook={hook!r})
    options = dict(basket="b", item="i", min_count=1, into="own.x")
    return sqlmine.rules({lines!r}, db=session, **options).rules
"""


def test_failing_dbt_models_keep_their_tables_beside_others_that_succeed(warehouse, dbt):
    def build(lines, hook="select 1", **configs):
        models = warehouse / "models/trial"
        models.mkdir(exist_ok=True)
        (models / "python_model.py").write_text(PYTHON_MODEL.format(hook=hook, lines=lines))
        for model, config in configs.items():
            (models / f"{model}.sql").write_text(f"{{{{ config({config}) }}}}\n-- Lines.\n{lines}")
        return failures(dbt("run", "--select", "trial"))

    def rules(model):
        return sorted(query(warehouse, f"select antecedent_label from marts.{model}"))

    # One schema without a log, and four threads that all want to create it.
    names = (
        "bad_column",
        "bad_key",
        "bad_hook",
        "bad_into",
        "bad_export",
        "no_rows",
        "emptied",
        "fine",
    )
    assert build(LINES, **dict.fromkeys(names, MINED), was_table="materialized='table'") == {}
    old = rules("fine")
    assert old == [('it\'s """ \\ 🍌',), ("x",)]

    (warehouse / "models/trial/next_buys.sql").write_text(SEQUENCES_MODEL)
    failed = build(
        "select 1 as b, unnest(['y', 'z']) as i",
        hook="select error('late')",
        bad_column=f"{MINED}, where='nothing > 1'",
        bad_key=f"{MINED}, min_confidance=0.5",
        bad_hook=f"{MINED}, post_hook=\"select error('late')\"",
        bad_into=f"{MINED}, into='elsewhere'",
        bad_export=f"{MINED}, export='out'",
        no_rows=f"{MINED}, where='b > 1'",
        emptied=f"{MINED}, where='b > 1', allow_empty=true",
        offers="materialized='sqlmine', kind='recommend', rules='bad_key'",
        fine="materialized='sqlmine', meta={'sqlmine': {'basket': 'b', 'item': 'i', "
        "'min_count': 1}}",
        was_table=MINED,
    )
    assert failed.keys() == {*names[:6], "python_model"}
    assert "Did you mean min_confidence?" in failed["bad_key"]
    assert failed["bad_key"].count("  File ") <= 2  # dbt-duckdb's own frame, and its module's.
    assert "sqlmine export marts.bad_export" in failed["bad_export"]
    assert query(warehouse, "select bool_and(is_best_seller) from marts.offers") == [(True,)]
    assert query(warehouse, "select elements from marts.next_buys") == [([["x"], ["y"]],)]
    assert "allow_empty" in failed["no_rows"]
    assert rules("emptied") == []
    assert "alias and schema" in failed["bad_into"]
    for model in names[:6]:
        assert rules(model) == rules(f"{model}_rules") == rules(f"{model}_changes") == old
    assert rules("python_model") == old
    assert sorted(query(warehouse, "select antecedent_label from own.x_rules")) == old
    assert rules("fine") == rules("was_table") == [("y",), ("z",)]


CONTRACTS = """
models:
  - name: kept
    columns: [{name: count, data_type: bigint, constraints: [{type: not_null}]}]
  - name: broken
    columns: [{name: no_such_column, data_type: bigint}]
  - name: violated
    columns: [{name: count, data_type: bigint, constraints: [{type: unique}]}]
"""
GRANTS = """
{% macro duckdb__apply_grants(relation, grant_config, should_revoke) %}
    {% if grant_config %}
        {% do run_query("create table granted as select '" ~ relation.name ~ "' as name") %}
    {% endif %}
{% endmacro %}
"""


def test_dbts_own_config_is_dbts_and_only_a_misspelling_is_refused(warehouse, dbt):
    from deltalake import write_deltalake

    write_deltalake(warehouse / "names", pa.table({"i": ["x"], "name": ["From the lake"]}))
    sets = f"{MINED}, kind='itemsets'"
    contract = f"{sets}, columns=['count'], contract={{'enforced': true}}"
    models = {
        "theirs": f"{sets}, indexes=[], format='csv', owner='me', sort='i', cluster_by=['i'], "
        "order_by='i', grants={'select': ['analyst']}, where='b = one()', labels='./names', "
        "sql_header='create temporary macro one() as 1;'",
        **dict.fromkeys(("kept", "broken", "violated"), contract),
        **{key: f"{MINED}, {key}=1" for key in ("tpo", "min_conf", "MAX_SIZE", "were")},
    }
    files = {f"models/own/{m}.sql": f"{{{{ config({c}) }}}}\n{LINES}" for m, c in models.items()}
    # DuckDB has no grants, so its macro only warns. A project's own is called in its place.
    for file, text in (files | {"models/own/x.yml": CONTRACTS, "macros/x.sql": GRANTS}).items():
        (warehouse / file).parent.mkdir(exist_ok=True)
        (warehouse / file).write_text(text)
    failed = failures(dbt("run", "--select", "own"))
    assert failed.keys() == models.keys() - {"theirs", "kept"}, failed
    assert "no_such_column" in failed.pop("broken")
    assert "Constraint Error" in failed.pop("violated")
    assert all("Did you mean" in said for said in failed.values())
    assert query(warehouse, "from granted") == [("theirs",)]
    assert ("From the lake",) in query(warehouse, "select label from marts.theirs")
    stored = {name.partition("_")[0] for (name,) in query(warehouse, "show tables from marts")}
    assert stored == {"theirs", "kept", "sqlmine"}
