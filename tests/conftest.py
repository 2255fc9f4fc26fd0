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


@pytest.fixture
def con():
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture(autouse=True)
def no_default_database(monkeypatch):
    monkeypatch.delenv("SQLMINE_DB", raising=False)


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """The finished `sqlmine demo` process, and its folder."""
    folder = tmp_path_factory.mktemp("demo")
    return command("demo", cwd=folder), folder


@pytest.fixture
def shop(demo_run, tmp_path):
    """A folder with its own copy of demo.duckdb."""
    shutil.copy(demo_run[1] / "demo.duckdb", tmp_path)
    return tmp_path
