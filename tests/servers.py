"""Database servers of the tests' and benchmarks' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

PASSWORD = "s3cr@t/'pw"
LOGIN = f"miner:{quote(PASSWORD, safe='')}@127.0.0.1"
USER = "nobody" if os.geteuid() == 0 else None  # A server refuses to run as root.


def find(system):
    """The program that starts a server, or None. A mysqld on the PATH comes before MariaDB."""
    if system == "postgres":
        packaged = Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")
        return shutil.which("pg_ctl") or max(packaged, default=None)
    return shutil.which("mysqld") or shutil.which("mariadbd") or shutil.which("/usr/sbin/mariadbd")


@contextmanager
def _folder_and_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if USER:
            shutil.chown(folder, USER)
        yield folder, port


def _run(line, folder):
    subprocess.run(line, cwd=folder, user=USER, check=True, timeout=120, capture_output=True)


@contextmanager
def postgres(settings="-F"):
    """Yields the address, less the database."""
    pg_ctl = Path(find("postgres")).resolve()
    with _folder_and_port() as (folder, port):
        Path(folder, "password").write_text(PASSWORD)
        login = ["-U", "miner", "-A", "scram-sha-256", "--pwfile", "password"]
        plain = ["-E", "UTF8", "--no-locale", "--no-sync"]
        _run([pg_ctl.with_name("initdb"), "data", *login, *plain], folder)
        settings += f" -h 127.0.0.1 -p {port} -k ''"
        _run([pg_ctl, "start", "-D", "data", "--wait", "-l", "log", "-o", settings], folder)
        try:
            yield f"postgresql://{LOGIN}:{port}"
        finally:
            _run([pg_ctl, "stop", "-D", "data", "-m", "immediate"], folder)


@contextmanager
def mysql(settings=("--innodb-flush-log-at-trx-commit=0",)):
    """Yields the address, less the database."""
    program = Path(find("mysql")).resolve()
    with _folder_and_port() as (folder, port):
        place = ["--no-defaults", f"--datadir={folder}/data"]
        if "maria" in program.name:
            _run(["mariadb-install-db", *place, "--skip-test-db"], folder)
        else:
            _run([program, *place, "--initialize-insecure"], folder)
        password = PASSWORD.replace("'", "''")
        Path(folder, "init").write_text(
            f"create user miner identified by '{password}';\n"
            "grant all on *.* to miner with grant option;\n"
        )
        own = [f"--{each}={folder}/{each.split('-')[0]}" for each in ("init-file", "socket")]
        network = ["--bind-address=127.0.0.1", f"--port={port}", "--loose-mysqlx=off"]
        line = [program, *place, *own, *network, f"--log-error={folder}/log.err", *settings]
        with subprocess.Popen(line, cwd=folder, user=USER, stderr=subprocess.DEVNULL) as server:
            try:
                log, deadline = Path(folder, "log.err"), time.monotonic() + 60
                while not (log.exists() and "ready for connections" in log.read_text()):
                    assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.05)
                yield f"mysql://{LOGIN}:{port}"
            finally:
                server.kill()
