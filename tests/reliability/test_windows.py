"""What differs on Windows, brought about here."""

import _thread
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import duckdb
import pytest

from sqlmine import WarehouseError
from sqlmine.engine.locks import lock, when_unlocked
from sqlmine.engine.observer import Observer
from sqlmine.engine.threads import share
from sqlmine.engine.workspace import Workspace
from sqlmine.options.warehouse import WarehouseOptions
from tests.support import command

AS_ON_WINDOWS = """
import os, types, click.core, sqlmine.cli
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
sqlmine.cli.main()
"""
LOCKED = 'IO Error: Cannot open file "w.duckdb": {}\r\n\nFile is already open in \nbi.exe (PID 7)'
ITEMS = ["--basket", "order", "--item", "product", "--min-count", "1"]


def test_a_quoted_glob_reaches_the_reader_whole(tmp_path):
    for number in (1, 2):
        (tmp_path / f"{number}.csv").write_text(f"order,product\n{number},tea\n")
    line = [sys.executable, "-c", AS_ON_WINDOWS, "itemsets", "*.csv", *ITEMS]
    ran = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert "N = 2 baskets" in ran.stderr


@pytest.mark.parametrize(
    ("words", "code_page"),
    [("Der Prozess kann nicht zugreifen.", "utf-8"), ("Файл занят другим процессом.", "cp1251")],
)
def test_a_lock_is_recognised_in_any_language(words, code_page):
    def fail_with(message):
        raise duckdb.IOException(message.encode(code_page).decode())

    with pytest.raises(WarehouseError, match=r"locked by bi.exe \(PID 7\)"):
        when_unlocked(lambda: fail_with(LOCKED.format(words)), "w.duckdb", 0, Observer())
    with pytest.raises(duckdb.IOException):
        when_unlocked(lambda: fail_with(words), "w.duckdb", 0, Observer())


@pytest.mark.parametrize("waits_for", ["a statement", "compiled code", "its turn"])
def test_a_wait_sees_a_ctrl_c_that_does_not_wake_it(waits_for):
    """Like Ctrl-C on Windows, `interrupt_main` only leaves word for the main thread."""
    began, stopped, was_stopped = threading.Event(), threading.Event(), []

    def busy(*_):
        with lock("a test"):
            began.set()
            stopped.wait(0.2)
            _thread.interrupt_main()
            was_stopped.append(stopped.wait(10))

    class Interruptible:
        interrupt = stopped.set

    with ThreadPoolExecutor(1) as pool, Workspace(WarehouseOptions()) as work:
        with pytest.raises(KeyboardInterrupt):
            if waits_for == "a statement":
                with patch.object(work, "connection", Interruptible):
                    work.call(busy)
            elif waits_for == "compiled code":
                share([1], 1, lambda: busy, stopped.set)
            else:
                pool.submit(busy)
                began.wait()
                with lock("a test"):
                    pass
        stopped.set()
    assert was_stopped == [True]


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize(
    ("style", "shown"), [("table", r"\u725b\u5976"), ("csv", "牛奶"), ("json", r"\u725b\u5976")]
)
def test_an_item_that_the_code_page_lacks_is_printed(tmp_path, encoding, style, shown):
    (tmp_path / "a.csv").write_text("order,product\n1,牛奶\n1,Milk\n", encoding="utf-8")
    env = {"PYTHONIOENCODING": encoding}
    ran = command("itemsets", "a.csv", *ITEMS, "--format", style, cwd=tmp_path, env=env)
    assert ran.returncode == 0, ran.stderr
    rows = [row for row in ran.stdout.splitlines() if "Milk" in row or shown in row]
    assert (len(rows), sum(shown in row for row in rows)) == (3, 2)
    assert style != "table" or len(set(map(len, rows))) == 1
