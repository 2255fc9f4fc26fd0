"""Compiled templates, kept on disk: compiling them is a sixth of a small command's time."""

import os
import stat
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket


class _Cache(jinja2.FileSystemBytecodeCache):
    """One file for each template's name, replaced whenever anything that shaped it differs."""

    def __init__(self, folder: Path, compiler: str) -> None:
        super().__init__(str(folder), "%s")
        self._compiler = compiler

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return super().get_cache_key(name)

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._compiler + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache(*modules: str) -> jinja2.BytecodeCache | None:
    """The user's cache, or None. `modules` are the files whose code shapes a compiled template."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sqlmine"
        if not folder.is_absolute():
            return None
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        compiler = jinja2.__version__ + "".join(Path(m).read_text("utf-8") for m in modules)
        return _Cache(folder, compiler) if _is_private(folder) else None
    except (OSError, RuntimeError):  # The second is for a user who has no home.
        return None


def _is_private(folder: Path) -> bool:
    """What it holds is run as code, so nobody else may be able to write there."""
    if os.name != "posix":
        return True
    status = folder.stat()
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
