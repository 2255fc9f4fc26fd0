import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys

import duckdb
import pytest

from tests.support import command, public

RULES = ("rules", "a.csv", "--basket", "basket", "--item", "item", "--min-count", "1")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.csv").write_text("basket,item\n1,a\n1,b\n2,a\n2,b\n3,c\n4,a\n,d\n")
    return tmp_path


def query(path, sql):
    with duckdb.connect(path, read_only=True) as con:
        return con.sql(sql).fetchall()


def test_rows_go_to_standard_output_and_the_summary_to_standard_error(folder):
    ran = command(*RULES, cwd=folder)
    assert ran.returncode == 0
    assert ran.stdout.splitlines()[2].split() == ["b", "a", "2", "50.00%", "100.0%", "1.33", "1.33"]
    for fact in ("N = 4 baskets", "count of 1", "Skipped 1 row", "2 of the 3 items", "stands out"):
        assert fact in ran.stderr
    assert query(folder / "warehouse.duckdb", "select count(*) from a_rules") == [(2,)]


def test_the_database_may_come_from_the_environment(folder):
    command(*RULES, cwd=folder, env={"SQLMINE_DB": "other.duckdb"})
    assert query(folder / "other.duckdb", "select count(*) from a_rules") == [(2,)]


def test_formats_order_and_limit(folder):
    def printed(*flags):
        return command(*RULES, *flags, cwd=folder).stdout

    rows = json.loads(printed("--format", "json", "--order-by", "conviction", "--limit", "0"))
    assert [(row["antecedent"], row["conviction"]) for row in rows] == [
        (["b"], "Infinity"),
        (["a"], 1.5),
    ]
    text = printed("--format", "csv", "--order-by", "confidence asc", "--limit", "1")
    assert [row["antecedent_label"] for row in csv.DictReader(io.StringIO(text))] == ["a"]
    assert json.loads(printed("--format", "json", "--min-size", "5")) == []


def test_items_stay_text_in_a_terminal_and_a_spreadsheet(folder):
    (folder / "a.csv").write_text("basket,item\n1,=1+1\n1,\x1b[2J[bold]x[/bold]:smile:\n")
    table = command(*RULES, cwd=folder).stdout
    assert "\x1b" not in table
    assert "\\x1b[2J[bold]x[/bold]:smile:" in table
    rows = csv.DictReader(io.StringIO(command(*RULES, "--format", "csv", cwd=folder).stdout))
    assert "'=1+1" in [row["antecedent_label"] for row in rows]


def test_show_sql_prints_what_runs(folder):
    ran = command(*RULES, "--show-sql", cwd=folder)
    assert 'create or replace table "warehouse"."main"."a_rules"' in ran.stderr
    assert "select" not in ran.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--item", "itme"], "Did you mean --item item?"),
        (["--min-confidence", "50"], "--min-confidence must be"),
        (["--max-patterns", "1"], "--max-patterns"),
        (["--order-by", "lfit"], "--order-by names no column"),
        (["--db", "nowhere/x.duckdb"], "does not exist"),
    ],
    ids=str,
)
def test_bad_input_exits_with_2_and_keeps_the_old_results(folder, flags, message):
    command(*RULES, cwd=folder)
    ran = command(*RULES, *flags, cwd=folder)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert message in ran.stderr
    assert "Traceback" not in ran.stderr
    assert query(folder / "warehouse.duckdb", "select count(*) from a_rules") == [(2,)]


def test_a_locked_database_exits_with_1_and_names_the_holder(folder):
    with duckdb.connect(folder / "warehouse.duckdb"):
        ran = command(*RULES, "--wait", "1", cwd=folder)
    assert ran.returncode == 1
    assert all(way in ran.stderr for way in ("waited 1 s", "--wait", "--attach", "export"))
    assert f"PID {os.getpid()}" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_ctrl_c_stops_a_long_statement_and_keeps_the_old_results(folder):
    command(*RULES, cwd=folder)
    endless = f"select 1 as basket, count(*) as item from range({10**15}) t(i) where hash(i) = 1"
    arguments = [sys.executable, "-m", "sqlmine", "rules", endless, *RULES[2:], "--into", "a"]
    with subprocess.Popen(
        [*arguments, "--show-sql"], cwd=folder, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            next(line for line in process.stderr if line.startswith("create temporary table"))
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.send_signal(signal.SIGINT)
            assert "Interrupted" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert query(folder / "warehouse.duckdb", "select count(*) from a_rules") == [(2,)]


def test_a_terminal_shows_progress_by_level(folder):
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "sqlmine", *RULES]
    subprocess.run(arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    shown = os.read(ours, 1 << 16).decode(errors="replace")
    os.close(ours)
    os.close(theirs)
    assert "Size 2: 1 frequent of 3 candidates" in shown


def test_groceries_gives_the_published_rules(tmp_path):
    flags = "--min-support 0.001 --min-confidence 0.5 --max-consequent 1 --into groceries"
    command("rules", public("shops/groceries_long.csv"), *RULES[2:6], *flags.split(), cwd=tmp_path)
    assert query(tmp_path / "warehouse.duckdb", "select count(*) from groceries_rules") == [(5668,)]


def test_repeated_conditions_all_apply(folder):
    ran = command(
        *RULES, "--where", "item = 'a' or item = 'c'", "--where", "basket > 2", cwd=folder
    )
    assert "N = 2 baskets" in ran.stderr


def test_a_mistyped_database_is_not_created(folder):
    ran = command("rules", "lines", "--db", "shop.duckbd", cwd=folder)
    assert (ran.returncode, (folder / "shop.duckbd").exists()) == (2, False)


def test_the_table_shows_each_rows_segment(folder):
    (folder / "a.csv").write_text("basket,item,store\n1,a,North\n1,b,North\n")
    ran = command(*RULES, "--by", "store", cwd=folder)
    assert ran.stdout.splitlines()[2].split()[:3] == ["North", "a", "b"]
    assert "a support of" not in ran.stderr
