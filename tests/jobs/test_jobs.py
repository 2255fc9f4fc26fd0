import importlib.util
import socket
from pathlib import Path

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from sqlmine.catalog.stored import reading
from sqlmine.jobs import JobsFailed
from sqlmine.jobs.variables import Variables
from tests.support import command, missing, objects

ROOT = Path(__file__).parents[2]
SHARED = """
kind = "rules"
source = "lines.csv"
basket = "basket"
item = "item"
min_count = 1
"""
SECOND = "select rule_id as basket, item from first_rule_items"


@pytest.fixture
def write(tmp_path):
    """Writes a jobs file in a folder that is not the current one."""
    folder = tmp_path / "it's here"
    folder.mkdir()
    (folder / "lines.csv").write_text("basket,item\n1,a\n1,b\n2,a\n2,b\n3,a\n3,o'c\n")

    def write(text):
        (folder / "jobs.toml").write_text(SHARED + text)
        return folder / "jobs.toml"

    return write


def query(file, sql):
    with duckdb.connect(file.parent / "warehouse.duckdb") as con:
        return con.sql(sql).fetchall()


def test_shared_keys_reach_the_kinds_that_take_them(write):
    file = write("""min_confidence = 0.9
        [jobs.first]
        [jobs."sets.of items"]
        kind = "itemsets"
        min_support = "60%"
        [jobs.narrow]
        columns = ["lift"]
        [jobs.untracked]
        changes = false
    """)
    runs = sqlmine.run(file)
    assert list(runs) == ["first", "sets.of items", "narrow", "untracked"]
    assert (runs["first"].row_counts["rules"], runs["sets.of items"].min_count) == (2, 2)
    assert [job for job, run in runs.items() if "changes" in run.row_counts] == ["first"]
    assert list(sqlmine.run(file, select="first")) == ["first"]
    assert query(file, "select status from first_changes") == [("kept",)] * 2


@pytest.mark.parametrize(
    "keys",
    [
        f'source = "{SECOND}"',
        'source = "Warehouse.main.FIRST_rule_items"\nbasket = "rule_id"',
        'labels = "first_items"',
        'where = "item in (select item from first_items)"',
        'source = "out/first_rule_items.parquet"\nbasket = "rule_id"',
        "source = \"select rule_id as basket, item from 'out/first_rule_items.parquet'\"",
        'after = "first"',
        'db = "other.duckdb"\nattach = "warehouse.duckdb"\nlabels = "warehouse.first_items"',
    ],
)
def test_a_job_waits_for_the_one_that_it_reads(write, keys):
    runs = sqlmine.run(write(f'[jobs.second]\n{keys}\n[jobs.first]\nexport = "out"'))
    assert list(runs) == ["first", "second"]
    assert runs["second"].row_counts["rules"] == 4


def test_a_namesake_in_another_schema_implies_no_order(write, con):
    con.execute("create schema s; create table s.first_items as select 1 as basket, 2 as item")
    file = write('[jobs.second]\nsource = "s.first_items"\n[jobs.first]')
    assert list(sqlmine.run(file, db=con)) == ["second", "first"]
    assert "first_rules" in objects(con)


