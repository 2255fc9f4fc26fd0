"""Stored machine code is never old code, and no state of its file stops a job."""

import importlib
import shutil
import subprocess
import sys

import pytest

from sqlmine import SqlmineError
from sqlmine.engine.machine import store

TOY = {
    "toy_sizes": "STEP = 1",
    "toy_callee": """
from sqlmine.engine.compile import helper
from toy_sizes import STEP
@helper
def stepped(number):
    return number + STEP
""",
    "toy_caller": """
from sqlmine.engine.compile import kernel
from toy_callee import stepped
@kernel
def twice(number: int) -> int:
    return 2 * stepped(number)
""",
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Calls the kernel as a new process would, and says whether that had to compile it."""
    for module, source in TOY.items():
        (tmp_path / f"{module}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    # Bytecode would miss an edit of the same size within the same second.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def call():
        for module in TOY:
            sys.modules.pop(module, None)
        store._digest.cache_clear()
        twice = importlib.import_module("toy_caller").twice
        return twice(10), twice.__wrapped__ in store._compiled

    return call


def test_a_change_to_a_callee_or_to_its_constant_compiles_again(toy, tmp_path):
    assert [toy(), toy()] == [(22, True), (22, False)]
    (tmp_path / "toy_callee.py").write_text(TOY["toy_callee"].replace("+", "-"))
    assert toy() == (18, True)
    (tmp_path / "toy_sizes.py").write_text("STEP = 3")
    assert [toy(), toy()] == [(14, True), (14, False)]


def test_a_damaged_file_is_replaced_and_an_unwritable_one_is_done_without(toy, tmp_path):
    toy()
    (file,) = tmp_path.glob("*/*.bin")
    whole = file.read_bytes()
    file.write_bytes(whole[:100] + bytes([whole[100] ^ 1]) + whole[101:])
    assert [toy(), toy()] == [(22, True), (22, False)]
    shutil.rmtree(file.parent)
    file.parent.touch()  # A file where the folder would be stops even the superuser.
    assert toy() == (22, True)


def test_code_that_needs_numba_to_run_is_refused(toy, tmp_path):
    (tmp_path / "toy_callee.py").write_text(TOY["toy_callee"].replace("return", "print(1); return"))
    with pytest.raises(SqlmineError, match="twice needs parts of numba"):
        toy()


def test_no_job_loads_numba():
    program = """
import sys, sqlmine
sqlmine.rules([[1, 2, 3], [1, 2]], min_count=1, algorithm="fpgrowth")
sqlmine.sequences(["abcab", "bcab"])
assert "llvmlite" in sys.modules and "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
