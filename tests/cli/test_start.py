"""What a process loads, and the flags of the commands that are not verbs."""

import re
import subprocess
import sys

import duckdb

import sqlmine
from sqlmine.verbs import VERBS
from tests.support import command, public

HEAVY = {"pymysql", "llvmlite", "numpy", "pandas", "plotly", "pyarrow", "pyspark", "sqlglot"}


def test_the_command_on_groceries_loads_no_heavy_library(tmp_path):
    job = ("rules", public("shops/groceries_long.csv"), "--basket", "basket", "--item", "item")
    ran = command(*job, "--min-support", 0.01, cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = set(re.findall(r"^import time:.*\| +(\w+)", ran.stderr, re.M))
    assert ran.returncode == 0
    assert "duckdb" in loaded
    assert not loaded & HEAVY


def test_every_verb_loads_without_a_heavy_library():
    script = (
        "import sys, sqlmine; [getattr(sqlmine, v) for v in sqlmine.VERBS]; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "sqlmine.verbs.sequences" in loaded
    assert not HEAVY.intersection(loaded)


def test_the_package_offers_every_verb_and_nothing_else_of_their_folder():
    assert {"Result", "InputError", "run", *VERBS} <= set(sqlmine.__all__)
    assert all(hasattr(sqlmine, name) for name in sqlmine.__all__)
    assert all(verb.name == name for name, verb in VERBS.items())
    assert not hasattr(sqlmine, "baskets")


def test_help_shows_options_as_flags(tmp_path):
    shown = command("rules", "--help", cwd=tmp_path).stdout
    assert shown.count("--min-support") > 1
    assert "`min_support`" not in shown


def test_wait_replaces_the_wait_of_a_job(tmp_path):
    job = 'kind = "profile"\nsource = "select 1"\ndb = "held.duckdb"\nwait = 200'
    (tmp_path / "jobs.toml").write_text(f"[jobs.one]\n{job}")
    with duckdb.connect(tmp_path / "held.duckdb"):
        ran = command("run", "jobs.toml", "--wait", 0, cwd=tmp_path)
    assert ran.returncode == 1
    assert "waited 0 s" in ran.stderr