@pytest.mark.parametrize(
    "source", ["lines.csv", "from 'lines.csv'", "from read_csv(['lines.csv'], delim = ',')"]
)
def test_paths_are_relative_to_the_file(write, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines.csv").write_text("basket,item\n1,decoy\n")
    file = write(f'[jobs.a]\nsource = "{source}"\nlabels = "names.csv"\nexport = "out"')
    (file.parent / "names.csv").write_text("item,name\na,Apples\n")
    sqlmine.run(file)
    assert query(file, "select count from a_items where label = 'Apples'") == [(3,)]
    assert (file.parent / "out/a_rules.parquet").exists()


def test_a_failed_job_keeps_its_tables_and_stops_only_those_that_read_it(write):
    file = write(f"""
        [jobs.first]
        item = "${{column}}"
        [jobs.second]
        source = "{SECOND}"
        [jobs.other]
    """)
    assert command("run", file, "--var", "column=item", cwd=file.parent).returncode == 0
    before = query(file, "from first_rules")
    ran = command("run", file, "--var", "column=itme", cwd=file.parent)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "2 of 3 jobs did not finish" in ran.stderr
    assert "second: Skipped, as it waits for first." in ran.stderr
    assert "Did you mean `item` item?" in ran.stderr
    assert query(file, "from first_rules") == before
    done = "select name, count(*) from sqlmine_runs where status = 'done' group by all order by all"
    assert query(file, done) == [("first", 1), ("other", 2), ("second", 1)]


def test_a_failed_export_is_logged_and_stops_only_those_that_read_its_files(write):
    file = write(f"""
        [jobs.first]
        export = ["blocked", "out"]
        [jobs.tables]
        source = "{SECOND}"
        [jobs.files]
        labels = "blocked/first_items.parquet"
    """)
    (file.parent / "blocked").touch()
    said = r"(?s)blocked, failed.*out, succeeded.*sqlmine export first.*reset first_changes"
    with pytest.raises(JobsFailed, match=said) as failure:
        sqlmine.run(file)
    assert (list(failure.value.errors), list(failure.value.runs)) == (
        ["first", "files"],
        ["tables"],
    )
    assert failure.value.exit_status == 2
    assert (file.parent / "out/first_rules.parquet").exists()
    health = (ROOT / "warehouse/queries/job_health.sql").read_text()
    assert [row[:3] for row in query(file, health)] == [
        ("first", "rules", "done"),
        ("first", "export", "failed"),
        ("tables", "rules", "done"),
    ]
    with reading("first", file.parent / "warehouse.duckdb") as stored:
        assert [run.verb for run in stored.runs] == ["rules"]
    (file.parent / "blocked").unlink()
    sqlmine.run(file, select="first")
    assert {row[2] for row in query(file, health)} == {"done"}


def test_a_job_waits_for_the_related_items_that_it_applies(write):
    file = write("""
        [jobs.checked]
        kind = "validate"
        rules = "pairs"
        [jobs.pairs]
        kind = "related"
    """)
    assert list(sqlmine.run(file)) == ["pairs", "checked"]


def test_jobs_may_share_a_name_and_its_segments(write):
    file = write("""into = "x"
        [jobs.reader]
        into = "y"
        labels = "out/x_items.parquet"
        [jobs.offers]
        kind = "recommend"
        rules = "x"
        export = "out"
        [jobs.avoided]
        kind = "negative"
        by = "store"
        where = "item in (select item from x_recommendations)"
        [jobs.found]
        by = "store"
    """)
    (file.parent / "lines.csv").write_text("basket,item,store\n1,a,n\n1,b,n\n2,a,n\n2,c,n\n")
    order = list(sqlmine.run(file))
    assert (order[:2], set(order[2:])) == (["found", "offers"], {"reader", "avoided"})
    with reading("x", file.parent / "warehouse.duckdb") as stored:
        assert {"rules", "negative_pairs", "recommendations"} <= stored.tables.keys()
        assert stored.tables["segments"].run.verb == "rules"
        assert stored.tables["negative_segments"].run.verb == "negative"


def test_an_empty_source_fails_its_job_and_leaves_the_export_unless_asked(write):
    file = write('[jobs.a]\nexport = "out"')
    exported = f"from '{file.parent}/out/a_rules.parquet'".replace("it's", "it''s")
    sqlmine.run(file)
    (file.parent / "lines.csv").write_text("basket,item\n")
    with pytest.raises(JobsFailed, match="`allow_empty`"):
        sqlmine.run(file)
    assert len(query(file, exported)) == len(query(file, "from a_rules")) == 4
    sqlmine.run(write('allow_empty = true\n[jobs.a]\nexport = "out"'))
    assert query(file, exported) == []


def test_an_unreachable_postgresql_exits_with_1_and_keeps_its_password(write):
    if not importlib.util.find_spec("adbc_driver_postgresql"):
        missing("needs the driver: pip install 'sqlmine[postgres]'")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"postgresql://me:${{secret}}@127.0.0.1:{deaf.getsockname()[1]}/shop"
        file = write(f'[jobs.a]\nexport = "{address}"')
        ran = command("run", file, "--var", "secret=hunter2", cwd=file.parent)
    assert ran.returncode == 1
    assert "`export` failed" in ran.stderr
    assert "hunter2" not in ran.stderr + str(query(file, "from sqlmine_runs"))


def test_check_lists_the_jobs_in_order_and_runs_none(write):
    file = write(f'[jobs.second]\nsource = "{SECOND}"\n[jobs.first]\n[jobs.other]')
    ran = command("run", file, "--check", "--select", "second", "--select", "first", cwd="/")
    assert (ran.returncode, ran.stdout) == (0, "first\nsecond\n")
    assert not list(file.parent.glob("*.duckdb"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("min_suport = 0.1", r'jobs\.toml, job "bad": .*"min_suport"\. Did you mean min_support'),
        ('kind = "itemsets"\nmin_confidence = 1', 'no key "min_confidence"'),
        ('kind = "rulez"', "Give one of: .*rules"),
        ("min_confidence = 50", "`min_confidence` must be"),
        ('measures = "lfit"', "no measure"),
        ("source = 3", "`source` must be"),
        ('source = "drop table x"', "not one SELECT"),
        ('where = "true); select (1"', "one SQL condition"),
        ('where = "item = ${nothing}"', '"nothing" has no value'),
        ('source = "${v}"\n[vars]\nv = "select 1"', "into SQL"),
        ("where = \"item = e'${v}'\"\n[vars]\nv = 1", "plain quotes"),
        ('into = "good"', "both write"),
        ('into = "good_top"', "both write good_top_rules"),
        ('into = "a.b.c.d"', 'job "bad": `into`'),
        ('after = "god"', "Did you mean good"),
        ('after = "worse"\n[jobs.worse]\nlabels = "bad_items"', "wait for each other"),
        ('export = { to = "out", formt = "csv" }', "Did you mean format"),
        ('export = "oracle://me:hunter2@127.0.0.1/db"', "must be a folder"),
        ('export = "res.csv"', "target is a folder"),
        ('export = "res.PARQUET"', "target is a folder"),
        ("[jobs.bad]", "not valid TOML"),
        ("[job.other]", 'no key "job". Did you mean jobs'),
    ],
)
def test_the_whole_file_is_checked_before_anything_runs(write, keys, message):
    file = write(f"[jobs.good]\n[jobs.bad]\n{keys}")
    with pytest.raises(sqlmine.InputError, match=message) as error:
        sqlmine.run(file, select="good")
    assert "hunter2" not in str(error.value)
    assert not list(file.parent.glob("*.duckdb"))


def test_misspelt_arguments_are_refused(write):
    file = write('[vars]\nstore = "x"\n[jobs.first]')
    with pytest.raises(sqlmine.InputError, match="Did you mean first"):
        sqlmine.run(file, select="frist")
    with pytest.raises(sqlmine.InputError, match="Did you mean store"):
        sqlmine.run(file, vars={"stroe": "y"})
    with pytest.raises(sqlmine.InputError, match="Check the path"):
        sqlmine.run(file.with_name("none.toml"))


@pytest.mark.parametrize(("value", "items"), [("o'c", 2), ("x' or item = 'a", 3)])
def test_a_variable_overrides_its_default_and_stays_text(write, value, items):
    file = write('[vars]\nv = "a"\nn = 1\n[jobs.a]\nwhere = "item <> ${v}"\nmin_count = "${n}"')
    assert sqlmine.run(file, vars={"v": value})["a"].item_count == items


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*"'\"\\\n;$ax)é", "--", "/*", "*/", "${v}"])).map("".join))
def test_no_value_escapes_its_place_in_sql(value):
    sql = "select ${v}, '<''${v}>' as \"a${v}\", /* ${v} */ '$${v}' as b${v} -- ${v}\n, 1"
    found = duckdb.sql(Variables({}, {"v": value}).fill_sql(sql, "It", "duckdb"))
    assert found.fetchall() == [(value, f"<'{value}>", "${v}", 1)]
    assert found.columns[1:3] == [f"a{value}", f"b{value}"]


def test_the_manuals_jobs_file_runs(shop):
    page = (ROOT / "docs/scheduling.md").read_text("utf-8")
    (shop / "jobs.toml").write_text(page.split("```toml")[1].split("```")[0])
    assert list(sqlmine.run(shop / "jobs.toml")) == ["cross_sell", "one_store"]
