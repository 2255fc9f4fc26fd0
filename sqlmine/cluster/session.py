"""Borrowing or starting a Spark session, and what Spark's failures mean to a user."""

import importlib.util
import os
import re
import shutil
import socket
import subprocess
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlmine.engine.interrupts import GLANCE_SECONDS
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, SqlmineError
from sqlmine.version import VERSION

_CONNECT_SECONDS = 10
_WAREHOUSE = Path("spark-warehouse")  # Spark makes it on the first look at its catalog.
_ON_THIS_MACHINE = re.compile(r"local|spark://(localhost|127\.[\d.]+):")
_NEEDS_JAVA = (
    "Spark needs Java 17 or later. Install it, as with apt-get install default-jre-headless, or "
    "point JAVA_HOME at it."
)


def check_installed() -> None:
    if not importlib.util.find_spec("pyspark"):
        raise SqlmineError("`spark` needs PySpark. Install it: pip install 'sqlmine[spark]'")
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=home and Path(home, "bin")):
        raise SqlmineError(f"There is no java in {'JAVA_HOME' if home else 'PATH'}. {_NEEDS_JAVA}")


def session_for(work: Workspace, master: str) -> Any:
    """A session that lasts as long as the workspace."""
    check_installed()
    work.observer.stage("Starting Spark")
    return work.cleanup.enter_context(session_at(master))


@contextmanager
def session_at(master: str, patience: float = 180) -> Iterator[Any]:
    """This process's session, as it is; or a new one, which is stopped on the way out.

    `patience` is the seconds to wait until the first executor runs a task.
    """
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    if SparkContext._active_spark_context:
        session = SparkSession.getActiveSession() or SparkSession.builder.getOrCreate()
        check_master(session, master)
        yield session
        return
    _check_address(master)
    with ExitStack() as stack:
        if not _WAREHOUSE.exists():
            stack.callback(_remove_if_empty, _WAREHOUSE.absolute())
        # On a thread, so that the wait has an end, and PySpark leaves Ctrl-C as it is.
        starter = stack.enter_context(ThreadPoolExecutor(1, "sqlmine"))
        _silence(stack)
        starting = starter.submit(_start, master)
        stack.callback(_stop, starting, with_java=not SparkContext._gateway)
        glances = range(round(patience / GLANCE_SECONDS))
        if not any(wait([starting], GLANCE_SECONDS).done for _ in glances):
            raise SqlmineError(
                f'The cluster at "{master}" gave no executor within {patience} s. Check `spark`, '
                "and that its workers have room for spark.executor.memory and can reach this host."
            )
        with explained(f'Spark could not start at "{master}". Check `spark`.'):
            session = starting.result()
        yield session


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def check_master(session: Any, master: str) -> None:
    own = session.conf.get("spark.master")
    if own != master:
        raise InputError(
            f'This process has a Spark session at "{own}", and Spark allows only one. '
            "Give that address as `spark`, or stop the session."
        )


def _check_address(master: str) -> None:
    """What would take Spark a minute, or a page of Java, to say."""
    if not re.fullmatch(r"local(-cluster)?(\[[\d*, ]+\])?|yarn|k8s://\S+|spark://\S+:\d+", master):
        raise InputError(
            f'`spark` "{master}" is not a master\'s address, such as spark://host:7077, yarn, '
            "k8s://https://host:443 or local[4]."
        )
    if not master.startswith("spark://"):
        return
    for address in master.removeprefix("spark://").split(","):
        host, _, port = address.rpartition(":")
        try:
            socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
        except (OSError, ValueError, OverflowError) as error:
            cause = error
        else:
            return
    raise InputError(f'No Spark master answers at "{master}". Check `spark`. {cause}')


def _start(master: str) -> Any:
    from pyspark.sql import SparkSession

    settings = {"spark.log.level": "OFF", "spark.ui.showConsoleProgress": "false"}
    environment = {}
    if _ON_THIS_MACHINE.match(master):
        environment = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
        settings["spark.ui.enabled"] = "false"
    with ExitStack() as stack:
        for key in environment.keys() - os.environ:
            os.environ[key] = environment[key]
            stack.callback(os.environ.pop, key)
        session = SparkSession.builder.master(master).appName("sqlmine").config(map=settings)
        started = session.getOrCreate()
    started.range(1, numPartitions=1).collect()
    return started


def _stop(starting: Any, *, with_java: bool) -> None:
    """A Java process keeps the settings that it began with, so ours must not serve a later user."""
    from py4j.protocol import Py4JError
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    while not SparkContext._gateway and not wait([starting], 0.1).done:
        pass
    gateway = SparkContext._gateway if with_java else None
    if gateway and gateway.proc and not starting.done():
        gateway.proc.terminate()
        wait([starting])
    with suppress(Py4JError, OSError):
        if running := SparkSession._instantiatedSession or SparkContext._active_spark_context:
            running.stop()
    if gateway and gateway.proc:
        gateway.shutdown()
        SparkContext._gateway = SparkContext._jvm = None
        gateway.proc.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            gateway.proc.wait(_CONNECT_SECONDS)
        gateway.proc.kill()


def _silence(stack: ExitStack) -> None:
    """PySpark logs a stack trace for each error, and warns of a pandas that no task here uses."""
    from pyspark.logger import PySparkLogger

    for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        logger = PySparkLogger.getLogger(name)
        stack.callback(setattr, logger, "disabled", logger.disabled)
        logger.disabled = True
    stack.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")


def _failures() -> tuple[type[Exception], ...]:
    from pyspark.errors import PySparkException

    py4j = sys.modules.get("py4j.protocol")  # A client of Spark Connect need not have it.
    return PySparkException, ConnectionError, *([py4j.Py4JError] if py4j else [])


@contextmanager
def explained(cause: str, kind: type[SqlmineError] = SqlmineError) -> Iterator[None]:
    """Turn a failure of Spark's into an error without its stack traces."""
    try:
        yield
    except _failures() as error:
        text = str(error)
        if "JAVA_GATEWAY_EXITED" in text:
            cause = f"{cause} {_NEEDS_JAVA}"
        elif re.search("Cannot run program|PYTHON_VERSION_MISMATCH|No module named", text):
            cause = f"The executors cannot run sqlmine. {how_to_install()}"
        raise kind(f"{cause}\n{_gist(text)}") from None


def how_to_install() -> str:
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    return f"Install sqlmine {VERSION} under {python} on each, and point PYSPARK_PYTHON at that."


def _gist(text: str) -> str:
    """The lines that say what happened: not Java's or Python's frames, nor the query's plan."""
    said = text.partition(";\n")[0].partition("Driver stacktrace")[0].partition("JVM stacktrace")[0]
    noise = re.compile(r"\s|$|Traceback|An error occurred while calling")
    lines = [line.removeprefix(": ") for line in said.splitlines() if not noise.match(line)]
    most = 1 if text.startswith("[") else 3  # An error's class, then advice on Spark's SQL.
    return "\n".join(f"{line:.500}" for line in lines[:most])


def released(frame: Any) -> None:
    """Free what the executors hold of a frame that was persisted, or made a checkpoint."""
    # After a failure it went with the session. Spark Connect frees a checkpoint by itself.
    with suppress(*_failures()):
        if frame.is_cached:
            frame.unpersist(blocking=True)
        else:
            frame._jdf.queryExecution().logical().rdd().unpersist(True)
