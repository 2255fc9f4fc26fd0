import importlib.util
import uuid

import pytest

from tests.support import missing


@pytest.fixture(scope="module", autouse=True)
def server():
    """Every test here has it, so that none can ask another host."""
    for library in ("moto", "deltalake", "pyiceberg"):
        if not importlib.util.find_spec(library):
            missing(f"needs {library}: pip install 'sqlmine[test]'")
    from tests.lakes.server import serving

    with serving() as running:
        yield running


@pytest.fixture
def to_s3(tmp_path, monkeypatch):
    """Copies the working folder to a new bucket, and returns its address."""
    from tests.lakes.server import upload

    monkeypatch.chdir(tmp_path)
    return lambda: upload(tmp_path, f"lake-{uuid.uuid4().hex[:8]}")
