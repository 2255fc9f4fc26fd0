"""Running the command, or Python code, in a process of its own.

Importing libraries takes most of a small command's time, so a process is forked from a server that
has done the imports and nothing else. It still has its own locks, streams and exit status.
"""

import atexit
import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

_AT_START = dict(os.environ)
_COMMAND = "import runpy; runpy.run_module('sqlmine', run_name='__main__')"
_PATIENCE = 300  # Seconds.


def fork(target, *arguments, **keywords):
    """A started process that calls `target`, a function that can be imported by name."""
    forkserver.set_forkserver_preload(["tests.preloaded"])
    # The server outlives the test that starts it, so it must not inherit that test's changes.
    with chdir(Path(__file__).parents[1]), patch.dict(os.environ, _AT_START, clear=True):
        forkserver.ensure_running()
    context = multiprocessing.get_context("forkserver")
    process = context.Process(target=target, args=arguments, kwargs=keywords)
    process.start()
    return process


def command(*arguments, cwd, env=None):
    """Run `sqlmine`. With `env`, even an empty one, a new interpreter does its own imports."""
    if env is None:
        return python(_COMMAND, *arguments, cwd=cwd)
    return subprocess.run(
        [sys.executable, "-m", "sqlmine", *map(str, arguments)],
        cwd=cwd,
        env=_environment() | env,
        capture_output=True,
        text=True,
        timeout=_PATIENCE,
    )


def python(code, *arguments, cwd):
    """As `subprocess.run` of `python -c code arguments`, with the output captured as text."""
    line = ["-c", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder:
        streams = Path(folder, "stdout"), Path(folder, "stderr")
        process = fork(_execute, code, line, cwd, _environment(), streams)
        try:
            process.join(_PATIENCE)
            if process.exitcode is None:
                raise subprocess.TimeoutExpired(line, _PATIENCE)
        finally:
            process.kill()
        output = (stream.read_text("utf-8") for stream in streams)
        return subprocess.CompletedProcess(line, process.exitcode, *output)


def _environment():
    return {**os.environ, "COLUMNS": "200"}


def _execute(code, line, cwd, environment, streams):
    for descriptor, stream in enumerate(streams, 1):
        with stream.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = line
    try:
        exec(code, {"__name__": "__main__"})
    finally:
        atexit._run_exitfuncs()  # As an interpreter would, and multiprocessing does not.
