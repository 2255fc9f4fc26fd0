import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support import missing

PASSWORD = "s3cr@t/'pw"


@pytest.fixture(scope="session")
def postgres_server():
    """A PostgreSQL of the tests' own, on loopback: its address, less the database."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=0
    )
    if not found:
        missing("needs PostgreSQL: apt-get install postgresql")
    programs = Path(found).resolve().parent
    user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            line = [programs / program, "-D", "data", *arguments]
            subprocess.run(line, cwd=folder, user=user, check=True, timeout=120)

        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        login = ["-U", "miner", "-A", "scram-sha-256", "--pwfile", "password"]
        run("initdb", *login, "-E", "UTF8", "--no-locale", "--no-sync")
        settings = f"-h 127.0.0.1 -p {port} -k '' -F"
        run("pg_ctl", "start", "--wait", "-l", "log", "-o", settings)
        try:
            yield f"postgresql://miner:{quote(PASSWORD, safe='')}@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def address(postgres_server):
    """An empty database."""
    database = f"test_{uuid.uuid4().hex}"
    with _connect(f"{postgres_server}/postgres") as server:
        server.execute(f"create database {database}")
    return f"{postgres_server}/{database}"


@pytest.fixture
def pg(address):
    with _connect(address) as connection:
        yield connection


def _connect(address):
    try:
        import psycopg
    except ImportError:
        missing("needs psycopg: pip install 'sqlmine[postgres]'")
    return psycopg.connect(address, autocommit=True)
