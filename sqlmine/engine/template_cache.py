"""Compiled templates, kept beside their sources when the package is built, or else on first use.

Compiling them would be a third of a small command's time.
"""

from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket


class TemplateCache(jinja2.FileSystemBytecodeCache):
    """One file for each template's name, replaced whenever anything that shaped it differs."""

    def __init__(self, folder: Path, *modules: str) -> None:
        """`modules` are the files whose code shapes a compiled template."""
        super().__init__(str(folder), "%s")
        self._compiler = jinja2.__version__ + "".join(Path(m).read_text("utf-8") for m in modules)

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return super().get_cache_key(name)

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._compiler + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)
