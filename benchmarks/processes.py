"""Timing what happens in a new process."""

import os
import subprocess
import sys
import time
from pathlib import Path

# An installed package has its bytecode, so a checkout must be allowed to write its own.
_SETTINGS = {"PYTHONDONTWRITEBYTECODE": "", "DO_NOT_TRACK": "1"}


def python(
    *arguments: object, cwd: Path | None = None, timeout: float = 600, **variables: str
) -> tuple[float, str]:
    """The seconds of a whole Python process, and its standard output."""
    line = [sys.executable, *map(str, arguments)]
    started = time.perf_counter()
    ran = subprocess.run(
        line,
        cwd=cwd,
        env=os.environ | _SETTINGS | variables,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    if ran.returncode:
        raise SystemExit(f"{' '.join(line)} failed:\n{ran.stdout}{ran.stderr}")
    return time.perf_counter() - started, ran.stdout
