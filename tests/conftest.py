import fcntl
import gc
import os
import pickle
import shutil
import signal

import duckdb
import pytest
from hypothesis import HealthCheck, settings

from tests.support import command

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=400
)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=6)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, and the tests of it would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# For the workers, and the processes that tests start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A tiny job's time goes on planning statements, and a sixth of that on malloc and free.
os.environ.setdefault(
    "GLIBC_TUNABLES",
    "glibc.malloc.tcache_count=65535:glibc.malloc.trim_threshold=268435456"
    ":glibc.malloc.mmap_threshold=33554432",
)
# Spark's processes end before optimised Java or a concurrent collector would repay their cost.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
gc.set_threshold(50_000)

# Long files start first, so that the workers end together.
FIRST = ("cluster/test_on", "sequential/", "association/", "streaming/", "test_docs", "jobs/")

# Every test in these is slow. Elsewhere a slow test carries its own mark.
SLOW = (
    "cluster/",
    "inputs/test_public_shapes",
    "integrations/",
    "jobs/test_warehouse",
    "lakes/",
    "reporting/test_page",
    "test_public_data",
)


@pytest.hookimpl(tryfirst=True)  # Before -m selects.
def pytest_collection_modifyitems(items):
    def name(item):
        return item.nodeid.removeprefix("tests/")

    def place(item):
        return next((n for n, each in enumerate(FIRST) if name(item).startswith(each)), len(FIRST))

    for item in items:
        if name(item).startswith(SLOW):
            item.add_marker("slow")
    items.sort(key=place)
    gc.freeze()  # What is imported by now stays to the end.


@pytest.fixture
def con():
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture(autouse=True)
def no_default_database(monkeypatch):
    monkeypatch.delenv("SQLMINE_DB", raising=False)


@pytest.fixture(autouse=True)
def one_duckdb_thread(request, monkeypatch):
    """DuckDB shares no work on a few rows, yet waking its threads takes a third of a tiny run."""
    if not request.node.get_closest_marker("parallel"):
        monkeypatch.setenv("SLURM_CPUS_ON_NODE", "1")  # Each new database reads its cores from it.


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """The finished `sqlmine demo` process, and its folder. The workers share one."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    folder, outcome = shared / "demo", shared / "demo.pickle"
    with (shared / "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not outcome.exists():
            folder.mkdir(exist_ok=True)
            outcome.write_bytes(pickle.dumps(command("demo", cwd=folder, env={})))
    return pickle.loads(outcome.read_bytes()), folder


@pytest.fixture
def shop(demo_run, tmp_path):
    """A folder with its own copy of demo.duckdb."""
    shutil.copy(demo_run[1] / "demo.duckdb", tmp_path)
    return tmp_path
