"""The `sqlmine` command."""

import gc
import io
import os
import sys


def main() -> None:
    # Nothing here multiplies matrices, and starting those threads would slow numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nearly every object is part of an imported module, so looking for garbage rarely finds any.
    gc.set_threshold(200_000)
    from sqlmine.cli.app import app

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # As standard error has.
    try:
        # A glob is the source's to expand, and a * may be part of a query.
        app(prog_name="sqlmine", max_content_width=100, windows_expand_args=False)
    finally:
        gc.freeze()  # Spares the interpreter a last search as it exits.
