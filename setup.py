"""Compiles the kernels and templates before the package is put together from pyproject.toml."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from itertools import groupby
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class CompileAndBuild(build_py):
    def run(self) -> None:
        sys.path.insert(0, str(Path.cwd()))
        from sqlmine.engine.machine.store import build
        from sqlmine.engine.templates import compile_all

        sources = sorted(Path("sqlmine").rglob("*.py"))
        marked = [file for file in sources if "\n@kernel\n" in file.read_text("utf-8")]
        modules = [import_module(".".join(file.with_suffix("").parts)) for file in marked]
        # A package's kernels share their helpers, so one process compiles them all.
        packages = groupby(modules, lambda module: module.__name__.split(".")[1])
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(build, [list(own) for _, own in packages][::-1]))
        compile_all()
        super().run()


setup(cmdclass={"build_py": CompileAndBuild})
