"""The cache of compiled code never runs old code, and no state of it stops a job."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sqlmine

ROOT = Path(sqlmine.__file__).parents[1]
TOY = {
    "__init__": "",
    "sizes": "STEP = 1",
    "callee": """
from sqlmine.engine.compile import helper
from toy import sizes
@helper
def stepped(number):
    return number + sizes.STEP
""",
    "caller": """
from sqlmine.engine.compile import kernel
from toy.callee import (
    stepped,
)
@kernel
def twice(number):
    return 2 * stepped(number)
""",
}
CALL = """
from sqlmine.engine.jit import dispatcher
from toy.caller import twice
print(twice(10), sum(dispatcher(twice).stats.cache_hits.values()))
"""
JOB = """
import os, sqlmine
print(sqlmine.__file__.startswith(os.getcwd()))
print(len(sqlmine.itemsets([[1, 2, 3], [1, 2]], min_count=1, algorithm="fpgrowth").itemsets))
"""


def run(code, folder, **env):
    """Without bytecode, which would miss an edit of the same size within the same second."""
    own = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    env = own | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"} | env
    line = [sys.executable, "-c", code]
    ran = subprocess.run(line, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout.split()


@pytest.fixture
def toy(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    for module, source in TOY.items():
        (package / f"{module}.py").write_text(source)
    assert run(CALL, tmp_path) == ["22", "0"]
    return package


def test_an_upgrade_of_a_callee_or_of_its_constant_compiles_again(toy):
    (code,) = toy.glob("__pycache__/*.nbc")
    old_code = code.read_bytes()
    assert run(CALL, toy.parent) == ["22", "1"]
    (toy / "callee.py").write_text(TOY["callee"].replace("+", "-"))
    assert run(CALL, toy.parent) == ["18", "0"]
    (toy / "sizes.py").write_text("STEP = 3")
    assert run(CALL, toy.parent) == ["14", "0"]
    code.write_bytes(old_code)  # As if that run was killed between the index and the code.
    assert run(CALL, toy.parent) == ["14", "0"]


def test_a_damaged_file_is_replaced_and_an_unwritable_one_is_done_without(toy):
    (index,), (code,) = (toy.glob(f"__pycache__/*.{suffix}") for suffix in ("nbi", "nbc"))
    whole = code.read_bytes()
    middle = len(whole) // 3
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for file, content in [(index, b""), (index, b"junk"), (code, b""), (code, flipped)]:
        file.write_bytes(content)
        assert run(CALL, toy.parent) == ["22", "0"]
    assert run(CALL, toy.parent) == ["22", "1"]
    code.unlink()
    code.mkdir()
    assert run(CALL, toy.parent) == ["22", "0"]


def test_a_job_compiles_with_no_folder_to_write_in(tmp_path):
    """A file stands where each folder would be, which stops even the superuser."""
    copy = tmp_path / "sqlmine"
    shutil.copytree(ROOT / "sqlmine", copy, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "sql", tmp_path / "sql")
    for module in copy.rglob("__init__.py"):
        (module.parent / "__pycache__").touch()
    nowhere = str(copy / "__pycache__")
    assert run(JOB, tmp_path, HOME=nowhere, XDG_CACHE_HOME=nowhere) == ["True", "7"]
    assert not list(tmp_path.rglob("*.nb[ic]"))
